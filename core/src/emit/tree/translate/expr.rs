//! From values to expressions.

use super::Translator;
use crate::emit::tree::{Expr, Operator};
use crate::ir::fold::{self, Operand};
use crate::ir::{Bits, Module, Op, Value};
use crate::language::{Broadcast, Math, Notation, Precision, Shape, Type};

impl Translator<'_> {
    /// The expression for a use of a value: its variable, or its computation.
    pub(super) fn operand(&mut self, value: Value) -> Expr {
        if self.is_worth_a_name(value) {
            return self.named_constant(value, Precision::None);
        }
        if self.schedule.is_inline(self.module, value) {
            self.operation(value)
        } else {
            Expr::Symbol(self.holder(value))
        }
    }

    /// Whether a constant gets a name. In ES a name gives it a precision, which its users would
    /// take on, so that must do no harm.
    fn is_worth_a_name(&self, value: Value) -> bool {
        let Op::Constant(_) = self.module.op(value) else {
            return false;
        };
        let ty = self.module.ty(value);
        let is_shared = self.names_constants && self.module.use_counts()[value] > 1;
        match ty {
            Type::Array(_) | Type::Struct(_) => is_shared,
            _ => is_shared && ty.is_matrix() && !self.mixes_precisions,
        }
    }

    /// A constant expression that refers to no named constant.
    pub(super) fn without_names(&mut self, value: Value) -> Expr {
        self.without_named_constants(|this| this.operation(value))
    }

    pub(super) fn without_named_constants<T>(&mut self, translate: impl Fn(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.names_constants, false);
        let translated = translate(self);
        self.names_constants = outer;
        translated
    }

    /// The computation of a value from its operands.
    pub(super) fn operation(&mut self, value: Value) -> Expr {
        let module = self.module;
        let (ty, operands) = (module.ty(value), module.operands(value));
        match module.op(value) {
            Op::Constant(_) => {
                let bits = module.constant(value).unwrap_or_default();
                self.constant(Operand { ty, bits })
            }
            Op::Specialization(_) | Op::CombineSampler => {
                unreachable!("`retarget::vulkan` has replaced these")
            }
            Op::Limit(name) => Expr::Word(name.name().into()),
            Op::Open(_) => unreachable!("only an `if` tests an open condition"),
            Op::Uninitialized | Op::Unused => self.blank(ty),
            Op::Merge | Op::Argument(_) => Expr::Symbol(self.holder(value)),
            Op::Variable(variable) => Expr::Symbol(self.variable(variable)),
            Op::Load | Op::Copy | Op::Store(_) => self.operand(operands[0]),
            Op::FieldPlace(index) | Op::Field(index) => self.field(operands[0], index),
            Op::ElementPlace | Op::Element => self.element(value),
            Op::ArrayLength => {
                let method = self.operand(operands[0]).member("length");
                Expr::Call(Box::new(method), Vec::new())
            }
            Op::Swizzle(swizzle) => self.operand(operands[0]).member(swizzle.letters()),
            Op::Construct => self.construct(ty, operands),
            Op::Resize | Op::Convert => Expr::Construct(ty, self.operands(operands)),
            Op::Select => Expr::Conditional(
                Box::new(self.operand(operands[0])),
                Box::new(self.operand(operands[1])),
                Box::new(self.operand(operands[2])),
            ),
            Op::Math(math) => self.math(math, value),
            Op::Intrinsic(intrinsic) => Expr::call(intrinsic.name(), self.operands(operands)),
            Op::Call(function) => {
                let callee = Expr::Symbol(self.function_symbol(function));
                Expr::Call(Box::new(callee), self.operands(operands))
            }
            Op::CallSubroutine => {
                let callee = self.operand(operands[0]);
                Expr::Call(Box::new(callee), self.operands(&operands[1..]))
            }
        }
    }

    fn operands(&mut self, values: &[Value]) -> Vec<Expr> {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    /// An expression for an uninitialized or unused value: zero, or a variable that nothing writes.
    pub(super) fn blank(&mut self, ty: Type) -> Expr {
        match ty {
            Type::Basic(shape) if ty.is_scalar() => Expr::Literal(shape.scalar, 0),
            Type::Basic(shape) => Expr::Construct(ty, vec![Expr::Literal(shape.scalar, 0)]),
            _ => Expr::Symbol(self.local("blank", ty, Precision::None)),
        }
    }

    pub(super) fn constant(&self, constant: Operand) -> Expr {
        let types = &self.module.types;
        let parts = match constant.ty {
            Type::Basic(shape) => {
                let scalars = shortest_arguments(shape, constant.bits).iter();
                let mut literals: Vec<_> =
                    scalars.map(|&b| Expr::Literal(shape.scalar, b)).collect();
                if constant.ty.is_scalar() {
                    return literals.remove(0);
                }
                literals
            }
            ty => {
                let indices = 0..types.part_count(ty).unwrap_or(0);
                let parts = indices.filter_map(|index| fold::part(types, constant, index));
                parts.map(|part| self.constant(part)).collect()
            }
        };
        Expr::Construct(constant.ty, parts)
    }

    fn field(&mut self, base: Value, index: u32) -> Expr {
        let module = self.module;
        let field = &module.types.fields(module.ty(base))[index as usize];
        let name = field.name.clone();
        let is_bare_block = matches!(module.op(base), Op::Variable(variable)
            if module[variable].name.is_empty() && module.is_block(module.ty(base)));
        if is_bare_block {
            Expr::Word(name)
        } else {
            self.operand(base).member(name)
        }
    }

    fn element(&mut self, access: Value) -> Expr {
        let module = self.module;
        let (base, index) = (module.operand(access, 0), module.operand(access, 1));
        let base_expr = match module.constant(base) {
            Some(_) => self.named_constant(base, module[access].precision),
            None => self.operand(base),
        };
        match module.constant_integer(index) {
            Some(lane) if module.ty(base).is_vector() => {
                base_expr.member(["x", "y", "z", "w"][lane as usize])
            }
            _ => base_expr.index(self.operand(index)),
        }
    }

    pub(super) fn construct(&mut self, ty: Type, parts: &[Value]) -> Expr {
        if ty.is_aggregate() {
            return Expr::Construct(ty, self.operands(parts));
        }
        let mut arguments = Vec::new();
        for &part in parts {
            match self.operand(part) {
                Expr::Construct(inner, list) => {
                    let converts = self.module.op(part) == Op::Convert;
                    unwrap_into(&mut arguments, inner, list, converts);
                }
                other => arguments.push(other),
            }
        }
        Expr::Construct(ty, arguments)
    }

    fn math(&mut self, math: Math, value: Value) -> Expr {
        let module = self.module;
        let operands = module.operands(value);
        let mut arguments = self.broadcast(math, value);
        if let Some(name) = builtin_name(module, value) {
            return Expr::call(name, arguments);
        }
        let first = Box::new(arguments.remove(0));
        let is_float = module.ty(operands[0]).is_float();
        match arguments.pop() {
            Some(second) => Expr::Binary(Operator { math, is_float }, first, Box::new(second)),
            None => Expr::Unary(math, first),
        }
    }

    /// The operands, with a scalar made a vector where GLSL has no overload for it.
    fn broadcast(&mut self, math: Math, value: Value) -> Vec<Expr> {
        let module = self.module;
        let operands = module.operands(value);
        let mut arguments = self.operands(operands);
        let Broadcast::At(optional) = math.broadcast() else {
            return arguments;
        };
        let is_scalar = |index: &usize| module.ty(operands[*index]).is_scalar();
        let may_stay = optional.iter().all(is_scalar);
        for index in (0..operands.len()).filter(is_scalar) {
            if module.width(value) > 1 && !(may_stay && optional.contains(&index)) {
                let ty = module.ty(operands[index]).with_width(module.width(value));
                arguments[index] = Expr::Construct(ty, vec![arguments[index].take()]);
            }
        }
        arguments
    }
}

/// The built-in function that an operation is printed as a call of.
pub fn builtin_name(module: &Module, value: Value) -> Option<&'static str> {
    let math = match module.op(value) {
        Op::Intrinsic(intrinsic) => return Some(intrinsic.name()),
        Op::Math(math) => math,
        _ => return None,
    };
    let is_matrix = |&operand: &Value| module.ty(operand).is_matrix();
    match math.notation() {
        Notation::Function(name) => Some(name),
        _ if module.ty(value).is_vector() => math.vector_function(),
        _ if math == Math::Mul && module.operands(value).iter().all(is_matrix) => {
            Some("matrixCompMult")
        }
        _ => None,
    }
}

/// Adds a constructor that is an argument of another. It is flattened if that is not longer:
/// `vec4(float(i), vec2(0.0), x)` becomes `vec4(i, 0.0, 0.0, x)`.
fn unwrap_into(arguments: &mut Vec<Expr>, ty: Type, inner: Vec<Expr>, converts: bool) {
    let width = ty.width().unwrap_or(1).into();
    match inner[..] {
        [Expr::Literal(..)] if !converts => arguments.extend(vec![inner[0].clone(); width]),
        [_] if !converts && width > 1 => arguments.push(Expr::Construct(ty, inner)),
        _ => arguments.extend(inner),
    }
}

/// The scalars that a constructor needs: one for a repeated component or a diagonal.
fn shortest_arguments(shape: Shape, bits: &[Bits]) -> &[Bits] {
    let rows = shape.rows as usize;
    // Mesa wrongly continues the diagonal of a constant `mat4x2(x)` into the last column.
    if (shape.columns, shape.rows) == (4, 2) && bits[0] != 0 {
        return bits;
    }
    let repeats = |index: usize| shape.columns == 1 || index / rows == index % rows;
    let expected = |index| if repeats(index) { bits[0] } else { 0 };
    let is_short = (0..bits.len()).all(|index| bits[index] == expected(index));
    if is_short { &bits[..1] } else { bits }
}
