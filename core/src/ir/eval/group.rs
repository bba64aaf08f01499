//! The invocations of a work group or a patch, which see each other's writes after a barrier.
//!
//! An invocation cannot be paused. So all run up to the first barrier, and what they wrote is put
//! together. Then all start again, are handed that at the first barrier, and stop at the second.

use super::{Cells, Inconclusive, Outcome, Trace, World, run_invocation};
use crate::ir::{Global, Module};
use crate::language::{LayoutName, Stage};

/// Of a larger group, only the first invocations run.
const MAX_INVOCATIONS: u64 = 16;
const MAX_BARRIERS: usize = 16;

/// What the group wrote to its outputs or its shared variables counts as one vertex.
pub fn evaluate(module: &Module, world: &World) -> Outcome<Trace> {
    let mut world = world.clone();
    for _ in 0..=MAX_BARRIERS {
        let mut common = world.at_barriers.last().cloned().unwrap_or_default();
        let mut calls = Cells::new();
        let mut is_waiting = false;
        for invocation in 0..size(module).min(MAX_INVOCATIONS) {
            world.invocation = invocation;
            let trace = run_invocation(module, &world)?;
            is_waiting |= trace.vertices.is_empty();
            calls.extend(trace.cells(&invocation.to_string(), &|_| false));
            common.extend(trace.common);
        }
        if !is_waiting {
            calls.extend(common.buffers);
            return Ok(Trace {
                vertices: vec![common.own],
                memory: calls,
                ..Trace::default()
            });
        }
        world.at_barriers.push(common);
    }
    Err(Inconclusive::TooLong)
}

/// What all invocations can read.
#[derive(Clone, Debug, Default)]
pub struct Common {
    /// Shared variables, or the outputs of a patch.
    pub own: Cells,
    pub buffers: Cells,
}

impl Common {
    fn extend(&mut self, later: Common) {
        self.own.extend(later.own);
        self.buffers.extend(later.buffers);
    }
}

pub fn works_in_groups(module: &Module) -> bool {
    matches!(module.target.stage, Stage::TessControl | Stage::Compute)
}

fn size(module: &Module) -> u64 {
    lengths(module).iter().product()
}

/// The coordinates of an invocation in its work group.
pub fn coordinates(module: &Module, invocation: u64) -> [u64; 3] {
    let [x, y, _] = lengths(module);
    [invocation % x, invocation / x % y, invocation / x / y]
}

fn lengths(module: &Module) -> [u64; 3] {
    let length = |name: LayoutName| {
        module.globals.iter().find_map(|global| match global {
            Global::Layout(_, layout, _) => u64::try_from(layout.value(name)?).ok(),
            _ => None,
        })
    };
    let first = length(LayoutName::Vertices).or(length(LayoutName::LocalSizeX));
    [
        first,
        length(LayoutName::LocalSizeY),
        length(LayoutName::LocalSizeZ),
    ]
    .map(|length| length.unwrap_or(1))
}
