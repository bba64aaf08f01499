//! Where atomic counters lie in their buffers.

use super::allocations::Allocation;
use crate::arena::Map;
use crate::ir::{Global, Module};
use crate::language::{Layout, LayoutName, OpaqueClass};

const COUNTER_BYTES: i64 = 4;

/// The bytes that each counter occupies in the buffer of its binding. GLSL §4.4.7: a counter without
/// an offset follows the previous one with the same binding.
pub fn allocations(module: &Module) -> Vec<Allocation> {
    let mut next: Map<i64, i64> = Map::default();
    let mut place = |layout: &Layout, count: u32| {
        let binding = layout.value(LayoutName::Binding).unwrap_or(0);
        let next = next.get_or_default(binding);
        let start = layout.value(LayoutName::Offset).unwrap_or(*next);
        *next = start + COUNTER_BYTES * i64::from(count);
        (binding, start..*next)
    };
    let (types, mut allocations) = (&module.types, Vec::new());
    for global in &module.globals {
        match *global {
            Global::AtomicLayout(ref layout) => drop(place(layout, 0)),
            Global::Variable(id) if types.is_opaque(module[id].ty, OpaqueClass::AtomicCounter) => {
                let counter = &module[id];
                let count = types.sum(counter.ty, |_| 1);
                let (space, range) = place(&counter.qualifiers.layout, count);
                allocations.push(Allocation {
                    name: counter.name.clone(),
                    span: counter.span,
                    space,
                    range,
                });
            }
            _ => {}
        }
    }
    allocations
}
