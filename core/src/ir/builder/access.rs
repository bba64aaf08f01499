//! Builds places, loads and stores, and accesses to the parts of composite values.

use super::Builder;
use crate::ir::{Mask, Op, Swizzle, Value, VariableId};
use crate::language::{Intrinsic, Precision, Type};

impl Builder<'_> {
    /// A field of a place or of a value.
    pub fn field(&mut self, base: Value, index: u32) -> Value {
        let op = if self.op(base).is_place() {
            Op::FieldPlace(index)
        } else {
            Op::Field(index)
        };
        let ty = self.types.part(self.ty(base), index);
        self.build(op, ty, self.field_precision(base, index), &[base])
    }

    /// An element, column or component of a place or of a value.
    pub fn element(&mut self, base: Value, index: Value) -> Value {
        let op = if self.op(base).is_place() {
            Op::ElementPlace
        } else {
            Op::Element
        };
        let ty = self.types.part(self.ty(base), 0);
        self.build(op, ty, self[base].precision, &[base, index])
    }

    /// A field, element, column or component of a place or of a value, by its position.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        if matches!(self.ty(base), Type::Struct(_)) {
            return self.field(base, index);
        }
        let index = self.int(index as i32);
        self.element(base, index)
    }

    /// The place of the first scalar, vector or matrix in a variable.
    pub fn first_leaf(&mut self, variable: VariableId) -> Value {
        let mut place = self.place_of(variable);
        while self.ty(place).is_aggregate() {
            place = self.part(place, 0);
        }
        place
    }

    pub fn load(&mut self, place: Value) -> Value {
        self.build(Op::Load, self.ty(place), self[place].precision, &[place])
    }

    /// Makes the text mention a place, as `(place);`, which nothing removes.
    pub fn mention(&mut self, place: Value) {
        let value = self.load(place);
        self.intrinsic(Intrinsic::MENTION, &[value], Type::Void, Precision::None);
    }

    pub fn store(&mut self, place: Value, value: Value) {
        self.store_masked(place, Mask::ALL, value);
    }

    pub fn load_variable(&mut self, variable: VariableId) -> Value {
        let place = self.place_of(variable);
        self.load(place)
    }

    pub fn store_variable(&mut self, variable: VariableId, value: Value) {
        let place = self.place_of(variable);
        self.store(place, value);
    }

    /// `place.swizzle = value`, for a swizzle that repeats no component.
    pub fn store_swizzled(&mut self, place: Value, swizzle: Swizzle, value: Value) {
        let mut ascending = Swizzle::default();
        for lane in 0..4 {
            if let Some(position) = swizzle.lanes().iter().position(|&other| other == lane) {
                ascending.push(position as u8);
            }
        }
        let value = self.swizzle(value, ascending);
        self.store_masked(place, swizzle.mask(), value);
    }

    /// Writes the components in `mask`. `value` has one component for each of them.
    pub fn store_masked(&mut self, place: Value, mask: Mask, value: Value) {
        let mask = if self.ty(place) == self.ty(value) {
            Mask::ALL
        } else {
            mask
        };
        let operands = [place, value];
        self.build(Op::Store(mask), Type::Void, Precision::None, &operands);
    }

    pub(super) fn field_precision(&self, base: Value, index: u32) -> Precision {
        let field = &self.types.fields(self.ty(base))[index as usize];
        field.qualifiers.precision
    }

    /// The vector and the component, for a place such as `v[2]`.
    pub fn fixed_component(&self, place: Value) -> Option<(Value, u8)> {
        if !matches!(self.op(place), Op::ElementPlace) {
            return None;
        }
        let vector = self.operand(place, 0);
        let lane = self.constant_integer(self.operand(place, 1))?;
        self.ty(vector).is_vector().then_some((vector, lane as u8))
    }

    pub(super) fn fold_load(&mut self, load: Value) -> Option<Value> {
        let (vector, lane) = self.fixed_component(self.operand(load, 0))?;
        let vector = self.load(vector);
        Some(self.swizzle(vector, Swizzle::new(&[lane])))
    }

    /// Turns `v[2] = x` into `v.z = x`.
    pub(super) fn fold_store(&mut self, store: Value) -> Option<Value> {
        let (vector, lane) = self.fixed_component(self.operand(store, 0))?;
        self.set_operand(store, 0, vector);
        self.module[store].op = Op::Store(Mask::lane(lane));
        None
    }

    /// Clamps a constant index into range. Folding can push an index out of range in code that
    /// never runs, and a driver would refuse such a literal. As that code never runs, any element
    /// will do.
    pub(super) fn keep_index_in_range(&mut self, access: Value) -> Option<Value> {
        let (base, index) = (self.operand(access, 0), self.operand(access, 1));
        let count = self.element_count(base).unwrap_or(1 << 31);
        let known = match self.op(index) {
            Op::Uninitialized | Op::Unused => 0,
            _ => self.constant_integer(index)?,
        };
        let valid = self.int(known.clamp(0, i64::from(count.max(1)) - 1) as i32);
        self.set_operand(access, 1, valid);
        None
    }

    pub(super) fn fold_part(&mut self, access: Value) -> Option<Value> {
        if self.op(access) == Op::Element {
            self.keep_index_in_range(access);
        }
        let (base, index) = (self.operand(access, 0), self.fixed_index(access));
        match (self.op(base), index) {
            (op, _) if op.is_missing() => Some(self.module.leaf(op, self.module.ty(access))),
            (_, Some(lane)) if self.ty(base).is_vector() => {
                Some(self.swizzle(base, Swizzle::new(&[lane as u8])))
            }
            (Op::Construct, Some(index)) => Some(self.operand(base, index as usize)),
            (Op::Resize, Some(column)) => Some(self.resized_column(base, column as u8)),
            (Op::Load, _) if self.is_read_only(self.root(self.operand(base, 0))) => {
                let whole = self.operand(base, 0);
                let place = match index {
                    Some(index) => self.part(whole, index),
                    None => self.element(whole, self.operand(access, 1)),
                };
                Some(self.load(place))
            }
            _ => None,
        }
    }
}
