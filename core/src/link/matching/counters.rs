//! Where atomic counters lie in their buffers.

use std::collections::HashMap;

use super::claims::Claim;
use crate::ir::{Global, Module};
use crate::language::{Layout, LayoutName, OpaqueClass};

const COUNTER_BYTES: i64 = 4;

/// GLSL 4.4.7: a counter without an offset follows the last one of its binding, which is the
/// claim's space.
pub fn claims(module: &Module) -> Vec<Claim> {
    let mut next: HashMap<i64, i64> = HashMap::new();
    let mut place = |layout: &Layout, count: u32| {
        let binding = layout.value(LayoutName::Binding).unwrap_or(0);
        let next = next.entry(binding).or_default();
        let start = layout.value(LayoutName::Offset).unwrap_or(*next);
        *next = start + COUNTER_BYTES * i64::from(count);
        (binding, start..*next)
    };
    let mut claims = Vec::new();
    for global in &module.globals {
        match *global {
            Global::AtomicLayout(ref layout) => drop(place(layout, 0)),
            Global::Variable(id)
                if module
                    .types
                    .is_opaque(module[id].ty, OpaqueClass::AtomicCounter) =>
            {
                let counter = &module[id];
                let count = module.types.sum(counter.ty, |_| 1);
                let (space, range) = place(&counter.qualifiers.layout, count);
                claims.push(Claim {
                    name: counter.name.clone(),
                    span: counter.span,
                    space,
                    range,
                });
            }
            _ => {}
        }
    }
    claims
}
