//! Tracks the current value of each promoted variable, and turns loads and stores into reads and
//! writes of that value.

use std::ops::Range;

use super::usage::{Form, leaf_count, leaves_before, tracked_parts};
use crate::arena::Table;
use crate::ir::{Builder, Lane, Mask, Module, Op, Value, VariableId};
use crate::language::{Direction, Precision, Storage, Type};

/// Holds the current value of one leaf of a variable, or of a whole variable that is not split.
#[derive(Clone, Copy)]
pub struct Slot {
    pub variable: VariableId,
    /// The variable whose name its values get in the output.
    pub name: VariableId,
    pub precision: Precision,
    pub value: Value,
}

#[derive(Default)]
pub struct Slots {
    pub slots: Vec<Slot>,
    /// The first slot of each promoted variable.
    starts: Table<VariableId, Option<(usize, Form)>>,
    /// Each slot that was set, with its previous value, so that the changes can be undone at the
    /// end of an arm.
    history: Vec<(usize, Value)>,
}

impl Slots {
    pub fn is_promoted(&self, module: &Module, place: Value) -> bool {
        self.starts[module.root(place)].is_some()
    }

    pub fn clear(&mut self) {
        for slot in self.slots.drain(..) {
            self.starts[slot.variable] = None;
        }
        self.history.clear();
    }

    /// Starts tracking a variable, at the beginning of a function.
    pub fn declare(&mut self, b: &mut Builder, variable: VariableId, form: Form) {
        let (ty, precision) = (b[variable].ty, b[variable].qualifiers.precision);
        let initial = match (b[variable].storage, b[variable].initializer) {
            (_, Some(initializer)) => initializer,
            (Storage::Parameter(Direction::In), _) => {
                b.build(Op::Argument(variable), ty, precision, &[])
            }
            (Storage::Parameter(Direction::InOut), _) => b.place_of(variable),
            // A configuration that lacks the declaration lacks every use too, so any value will do.
            (Storage::Local, _) if b[variable].is_conditional() => b.unused(ty),
            _ => b.uninitialized(ty),
        };
        b.suggest_name(initial, Some(variable));
        self.starts[variable] = Some((self.slots.len(), form));
        let whole = Slot {
            variable,
            name: variable,
            precision,
            value: initial,
        };
        self.declare_leaves(b, form, whole);
    }

    fn declare_leaves(&mut self, b: &mut Builder, form: Form, mut slot: Slot) {
        let ty = b.ty(slot.value);
        if form == Form::Whole || !ty.is_aggregate() {
            if b.op(slot.value).is_place() {
                slot.value = b.load(slot.value);
            }
            return self.slots.push(slot);
        }
        for index in 0..tracked_parts(&b.types, ty) {
            let mut part = slot;
            if let Some(field) = b.types.fields(ty).get(index as usize) {
                part.precision = field.qualifiers.precision;
                part.name = b.name_only(&leaf_name(&b[slot.name].name, &field.name));
            }
            part.value = b.part(slot.value, index);
            self.declare_leaves(b, form, part);
        }
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        let old = std::mem::replace(&mut self.slots[slot].value, value);
        self.history.push((slot, old));
    }

    pub fn checkpoint(&self) -> usize {
        self.history.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize) {
        for (slot, old) in self.history.drain(checkpoint..).rev() {
            self.slots[slot].value = old;
        }
    }

    /// The slots that were set since a checkpoint, some more than once.
    pub fn set_since(&self, checkpoint: usize) -> impl Iterator<Item = usize> {
        self.history[checkpoint..].iter().map(|&(slot, _)| slot)
    }

    /// The first slot of a place, and how its variable is split. Returns `None` for a place that is
    /// only a part of a slot, such as a column of a matrix.
    fn locate(&self, module: &Module, place: Value) -> Option<(usize, Form)> {
        if let Op::Variable(variable) = module.op(place) {
            return self.starts[variable];
        }
        let base = module.operand(place, 0);
        let (start, form) = self.locate(module, base)?;
        if form == Form::Whole || !module.ty(base).is_aggregate() {
            return None;
        }
        let before = leaves_before(&module.types, module.ty(base), module.fixed_index(place)?);
        Some((start + before, form))
    }

    /// The slots that a store to a place changes.
    pub fn covered(&self, module: &Module, place: Value) -> Range<usize> {
        match self.locate(module, place) {
            Some((start, Form::Whole)) => start..start + 1,
            Some((start, Form::Split)) => {
                start..start + leaf_count(&module.types, module.ty(place))
            }
            None => self.covered(module, module.operand(place, 0)),
        }
    }

    pub fn read(&self, b: &mut Builder, place: Value) -> Value {
        let (ty, precision) = (b.ty(place), b[place].precision);
        if let Some((start, form)) = self.locate(b, place) {
            return match form {
                Form::Whole => self.slots[start].value,
                Form::Split => self.assemble(b, start, ty),
            };
        }
        let base = self.read(b, b.operand(place, 0));
        match b.op(place) {
            Op::FieldPlace(index) => b.field(base, index),
            _ => b.build(Op::Element, ty, precision, &[base, b.operand(place, 1)]),
        }
    }

    /// Builds a value of type `ty` from the slots that begin at `start`.
    fn assemble(&self, b: &mut Builder, start: usize, ty: Type) -> Value {
        if !ty.is_aggregate() {
            return self.slots[start].value;
        }
        let mut parts = Vec::new();
        for index in 0..tracked_parts(&b.types, ty) {
            let (before, part) = (leaves_before(&b.types, ty, index), b.types.part(ty, index));
            parts.push(self.assemble(b, start + before, part));
        }
        let whole = b.construct(ty, &parts);
        b.suggest_name(whole, Some(self.slots[start].variable));
        whole
    }

    pub fn write(&mut self, b: &mut Builder, place: Value, mask: Mask, mut value: Value) {
        if mask != Mask::ALL {
            let old = self.read(b, place);
            value = b.blend(b.lanes(old), mask, value);
        }
        if let Some((start, form)) = self.locate(b, place) {
            return self.scatter(b, start, form, value);
        }
        let base = b.operand(place, 0);
        let (old, ty) = (self.read(b, base), b.ty(base));
        let mut parts = Vec::new();
        for index in 0..tracked_parts(&b.types, ty) {
            if b.fixed_index(place) == Some(index) {
                parts.push(value);
            } else {
                parts.push(b.part(old, index));
            }
        }
        let new = b.construct(ty, &parts);
        self.write(b, base, Mask::ALL, new);
    }

    /// Distributes a value over the slots that begin at `start`.
    fn scatter(&mut self, b: &mut Builder, start: usize, form: Form, value: Value) {
        let (ty, slot) = (b.ty(value), self.slots[start]);
        if form == Form::Whole || !ty.is_aggregate() {
            b.suggest_name(value, Some(slot.name));
            return self.set(start, value);
        }
        b.suggest_name(value, Some(slot.variable));
        for index in 0..tracked_parts(&b.types, ty) {
            let part = b.part(value, index);
            self.scatter(b, start + leaves_before(&b.types, ty, index), form, part);
        }
    }

    /// Stores the values of a place's slots in the place itself, except for the parts that were
    /// never written.
    pub fn flush(&self, b: &mut Builder, place: Value) {
        let slots = &self.slots[self.covered(b, place)];
        let is_unwritten = |slot: &Slot| b.op(slot.value) == Op::Uninitialized;
        if slots.iter().all(is_unwritten) {
            return;
        }
        let ty = b.ty(place);
        if ty.is_aggregate() {
            for index in 0..tracked_parts(&b.types, ty) {
                let part = b.part(place, index);
                self.flush(b, part);
            }
            return;
        }
        let value = slots[0].value;
        let is_written = |lane| !ty.is_vector() || b.lane(value, lane) != Lane::Uninitialized;
        let written = Mask::matching(b.width(value), &is_written);
        let value = b.swizzle(value, written.swizzle());
        b.store_masked(place, written, value);
    }
}

/// The name for the values of a field. A short name gets that of its variable as a prefix:
/// `rect.p0` becomes `rect_p0`.
fn leaf_name(whole: &str, field: &str) -> String {
    if field.len() > 3 || whole.is_empty() {
        field.to_owned()
    } else {
        format!("{whole}_{field}")
    }
}
