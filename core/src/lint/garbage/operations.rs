//! What each instruction makes of garbage.

use std::rc::Rc;

use super::value::{Cause, Garbage};
use super::walk::Walk;
use super::{Kind, Origin};
use crate::ir::{FunctionId, Mask, Op, Value, VariableId};
use crate::language::Math;

impl Walk<'_> {
    /// Says that control goes on.
    pub(super) fn operation(&mut self, value: Value) -> bool {
        let module = self.module;
        let operands = module.operands(value);
        let mut has_garbage = false;
        for &operand in operands {
            has_garbage |= !self.values[operand].is_none();
        }
        self.values[value] = match module.op(value) {
            Op::Load if !has_garbage => self.load(value, operands[0]),
            Op::Store(mask) => self.store(operands[0], mask, operands[1]),
            Op::Intrinsic(_) | Op::CallSubroutine => self.opaque_call(value),
            _ if has_garbage => self.compute(value),
            _ => Garbage::None,
        };
        true
    }

    fn compute(&mut self, value: Value) -> Garbage {
        let module = self.module;
        let operands = module.operands(value);
        let of = |index: usize| &self.values[operands[index]];
        match module.op(value) {
            Op::Copy | Op::Convert => of(0).clone(),
            Op::Field(_) => of(0).part(module.fixed_index(value)),
            Op::Element if of(1).is_none() => of(0).part(module.fixed_index(value)),
            Op::Swizzle(swizzle) => {
                let lanes = swizzle.lanes().iter();
                gather(lanes.map(|&lane| of(0).part(Some(lane.into()))).collect())
            }
            Op::Construct if module.ty(value).is_vector() => {
                let lanes = |&part: &Value| {
                    let garbage = &self.values[part];
                    (0..module.width(part)).map(move |lane| garbage.part(Some(lane.into())))
                };
                gather(operands.iter().flat_map(lanes).collect())
            }
            Op::Construct => Garbage::of_parts((0..operands.len()).map(of).cloned().collect()),
            Op::Resize => of(0).part(None),
            Op::Select if of(0).is_none() => match module.constant_bool(operands[0]) {
                Some(taken) => of(if taken { 1 } else { 2 }).clone(),
                None => of(1).zip(of(2), &|a, b| {
                    self.join(a, b, Some(module[operands[0]].span))
                }),
            },
            // The one operand may be the guard of the other.
            Op::Math(Math::And | Math::Or | Math::Choose) => self
                .mixed(&operands[..1])
                .map(&|cause| cause.doubt.is_none().then_some(cause)),
            Op::Math(math) if math.is_componentwise() => {
                let all = (0..operands.len()).map(of);
                let all = all.fold(Garbage::None, |a, b| a.zip(b, &|a, b| a.or(b).cloned()));
                computed(&all)
            }
            _ => self.mixed(operands),
        }
    }

    /// That of a result of which every part depends on all of `operands`.
    fn mixed(&self, operands: &[Value]) -> Garbage {
        let mut first = None;
        for &operand in operands {
            self.values[operand].each_cause(&mut |cause| first = first.or(Some(cause)));
        }
        first.map_or(Garbage::None, |cause| {
            computed(&Garbage::All(cause.clone()))
        })
    }

    fn opaque_call(&mut self, call: Value) -> Garbage {
        let module = self.module;
        let garbage = self.mixed(module.operands(call));
        if module.op(call) == Op::CallSubroutine {
            // It may write any global.
            self.state = Rc::default();
        }
        if !garbage.is_none() && module.effects(call).reads_memory() {
            self.leak(&garbage);
        }
        for &operand in module.operands(call) {
            if module.op(operand).is_place() && !module.is_read_only(module.root(operand)) {
                self.write(operand, garbage.clone());
            }
        }
        garbage
    }

    pub(super) fn missing_result(&self, call: Value, callee: FunctionId) -> Garbage {
        let origin = Origin {
            kind: Kind::Result,
            name: self.module[callee].name.clone(),
            span: self.module[callee].span,
            main: self.module[self.module.main()].span,
        };
        computed(&self.read_at(call, &Garbage::unset(origin)))
    }

    fn load(&self, load: Value, place: Value) -> Garbage {
        match self.held(place) {
            Garbage::None => Garbage::None,
            held => self.read_at(load, &self.counting(&held)),
        }
    }

    fn read_at(&self, reader: Value, garbage: &Garbage) -> Garbage {
        garbage.map(&|mut cause| {
            cause.leak.read.get_or_insert(self.module[reader].span);
            Some(cause)
        })
    }

    pub(super) fn held(&self, place: Value) -> Garbage {
        match self.module.op(place) {
            Op::Variable(id) => self.get(id),
            _ => match self.held(self.module.operand(place, 0)) {
                Garbage::None => Garbage::None,
                whole => whole.part(self.module.fixed_index(place)),
            },
        }
    }

    /// A store has no value.
    fn store(&mut self, place: Value, mask: Mask, stored: Value) -> Garbage {
        let module = self.module;
        let variable = module.root(place);
        let mut garbage = self.values[stored].clone();
        if module.op(stored) == Op::Uninitialized {
            garbage = self.unset(variable);
        } else if garbage.is_none() && !self.has_held_garbage[variable] {
            return Garbage::None;
        } else if mask != Mask::ALL {
            let lanes = self.held(place).parts(&module.types, module.ty(place));
            let mut lanes = lanes.unwrap_or_default();
            for (position, &lane) in (0..).zip(mask.swizzle().lanes()) {
                lanes[usize::from(lane)] = garbage.part(Some(position));
            }
            garbage = Garbage::of_parts(lanes);
        }
        self.write(place, garbage);
        Garbage::None
    }

    pub(super) fn write(&mut self, place: Value, garbage: Garbage) {
        let module = self.module;
        if self.is_seen_at_once(module.root(place)) {
            return self.leak_to_unknown_reader(&garbage);
        }
        if let Op::Variable(id) = module.op(place) {
            return self.set(id, garbage);
        }
        let base = module.operand(place, 0);
        let held = self.held(base);
        let parts = held.parts(&module.types, module.ty(base));
        let whole = match (parts, module.fixed_index(place)) {
            (Some(mut parts), Some(index)) if (index as usize) < parts.len() => {
                parts[index as usize] = garbage;
                Garbage::of_parts(parts)
            }
            // Any element may have been written, unless with garbage again.
            _ if matches!(garbage, Garbage::All(_)) => held,
            _ => Garbage::None,
        };
        self.write(base, whole);
    }

    pub(super) fn get(&self, id: VariableId) -> Garbage {
        if !self.has_held_garbage[id] {
            return Garbage::None;
        }
        let found = self.state.binary_search_by_key(&id, |(own, _)| *own);
        found.map_or(Garbage::None, |position| self.state[position].1.clone())
    }

    pub(super) fn set(&mut self, id: VariableId, garbage: Garbage) {
        self.has_held_garbage[id] |= !garbage.is_none();
        if !self.has_held_garbage[id] {
            return;
        }
        match self.state.binary_search_by_key(&id, |(own, _)| *own) {
            Err(_) if garbage.is_none() => {}
            Err(position) => Rc::make_mut(&mut self.state).insert(position, (id, garbage)),
            Ok(position) if garbage.is_none() => _ = Rc::make_mut(&mut self.state).remove(position),
            Ok(position) => Rc::make_mut(&mut self.state)[position].1 = garbage,
        }
    }

    pub(super) fn leak(&mut self, garbage: &Garbage) {
        let counting = self.counting(garbage);
        counting.each_cause(&mut |cause| self.leaks.push(cause.leak.clone()));
    }

    /// That reader may well ignore what the author left out of a vector or a struct.
    pub(super) fn leak_to_unknown_reader(&mut self, garbage: &Garbage) {
        let matters = |cause: &Cause| cause.leak.read.is_some() && cause.leak.part.is_none();
        self.leak(&garbage.map(&|cause| matters(&cause).then_some(cause)));
    }
}

/// A vector from its components, or a scalar from its one.
fn gather(mut lanes: Vec<Garbage>) -> Garbage {
    if lanes.len() == 1 {
        return lanes.swap_remove(0);
    }
    Garbage::of_parts(lanes)
}

fn computed(garbage: &Garbage) -> Garbage {
    garbage.map(&|cause| {
        Some(Cause {
            is_computed: true,
            ..cause
        })
    })
}
