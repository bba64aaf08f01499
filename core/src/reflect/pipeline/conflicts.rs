//! Refuses a pipeline in which two stages use one binding for things that no one descriptor can serve.
//!
//! Linking rules that out. But with `link = false`, one stage may state a binding for a block, and
//! another for a sampler.

use super::descriptors::{of_variable, shared_type};
use crate::Descriptor;
use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::Stage;
use crate::link::outer_name;

pub fn check_descriptors(stages: &[(&Module, &Artifacts)]) -> Result<(), Problem> {
    let mut earlier: Vec<(&Module, VariableId, Descriptor)> = Vec::new();
    for &(module, artifacts) in stages {
        for id in module.interface() {
            let descriptor = of_variable(module, id, artifacts.globals == Some(id));
            let Some(next) = descriptor.filter(|it| it.active) else {
                continue;
            };
            let place = (next.set, next.binding);
            for (other, variable, first) in &earlier {
                if (first.set, first.binding) == place
                    && may_share_layout(module, other)
                    && !agree(first, &next)
                {
                    return Err(conflict(place, [(other, *variable), (module, id)]));
                }
            }
            earlier.push((module, id, next));
        }
    }
    Ok(())
}

/// Stages may declare different parts of an author's block, but `Globals` has nothing in common with another.
fn agree(first: &Descriptor, second: &Descriptor) -> bool {
    let has_globals = first.is_globals || second.is_globals;
    shared_type(first.descriptor_type, second.descriptor_type).is_some()
        && (!has_globals || first.declarations == second.declarations)
}

/// Whether these are two stages of one pipeline. A compute stage is a pipeline by itself.
pub fn may_share_layout(first: &Module, second: &Module) -> bool {
    let stages = [first.target.stage, second.target.stage];
    stages[0] != stages[1] && !stages.contains(&Stage::Compute)
}

pub fn conflict((set, binding): (u32, u32), users: [(&Module, VariableId); 2]) -> Problem {
    let mut problem = Problem::error(format!(
        "the stages disagree on what binding {binding} of set {set} holds, or on how it is accessed"
    ));
    for (module, id) in users {
        let (stage, name) = (module.target.stage, outer_name(module, id));
        problem = problem.label(
            module[id].span,
            format!("the {stage} stage has `{name}` there"),
        );
    }
    problem
        .note("a pipeline's layout has one entry for each binding")
        .help("link the stages, or give the two different bindings")
}
