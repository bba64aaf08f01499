//! Keeps an assignment to each vertex output in the text. Before GLSL 1.40, a program links only if
//! its vertex stage assigns `gl_Position` and every varying that is read, even if the assignment
//! can never run.
//!
//! If the optimizer removes all assignments to an output, the output never had a value, so we may
//! assign zero to it.

use super::Settings;
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Module, Op, VariableId};
use crate::language::{Fact, Stage, Storage};

/// Notes the outputs that are assigned, before any assignment is optimized away.
pub fn note(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    artifacts.must_assign = outputs(module);
    false
}

/// Assigns zero to each noted output that has lost all its assignments.
pub fn restore(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    let assigned = outputs(module);
    let mut lost = std::mem::take(&mut artifacts.must_assign);
    lost.retain(|variable| !assigned.contains(variable));
    if lost.is_empty() {
        return false;
    }
    module.prepend(|b| {
        for &variable in &lost {
            let place = b.first_leaf(variable);
            let zero = b.number(b.ty(place), 0.0);
            b.store(place, zero);
        }
    });
    true
}

/// The outputs that the stage assigns. The list is empty if the version does not have the rule.
fn outputs(module: &Module) -> Vec<VariableId> {
    let (version, mut outputs) = (module.target.version, Vec::new());
    if !version.has(Fact::OutputsMustBeWritten) || module.target.stage != Stage::Vertex {
        return outputs;
    }
    let mut seen: Table<VariableId, bool> = Table::default();
    for &value in module.instructions() {
        if let Op::Store(_) = module[value].op {
            let variable = module.root(module.operand(value, 0));
            let is_output = module[variable].storage == Storage::Output;
            if is_output && !std::mem::replace(&mut seen[variable], true) {
                outputs.push(variable);
            }
        }
    }
    outputs
}
