//! The invocations of a work group or a patch, which see each other's writes after a barrier.
//!
//! The evaluator cannot pause an invocation, so it replays them. It runs each up to the first barrier,
//! and merges what they wrote. It then runs each again from the start, gives it that merged memory at
//! the first barrier, and stops it at the second, and so on.

use super::{Cells, Evaluated, Inconclusive, Trace, World, run_invocation};
use crate::ir::{Global, Module};
use crate::language::{LayoutName, Stage};

/// In a larger group, only this many invocations run.
const MAX_INVOCATIONS: u64 = 16;
const MAX_BARRIERS: usize = 16;

/// Runs the whole group. Its writes to outputs and shared variables are returned as the only entry
/// of the trace's `vertices`.
pub fn evaluate(module: &Module, world: &World) -> Evaluated<Trace> {
    let mut world = world.clone();
    for _ in 0..=MAX_BARRIERS {
        let mut group_memory = world.at_barriers.last().cloned().unwrap_or_default();
        let mut calls = Cells::new();
        let mut is_waiting = false;
        for invocation in 0..size(module).min(MAX_INVOCATIONS) {
            world.invocation = invocation;
            let trace = run_invocation(module, &world)?;
            is_waiting |= trace.vertices.is_empty();
            calls.extend(trace.cells(&invocation.to_string(), &|_| false));
            group_memory.extend(trace.group_memory);
        }
        if !is_waiting {
            calls.extend(group_memory.buffers);
            return Ok(Trace {
                vertices: vec![group_memory.variables],
                memory: calls,
                ..Trace::default()
            });
        }
        world.at_barriers.push(group_memory);
    }
    Err(Inconclusive::TooLong)
}

/// The memory that all invocations of a group can read.
#[derive(Clone, Debug, Default)]
pub struct GroupMemory {
    /// Shared variables, or the outputs of a patch.
    pub variables: Cells,
    pub buffers: Cells,
}

impl GroupMemory {
    fn extend(&mut self, later: GroupMemory) {
        self.variables.extend(later.variables);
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
    let [x, y, z] = LayoutName::LOCAL_SIZE.map(length);
    [length(LayoutName::Vertices).or(x), y, z].map(|length| length.unwrap_or(1))
}
