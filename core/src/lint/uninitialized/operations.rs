//! The transfer functions: how each instruction passes uninitialized parts on.

use std::rc::Rc;

use super::Kind;
use super::interpreter::{Interpreter, find};
use super::value::{Cause, Uninitialized};
use crate::ir::{FunctionId, Mask, Module, Op, Value, VariableId};
use crate::language::{Access, Dimension, IntrinsicKind, Math, Type};

impl Interpreter<'_> {
    /// Interprets any instruction but a call of a function.
    pub(super) fn operation(&mut self, value: Value) {
        let module = self.module;
        let operands = module.operands(value);
        let mut is_tainted = false;
        for &operand in operands {
            is_tainted |= !self.values[operand].is_none();
        }
        self.values[value] = match module.op(value) {
            Op::Load if !is_tainted => self.load(value, operands[0]),
            Op::Store(mask) => self.store(operands[0], mask, operands[1]),
            Op::Intrinsic(_) | Op::CallSubroutine => self.opaque_call(value),
            _ if is_tainted => self.compute(value),
            _ => Uninitialized::None,
        };
        if self.tracks_constants {
            self.propagate(value);
        }
    }

    /// The result of a pure operation that has an uninitialized operand.
    fn compute(&mut self, value: Value) -> Uninitialized {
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
                    let uninit = &self.values[part];
                    (0..module.width(part)).map(move |lane| uninit.part(Some(lane.into())))
                };
                gather(operands.iter().flat_map(lanes).collect())
            }
            Op::Construct => {
                Uninitialized::of_parts((0..operands.len()).map(of).cloned().collect())
            }
            Op::Resize => of(0).part(None),
            Op::Select if of(0).is_none() => match self.constant(operands[0]) {
                Some(taken) => of(if taken != 0 { 1 } else { 2 }).clone(),
                None => of(1).zip(of(2), &|a, b| {
                    self.join(a, b, Some(module[operands[0]].span))
                }),
            },
            // Only the first operand counts, as in `is_set && x > 0.0` it may guard the second.
            Op::Math(Math::And | Math::Or | Math::Choose) => self
                .mixed(&operands[..1])
                .map(&|cause| cause.maybe.is_none().then_some(cause)),
            Op::Math(math) if math.is_componentwise() => {
                let all = (0..operands.len()).map(of);
                let all = all.fold(Uninitialized::None, |a, b| {
                    a.zip(b, &|a, b| a.or(b).cloned())
                });
                computed(&all)
            }
            _ => self.mixed(operands),
        }
    }

    /// The state of a result in which every part depends on all of `operands`.
    fn mixed(&self, operands: &[Value]) -> Uninitialized {
        mixed(operands.iter().map(|&operand| &self.values[operand]))
    }

    /// A call whose code we do not follow. Its result, and all that it writes, depend on every
    /// operand.
    fn opaque_call(&mut self, call: Value) -> Uninitialized {
        let module = self.module;
        if let Some(lanes) = ignored_coordinates(module, call) {
            let coordinates = module.operand(call, 1);
            let part = |lane| match lanes.has(lane) {
                true => Uninitialized::None,
                false => self.values[coordinates].part(Some(lane.into())),
            };
            let used = Uninitialized::of_parts((0..module.width(coordinates)).map(part).collect());
            let others = module
                .operands(call)
                .iter()
                .filter(|&&operand| operand != coordinates);
            return mixed(others.map(|&operand| &self.values[operand]).chain([&used]));
        }
        let uninit = self.mixed(module.operands(call));
        if module.op(call) == Op::CallSubroutine {
            // A subroutine may initialize any global variable.
            self.state = Rc::default();
        }
        if !uninit.is_none() && module.effects(call).reads_memory() {
            self.report(&uninit);
        }
        for &operand in module.operands(call) {
            if module.op(operand).is_place() && !module.is_read_only(module.root(operand)) {
                self.write(operand, uninit.clone());
            }
        }
        uninit
    }

    /// The result of a call that reaches the end of its function without a `return`.
    pub(super) fn missing_result(&self, call: Value, callee: FunctionId) -> Uninitialized {
        let function = &self.module[callee];
        let missing =
            Uninitialized::fresh(self.module, Kind::Result, &function.name, function.span);
        computed(&self.read_at(call, &missing))
    }

    fn load(&self, load: Value, place: Value) -> Uninitialized {
        match self.held(place) {
            Uninitialized::None => Uninitialized::None,
            held => self.read_at(load, &self.reportable(&held)),
        }
    }

    /// Notes `reader` as the first read of each part that has not been read before.
    fn read_at(&self, reader: Value, uninit: &Uninitialized) -> Uninitialized {
        uninit.map(&|mut cause| {
            cause.usage.read.get_or_insert(self.module[reader].span);
            Some(cause)
        })
    }

    /// The state of what a place holds.
    pub(super) fn held(&self, place: Value) -> Uninitialized {
        match self.module.op(place) {
            Op::Variable(id) => self.get(id),
            _ => match self.held(self.module.operand(place, 0)) {
                Uninitialized::None => Uninitialized::None,
                whole => whole.part(self.module.fixed_index(place)),
            },
        }
    }

    /// Interprets a store. A store produces no value, so nothing in the result is uninitialized.
    fn store(&mut self, place: Value, mask: Mask, stored: Value) -> Uninitialized {
        let module = self.module;
        let variable = module.root(place);
        let mut uninit = self.values[stored].clone();
        if module.op(stored) == Op::Uninitialized {
            uninit = self.fresh(variable);
        } else if uninit.is_none() && !self.was_uninitialized[variable] {
            return Uninitialized::None;
        } else if mask != Mask::ALL {
            let lanes = self.held(place).parts(&module.types, module.ty(place));
            let mut lanes = lanes.unwrap_or_default();
            for (position, &lane) in (0..).zip(mask.swizzle().lanes()) {
                lanes[usize::from(lane)] = uninit.part(Some(position));
            }
            uninit = Uninitialized::of_parts(lanes);
        }
        self.write(place, uninit);
        Uninitialized::None
    }

    pub(super) fn write(&mut self, place: Value, uninit: Uninitialized) {
        let module = self.module;
        if self.is_seen_at_once(module.root(place)) {
            return self.report_to_unknown_reader(&uninit);
        }
        if let Op::Variable(id) = module.op(place) {
            return self.set(id, uninit);
        }
        let base = module.operand(place, 0);
        let held = self.held(base);
        let parts = held.parts(&module.types, module.ty(base));
        let whole = match (parts, module.fixed_index(place)) {
            (Some(mut parts), Some(index)) if (index as usize) < parts.len() => {
                parts[index as usize] = uninit;
                Uninitialized::of_parts(parts)
            }
            // The index is unknown. An initialized value may have filled any element, so all count
            // as initialized. An uninitialized value leaves the array as it was.
            _ if matches!(uninit, Uninitialized::All(_)) => held,
            _ => Uninitialized::None,
        };
        self.write(base, whole);
    }

    pub(super) fn get(&self, id: VariableId) -> Uninitialized {
        if !self.was_uninitialized[id] {
            return Uninitialized::None;
        }
        match find(&self.state, id) {
            Uninitialized::Constant(_) => Uninitialized::None,
            uninit => uninit.clone(),
        }
    }

    pub(super) fn set(&mut self, id: VariableId, uninit: Uninitialized) {
        self.was_uninitialized[id] |= !uninit.is_none();
        if !self.was_uninitialized[id] {
            return;
        }
        match self
            .state
            .binary_search_by_key(&id, |(variable, _)| *variable)
        {
            Err(_) if uninit.is_none() => {}
            Err(position) => Rc::make_mut(&mut self.state).insert(position, (id, uninit)),
            Ok(position) if uninit.is_none() => _ = Rc::make_mut(&mut self.state).remove(position),
            Ok(position) => Rc::make_mut(&mut self.state)[position].1 = uninit,
        }
    }

    /// Reports the uninitialized parts of a value that affects the result at this point.
    pub(super) fn report(&mut self, uninit: &Uninitialized) {
        let reportable = self.reportable(uninit);
        reportable.each_cause(&mut |cause| self.uses.push(cause.usage.clone()));
    }

    /// Reports a value that goes to a reader that we cannot see. That reader may ignore some parts
    /// of a vector or a struct, so only a read of a wholly uninitialized variable is reported.
    pub(super) fn report_to_unknown_reader(&mut self, uninit: &Uninitialized) {
        let matters = |cause: &Cause| cause.usage.read.is_some() && cause.usage.part.is_none();
        self.report(&uninit.map(&|cause| matters(&cause).then_some(cause)));
    }
}

/// The state of a result in which every part depends on all of these operands.
fn mixed<'a>(operands: impl Iterator<Item = &'a Uninitialized>) -> Uninitialized {
    let mut first = None;
    for operand in operands {
        operand.each_cause(&mut |cause| first = first.or(Some(cause)));
    }
    first.map_or(Uninitialized::None, |cause| {
        computed(&Uninitialized::All(cause.clone()))
    })
}

/// If an instruction samples a texture, the components of its coordinates that it ignores. The
/// divisor of `textureProj` is always the last component, and the depth to compare with never comes
/// before `z`, so the components before them can be unused (GLSL §8.9).
fn ignored_coordinates(module: &Module, call: Value) -> Option<Mask> {
    let (Op::Intrinsic(intrinsic), &[sampler, coordinates, ..]) =
        (module.op(call), module.operands(call))
    else {
        return None;
    };
    let (IntrinsicKind::Texture(Access::Lookup(lookup)), Type::Opaque(sampler)) =
        (intrinsic.kind, module.ty(sampler))
    else {
        return None;
    };
    let axes = match sampler.dimension {
        Dimension::D1 => 1,
        Dimension::D3 | Dimension::Cube => 3,
        _ => 2,
    };
    let trailing = u8::from(lookup.projects) + u8::from(sampler.shadow);
    let before = Mask::first(module.width(coordinates).saturating_sub(trailing));
    Some(before.without(Mask::first(axes + u8::from(sampler.arrayed))))
}

/// The state of a vector with these components, or of a scalar if there is only one.
fn gather(mut lanes: Vec<Uninitialized>) -> Uninitialized {
    if lanes.len() == 1 {
        return lanes.swap_remove(0);
    }
    Uninitialized::of_parts(lanes)
}

/// Marks a value as the result of arithmetic.
fn computed(uninit: &Uninitialized) -> Uninitialized {
    uninit.map(&|cause| {
        Some(Cause {
            is_computed: true,
            ..cause
        })
    })
}
