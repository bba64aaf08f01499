//! Builds code, folding constants and reusing equal values as it goes.
//!
//! An instruction is *detached* while it exists but is in no block. [`Builder::add`] makes such an
//! instruction, and [`Builder::insert`] puts it into the current block.
//!
//! The builder's own simplifications never change a result's bits, so they are safe even before the
//! `exactness` pass has marked what must stay exact.

mod access;
mod blocks;
mod construct;
mod lanes;

use std::ops::{Deref, DerefMut};

pub use lanes::Lane;

use super::fold::{self, Operand};
use super::value_table::ValueTable;
use super::{Bits, Exactness, FunctionId, Module, Op, Stmt, Value, Variable, VariableId};
use crate::language::{Intrinsic, Math, Name, Precision, Scalar, Storage, Type};
use crate::source::Span;
use blocks::OpenBlock;

/// A floating expression is printed in full at each use, so its size is limited.
const MAX_FLOATING_SIZE: usize = 200;

pub struct Builder<'m> {
    pub module: &'m mut Module,
    /// The exactness that new arithmetic gets.
    pub exactness: Exactness,
    /// The span that new instructions get.
    pub span: Span,
    current: OpenBlock,
    outer: Vec<OpenBlock>,
    /// The pure instructions that are visible at this point.
    available: ValueTable,
}

impl Deref for Builder<'_> {
    type Target = Module;

    #[inline(always)]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl<'m> Builder<'m> {
    /// Until [`Builder::open`] is called there is no block, and only floating values are kept.
    pub fn new(module: &'m mut Module) -> Self {
        Builder {
            module,
            exactness: Exactness::Loose,
            span: Span::NONE,
            current: OpenBlock::default(),
            outer: Vec::new(),
            available: ValueTable::default(),
        }
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.add_constant(Type::BOOL, &[value.into()])
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.add_constant(Type::INT, &[Bits::from(value as u32)])
    }

    /// A constant of a basic type with `number` in every component.
    pub fn number(&mut self, ty: Type, number: f64) -> Value {
        let shape = ty.shape().expect("a number has a basic type");
        let bits = fold::from_number(shape.scalar, number);
        self.add_constant(ty, &vec![bits; shape.components()])
    }

    /// The zero value of a type, or `None` if the type is opaque or has an unknown length.
    pub fn zero(&mut self, ty: Type) -> Option<Value> {
        let count = self.types.components(ty)?;
        Some(self.add_constant(ty, &vec![0; count]))
    }

    pub fn uninitialized(&mut self, ty: Type) -> Value {
        self.leaf(Op::Uninitialized, ty)
    }

    pub fn unused(&mut self, ty: Type) -> Value {
        self.leaf(Op::Unused, ty)
    }

    /// A new nameless local variable.
    pub fn temporary(&mut self, ty: Type, precision: Precision) -> VariableId {
        let variable = Variable::new(Name::default(), ty, Storage::Local, precision);
        self.variables.push(variable)
    }

    /// Makes a variable that is never read or written, and exists only to give its name to values.
    pub fn name_only(&mut self, name: &str) -> VariableId {
        let variable = Variable::new(name.into(), Type::Void, Storage::Local, Precision::None);
        self.variables.push(variable)
    }

    /// Suggests a name for a value that has none. Scalar and vector constants get no name, since
    /// one instruction stands for every use of the same literal.
    pub fn suggest_name(&mut self, value: Value, name: Option<VariableId>) {
        let inst = &self.module[value];
        if inst.name.is_none()
            && let Some(variable) = name
            && !self.module[variable].name.is_empty()
            && (inst.floating_size == 0 || inst.ty.width().is_none())
        {
            self.module[value].name = name;
        }
    }

    /// Operands must already have the scalar types that `math` takes.
    pub fn math(&mut self, math: Math, operands: &[Value], precision: Precision) -> Value {
        let mut types = [Type::Void; 4];
        for (index, &operand) in operands.iter().enumerate() {
            types[index] = self.ty(operand);
        }
        let ty = math.result_type(&types[..operands.len()]);
        self.build(Op::Math(math), ty, precision, operands)
    }

    pub fn convert(&mut self, value: Value, scalar: Scalar, precision: Precision) -> Value {
        let ty = self.ty(value).with_scalar(scalar);
        if ty == self.ty(value) {
            return value;
        }
        self.build(Op::Convert, ty, precision, &[value])
    }

    /// Both values are computed whatever the condition. If one of them must not be, build an `if`.
    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let precision = self[then].precision.max(self[otherwise].precision);
        let operands = [condition, then, otherwise];
        self.build(Op::Select, self.ty(then), precision, &operands)
    }

    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[Value],
        ty: Type,
        precision: Precision,
    ) -> Value {
        self.build(Op::Intrinsic(intrinsic), ty, precision, operands)
    }

    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Value {
        let (ty, precision) = (self[function].result, self[function].precision);
        self.build(Op::Call(function), ty, precision, arguments)
    }

    /// Makes a detached instruction.
    #[inline(always)]
    pub fn add(&mut self, op: Op, ty: Type, precision: Precision, operands: &[Value]) -> Value {
        self.module.add_at(self.span, op, ty, precision, operands)
    }

    /// Builds any instruction that has operands or effects.
    pub fn build(&mut self, op: Op, ty: Type, precision: Precision, operands: &[Value]) -> Value {
        let value = self.add(op, ty, precision, operands);
        if matches!(op, Op::Math(_) | Op::Copy) {
            self.module[value].exactness = self.exactness;
        }
        self.insert(value)
    }

    /// Puts a detached instruction at the end of the current block. If a simpler or an earlier
    /// value equals it, that value is returned instead.
    pub fn insert(&mut self, value: Value) -> Value {
        match self.fold(value) {
            Some(folded) => folded,
            None => self.append(value),
        }
    }

    /// Finds a visible instruction that equals the detached `value`.
    pub fn find(&self, value: Value) -> Option<Value> {
        let hash = ValueTable::hash(self.module, value);
        self.available.find(self.module, value, hash)
    }

    /// Like [`Builder::insert`], but without folding.
    pub fn append(&mut self, value: Value) -> Value {
        if self.module.effects(value).is_pure() {
            let hash = ValueTable::hash(self.module, value);
            if let Some(twin) = self.available.find(self.module, value, hash) {
                self[twin].exactness = self[twin].exactness.max(self[value].exactness);
                return twin;
            }
            self.available.insert(value, hash);
        }
        self.push(Stmt::Inst(value));
        value
    }

    /// A simpler value for a detached instruction, or `None` if it is already in its canonical
    /// form.
    pub fn fold(&mut self, value: Value) -> Option<Value> {
        let simpler = match self.op(value) {
            Op::Swizzle(_) => self.fold_swizzle(value),
            Op::Construct => self.fold_construct(value),
            Op::Field(_) | Op::Element => self.fold_part(value),
            Op::Resize => self.fold_resize(value),
            Op::Select => self.fold_select(value),
            Op::Math(_) | Op::Convert => self.fold_arithmetic(value),
            Op::ElementPlace => return self.keep_index_in_range(value),
            Op::Copy => return self.fold_copy(value),
            Op::Load => return self.fold_load(value),
            Op::Store(_) => return self.fold_store(value),
            _ => return None,
        };
        if simpler.is_none() && self.op(value).is_move() {
            self.module[value].precision = self.moved_precision(value);
        }
        simpler.or_else(|| self.fold_constants(value))
    }

    /// A move (see [`Op::is_move`]) has the precision of the value that it moves.
    fn moved_precision(&self, value: Value) -> Precision {
        let source = self.operand(value, 0);
        match self.op(value) {
            Op::Field(index) => self.field_precision(source, index),
            Op::Construct if matches!(self.ty(value), Type::Struct(_)) => Precision::None,
            Op::Construct => {
                let mut precision = Precision::None;
                for &operand in self.operands(value) {
                    precision = precision.max(self[operand].precision);
                }
                precision
            }
            // An element of a constant table keeps the precision that the table was declared with.
            Op::Element if self.is_floating(source) => self[value].precision,
            _ => self[source].precision,
        }
    }

    /// A `precise` copy of a `precise` copy adds nothing.
    fn fold_copy(&self, copy: Value) -> Option<Value> {
        let source = self.operand(copy, 0);

        let is_alike = self[source].precision == self[copy].precision;
        (self.is_precise(copy) && self.is_precise(source) && is_alike).then_some(source)
    }

    /// The value of a condition, if it is known. An uninitialized condition counts as false.
    pub fn known_test(&self, condition: Value) -> Option<bool> {
        match self.op(condition) {
            Op::Uninitialized => Some(false),
            _ => self.constant_bool(condition),
        }
    }

    fn fold_select(&mut self, value: Value) -> Option<Value> {
        let (then, otherwise) = (self.operand(value, 1), self.operand(value, 2));
        match self.known_test(self.operand(value, 0)) {
            Some(true) => Some(then),
            Some(false) => Some(otherwise),
            None if then == otherwise || self.op(otherwise) == Op::Unused => Some(then),
            None => (self.op(then) == Op::Unused).then_some(otherwise),
        }
    }

    /// Replaces an uninitialized operand by zero, and an operand such as `vec3(x)` by the scalar
    /// `x`.
    fn fold_arithmetic(&mut self, value: Value) -> Option<Value> {
        let (op, ty) = (self.op(value), self.ty(value));
        if matches!(op, Op::Convert) && self.ty(self.operand(value, 0)) == ty {
            return Some(self.operand(value, 0));
        }
        let broadcasts = ty.is_vector() && !matches!(op, Op::Math(m) if !m.is_componentwise());
        let mut all_scalars = broadcasts;
        for index in 0..self.operand_count(value) {
            let mut operand = self.operand(value, index);
            if self.op(operand).is_missing() {
                operand = self.zero(self.ty(operand)).unwrap_or(operand);
            }
            if broadcasts {
                operand = self.repeated_scalar(operand).unwrap_or(operand);
                all_scalars &= self.ty(operand).is_scalar();
            }
            self.set_operand(value, index, operand);
        }
        if !all_scalars {
            return None;
        }
        let scalar = self.duplicate(value);
        self.module[scalar].ty = ty.with_width(1);
        let scalar = self.insert(scalar);
        Some(self.construct(ty, &[scalar]))
    }

    /// Makes a detached copy of an instruction.
    pub fn duplicate(&mut self, value: Value) -> Value {
        let (inst, operands) = (self.module[value], self.operands(value).to_vec());
        let copy = self.add(inst.op, inst.ty, inst.precision, &operands);
        self.module[copy].span = inst.span;
        self.module[copy].exactness = inst.exactness;
        self.module[copy].name = inst.name;
        copy
    }

    /// Computes an operation on constants. If the result is undefined, depends on the driver or has
    /// no literal, as for `1.0 / 0.0`, the operation becomes a floating expression instead.
    fn fold_constants(&mut self, value: Value) -> Option<Value> {
        if self.op(value) == Op::Construct && self.is_never_constructed(self.ty(value)) {
            return None;
        }
        let mut size = 1;
        for &operand in self.operands(value) {
            if !self.is_constant_expression(operand) {
                return None;
            }
            size += self[operand].floating_size as usize;
        }
        if let Some(bits) = self.compute(value) {
            return Some(self.module.add_constant(self.ty(value), &bits));
        }
        // Passes rewrite only instructions, not floating expressions. A hidden built-in function
        // still needs its wrapper, and an invariant operation may still need a polyfill.
        let needs_instruction = self[value].exactness == Exactness::Invariant
            || matches!(self.op(value), Op::Math(math) if self.is_hidden(math));
        let floats = size <= MAX_FLOATING_SIZE && !needs_instruction;
        floats.then(|| self.module.float(value, size as u8))
    }

    fn compute(&self, value: Value) -> Option<Vec<Bits>> {
        let mut operands = Vec::new();
        for &operand in self.operands(value) {
            let (ty, bits) = (self.ty(operand), self.constant(operand)?);
            operands.push(Operand { ty, bits });
        }
        let (op, ty) = (self.op(value), self.ty(value));
        let result = self.fold_as(value, ty, &operands)?;
        let computed = ty.scalar().filter(|_| !op.is_move() && op != Op::Select);
        let has_literal = |scalar| result.iter().all(|&bits| fold::has_literal(scalar, bits));
        computed.is_none_or(has_literal).then_some(result)
    }
}
