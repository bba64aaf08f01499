//! Describes the slots of a boundary for the report.

use super::plan::{Plan, Pools};
use crate::arena::Map;
use crate::ir::Mask;
use crate::language::{Interpolation, Name, Sampling};
use crate::link::Link;
use crate::link::interface::{Class, Leaf, Varying};
use crate::report::{Change, InterfaceReport, Slot};

/// The names in the output.
pub struct Named {
    pub slots: Vec<Name>,
    /// The new name of each varying that was only renamed.
    pub renamed: Map<Name, Name>,
}

pub(in crate::link) fn describe(
    link: &Link,
    varyings: &[Varying],
    plan: &Plan,
    names: &Named,
) -> InterfaceReport {
    let mut layout = Vec::new();
    for (slot, name) in plan.slots.iter().zip(&names.slots) {
        let label = |position: usize| {
            let component = slot.components.get(position)?;
            Some(component.leaf(varyings).name_of(Mask::lane(component.lane)))
        };
        layout.push(Slot {
            name: name.to_string(),
            qualifiers: qualifiers(&slot.class),
            components: std::array::from_fn(label),
            held: None,
        });
    }
    let mut opaque_slots = 0;
    for varying in plan.unpacked(varyings) {
        let held = varying.pack_blocker.map(|blocker| blocker.to_string());
        if varying.leaves.is_empty() {
            opaque_slots += varying.slots();
            let (name, qualifiers) = (varying.name.to_string(), String::new());
            layout.push(Slot {
                name,
                qualifiers,
                components: Default::default(),
                held: held.clone(),
            });
        }
        for leaf in &varying.leaves {
            let name = match names.renamed.get(&varying.name) {
                Some(new) => leaf.name.replacen(varying.name.as_str(), new, 1),
                None => leaf.name.clone(),
            };
            layout.push(unpacked(leaf, name, held.clone()));
        }
    }
    let live = varyings.iter().flat_map(|varying| &varying.leaves);
    InterfaceReport {
        producer: link.producer,
        consumer: link.consumer,
        slots: Change {
            before: link.slots_before,
            after: plan.slot_count(varyings),
        },
        fewest_slots: Pools::new(link.rules, live).fewest_slots() + opaque_slots,
        layout,
    }
}

fn unpacked(leaf: &Leaf, name: String, held: Option<String>) -> Slot {
    let label = |lane| leaf.live.has(lane).then(|| leaf.name_of(Mask::lane(lane)));
    Slot {
        name,
        qualifiers: qualifiers(&leaf.class),
        components: [0, 1, 2, 3].map(label),
        held,
    }
}

fn qualifiers(class: &Class) -> String {
    let traits = class.consumer();
    let is_invariant = class.0.iter().any(|traits| traits.invariant);
    let words = [
        is_invariant.then_some("invariant"),
        traits.interpolation.map(Interpolation::keyword),
        traits.sampling.map(Sampling::keyword),
        traits.precision.keyword(),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
