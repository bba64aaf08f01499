//! Propagates exactness backwards across stages. If a stage computes an invariant value, such as
//! `gl_Position`, from an input, the previous stage must compute that varying exactly too.

use crate::arena::Table;
use crate::ir::{Exactness, Module, VariableId};
use crate::language::Storage;
use crate::link::interface::{Boundary, Modules, matched};
use crate::opt::exactness::mark_invariant;

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    for boundary in boundaries.iter().rev() {
        for &consumer in &boundary.consumers {
            let Some(inputs) = exactly_read(&modules[consumer]) else {
                continue;
            };
            if reads_builtin(&modules[consumer], &inputs) {
                (boundary.producers.iter()).for_each(|&id| mark_builtin_outputs(&mut modules[id]));
            }
            let mut varyings = matched(modules, boundary);
            varyings.retain(|varying| {
                varying
                    .port(consumer)
                    .is_some_and(|port| inputs[port.variable])
            });
            for &producer in &boundary.producers {
                let ports = varyings.iter().filter_map(|varying| varying.port(producer));
                let outputs: Vec<VariableId> = ports.map(|port| port.variable).collect();
                if !outputs.is_empty() {
                    mark_invariant(&mut modules[producer], &outputs);
                }
            }
        }
    }
}

fn reads_builtin(module: &Module, read: &Table<VariableId, bool>) -> bool {
    (module.variables.iter()).any(|(id, variable)| read[id] && variable.is_builtin())
}

/// Marks all built-in outputs, because built-in inputs are not paired with individual outputs.
fn mark_builtin_outputs(module: &mut Module) {
    let mut outputs: Vec<VariableId> = module.variables.handles().collect();
    outputs.retain(|&id| module[id].is_builtin() && module[id].storage == Storage::Output);
    mark_invariant(module, &outputs);
}

/// The variables that are read to compute an invariant value, if there are any.
fn exactly_read(module: &Module) -> Option<Table<VariableId, bool>> {
    let mut read: Option<Table<VariableId, bool>> = None;
    for &value in module.instructions() {
        if module[value].exactness == Exactness::Invariant
            && let Some(variable) = module.loaded(value)
        {
            read.get_or_insert_default()[variable] = true;
        }
    }
    read
}
