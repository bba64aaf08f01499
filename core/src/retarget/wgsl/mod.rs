//! Rewrites what WGSL lacks, in a module that is ready for Vulkan.
//!
//! Apart from [`overrides`], these passes run after all others and after the pipeline has been
//! reflected, so the application sees the same blocks and bindings as with SPIR-V. The optimizer does
//! not run again, as it would bring back what they remove.

pub mod access;
pub mod barriers;
pub mod check;
pub mod composites;
pub mod constants;
pub mod discards;
pub mod entry_point;
pub mod memory;
pub mod names;
pub mod overrides;
pub mod pointers;
pub mod samplers;
pub mod stores;
pub mod tables;
pub mod textures;
pub mod uniformity;

use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::link::{ModuleId, Modules};
use crate::source::Span;

/// `subject` is a noun with its article, or a name in backticks.
fn refusal(subject: &str, span: Span, help: &str) -> Problem {
    Problem::error(format!("{subject} cannot be translated to WGSL"))
        .at(span)
        .help(help)
}

/// Runs a pass that may refuse something on each stage.
pub fn on_each(
    modules: &mut Modules,
    pass: fn(&mut Module) -> Vec<Problem>,
) -> Vec<(ModuleId, Problem)> {
    let mut refusals = Vec::new();
    for id in modules.handles() {
        refusals.extend(
            pass(&mut modules[id])
                .into_iter()
                .map(|problem| (id, problem)),
        );
    }
    refusals
}
