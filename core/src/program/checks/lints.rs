//! Shows the lints a program.

use super::samples;
use crate::arena::Handle;
use crate::conditions::Conditions;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::{Fact, Stage};
use crate::link::{self, matched};
use crate::lint;
use crate::program::output::warnings;
use crate::program::passes::Program;

/// The findings in the stages as `lower` built them.
pub fn as_written(program: &mut Program) {
    let (modules, boundaries) = (&*program.modules, program.boundaries);
    let port = |port: &link::Port| lint::Port {
        module: port.module.index(),
        variable: port.variable,
    };
    let mut wires = Vec::new();
    for boundary in boundaries {
        wires.extend(matched(modules, boundary).iter().map(|varying| lint::Wire {
            outputs: varying.outputs.iter().map(port).collect(),
            inputs: varying.inputs.iter().map(port).collect(),
        }));
    }
    let modules: Vec<&Module> = modules.iter().map(|(_, module)| module).collect();
    let configurations = samples::configurations(&modules, !boundaries.is_empty());
    let findings = |configuration| lint::as_written(&modules, &wires, configuration);
    let findings: Vec<_> = configurations.iter().map(findings).collect();
    let Some(first) = modules.first() else { return };
    let configurations =
        |set: usize, conditions: &Conditions| configurations[set].condition(conditions);
    program.problems.warnings.extend(warnings::joined(
        &findings,
        &configurations,
        &first.configurations.conditions,
    ));
}

/// The undefined results in those stages that were optimized.
pub fn undefined(program: &mut Program) {
    let all = program.modules.iter().map(|(_, module)| module);
    let optimized: Vec<_> = all.filter(|module| program.is_optimized(module)).collect();
    program
        .problems
        .warnings
        .extend(of_outcomes(&optimized, lint::undefined));
}

/// What the optimized stages need beyond what their version guarantees.
pub fn unfit(program: &mut Program) {
    let all = || program.modules.iter().map(|(_, module)| module);
    let is_es = |module: &Module| module.target.version.is_es();
    // A vertex stage without `#version` may be valid in ES by chance. A fragment stage says so.
    let means_es = !program.request.options.version.is_empty()
        || all().all(is_es)
        || all().any(|module| is_es(module) && module.target.stage == Stage::Fragment);
    // Where `GL_FRAGMENT_PRECISION_HIGH` is not defined, the author can do no better.
    let is_fallback = |module: &Module| {
        lacks_highp(module) && all().any(|other| may_lack_highp(other) && !lacks_highp(other))
    };
    let meant = all().filter(|module| program.is_optimized(module) && (means_es || !is_es(module)));
    let meant: Vec<_> = meant.filter(|module| !is_fallback(module)).collect();
    program
        .problems
        .warnings
        .extend(of_outcomes(&meant, lint::unfit));
}

fn of_outcomes(modules: &[&Module], check: fn(&Module) -> Vec<Problem>) -> Vec<Problem> {
    let mut all = Vec::new();
    for &stage in Stage::ALL {
        let mut own = modules.to_vec();
        own.retain(|module| module.target.stage == stage);
        let Some(first) = own.first() else {
            continue;
        };
        let findings: Vec<_> = own.iter().map(|module| check(module)).collect();
        let configurations = |set: usize, _: &Conditions| own[set].configurations.set;
        all.extend(warnings::joined(
            &findings,
            &configurations,
            &first.configurations.conditions,
        ));
    }
    all
}

fn may_lack_highp(module: &Module) -> bool {
    module.target.stage == Stage::Fragment && module.target.version.has(Fact::OptionalHighp)
}

fn lacks_highp(module: &Module) -> bool {
    may_lack_highp(module) && !module.has_highp_variable()
}
