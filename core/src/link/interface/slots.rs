//! The locations and components that a varying occupies. Vulkan matches stages by these alone.

use std::ops::Range;

use super::declared::{is_per_patch, value_type};
use super::modules::Modules;
use super::varying::{Port, Varying};
use crate::ir::{Module, VariableId};
use crate::language::{LayoutName, SLOT_WIDTH, Scalar, Type, Types};

/// A variable's slots are listed only up to this number, which is far above any driver's limit.
pub const MAX_SLOTS: usize = 1024;

/// The part of one location that a scalar or a vector occupies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    pub location: i64,
    /// Counted in 32-bit words, so a `double` takes two.
    pub components: Range<i64>,
    pub scalar: Scalar,
    pub is_patch: bool,
}

/// The slots of an input or output, in the order of declaration. It has none without a `location`.
pub fn slots(module: &Module, variable: VariableId) -> Vec<Slot> {
    let ty = value_type(module, variable);
    let mut lister = Lister {
        types: &module.types,
        next: module[variable].layout_value(LayoutName::Location),
        is_patch: is_per_patch(module, variable),
        slots: Vec::new(),
    };
    lister.add(ty, module[variable].layout_value(LayoutName::Component));
    lister.slots
}

struct Lister<'a> {
    types: &'a Types,
    /// GLSL §4.4.1: a member without a location follows the previous member.
    next: Option<i64>,
    is_patch: bool,
    slots: Vec<Slot>,
}

impl Lister<'_> {
    fn add(&mut self, ty: Type, component: Option<i64>) {
        if let (Some(width), Some(scalar)) = (ty.width(), ty.scalar()) {
            return self.add_vector(scalar, width, component.unwrap_or(0));
        }
        for index in 0..self.types.specialized_count(ty).unwrap_or(1) {
            let mut component = component;
            if let Some(field) = self.types.fields(ty).get(index as usize) {
                let layout = &field.qualifiers.layout;
                self.next = layout.value(LayoutName::Location).or(self.next);
                component = layout.value(LayoutName::Component);
            }
            self.add(self.types.part(ty, index), component);
            if self.next.is_none() || self.slots.len() >= MAX_SLOTS {
                return;
            }
        }
    }

    fn add_vector(&mut self, scalar: Scalar, width: u8, first: i64) {
        let mut words = i64::from(width) * if scalar.is_64_bit() { 2 } else { 1 };
        while words > 0
            && let Some(location) = self.next
        {
            self.slots.push(Slot {
                location,
                components: first..first + words.min(SLOT_WIDTH as i64),
                scalar,
                is_patch: self.is_patch,
            });
            words -= SLOT_WIDTH as i64;
            self.next = Some(location + 1);
        }
    }
}

/// Whether every input of a varying is declared as its output is, apart from names and qualifiers.
///
/// Vulkan also lets `in vec4 b` at location 1 read the second element of `out vec4 a[2]`. The passes
/// across stages cannot follow that, so they leave such varyings where they are.
pub fn has_alike_ends(modules: &Modules, varying: &Varying) -> bool {
    let is_alike = |input: &Port| {
        let Some(output) = varying.outputs.first() else {
            return false;
        };
        let ends = [output, input].map(|port| (&modules[port.module], port.variable));
        let [written, read] = ends.map(|(module, id)| slots(module, id));
        (written == read || written.is_empty() || read.is_empty())
            && have_one_shape(ends.map(|(module, id)| (&module.types, value_type(module, id))))
    };
    varying.inputs.iter().all(is_alike)
}

fn have_one_shape([(first, a), (second, b)]: [(&Types, Type); 2]) -> bool {
    let part = |index| {
        have_one_shape([
            (first, first.part(a, index)),
            (second, second.part(b, index)),
        ])
    };
    let count = first.specialized_count(a);
    match (a, b) {
        (Type::Array(_), Type::Array(_)) => count == second.specialized_count(b) && part(0),
        (Type::Struct(_), Type::Struct(_)) => {
            count == second.part_count(b) && (0..count.unwrap_or(0)).all(part)
        }
        _ => a == b,
    }
}

/// For each varying, whether it must stay at its locations as it is declared.
pub fn pinned(modules: &Modules, varyings: &[Varying]) -> Vec<bool> {
    let slots_of = |port: &Port| slots(&modules[port.module], port.variable);
    // If the application chooses the length of an array, any gap after it may be its room.
    let has_open_length = varyings.iter().flat_map(Varying::ports).any(|port| {
        let module = &modules[port.module];
        let size = module.types.components(value_type(module, port.variable));
        size.is_none_or(|size| size >= MAX_SLOTS)
    });
    let unlike = varyings.iter().filter(|it| !has_alike_ends(modules, it));
    let inputs = unlike.flat_map(|varying| &varying.inputs);
    let inputs = inputs.filter(|port| modules.usage(port.module, port.variable).is_used());
    let read: Vec<i64> = inputs
        .flat_map(slots_of)
        .map(|slot| slot.location)
        .collect();
    if read.is_empty() && !has_open_length {
        return vec![false; varyings.len()];
    }
    let is_pinned = |varying: &Varying| {
        let mut slots = varying.ports().flat_map(slots_of);
        slots.any(|slot| has_open_length || read.contains(&slot.location))
    };
    varyings.iter().map(is_pinned).collect()
}
