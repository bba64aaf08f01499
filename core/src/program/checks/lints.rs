//! Runs the lints on a program.

use super::samples;
use crate::arena::Handle;
use crate::conditions::Conditions;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::{Api, Fact, Stage, Version};
use crate::link::{self, matched};
use crate::lint;
use crate::program::output::warnings;
use crate::program::passes::Program;

/// Runs the lints that need the stages as `lower` built them.
pub fn as_written(program: &mut Program) {
    let unwritten = unwritten_builtins(program);
    program.problems.warnings.extend(unwritten);
    let (modules, boundaries) = (&*program.modules, program.boundaries);
    let port = |port: &link::Port| lint::Port {
        module: port.module.index(),
        variable: port.variable,
    };
    let mut wires = Vec::new();
    for boundary in boundaries {
        let mut varyings = matched(modules, boundary);
        if program.request.api() == Api::Vulkan {
            varyings.retain(|varying| link::has_alike_ends(modules, varying));
        }
        wires.extend(varyings.iter().map(|varying| lint::Wire {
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

/// Looks for the built-in outputs that the rasterizer needs and no stage writes.
fn unwritten_builtins(program: &Program) -> Vec<Problem> {
    let (modules, mut findings) = (&*program.modules, Vec::new());
    for boundary in program.boundaries {
        let fragments = boundary.consumers.iter().map(|&id| &modules[id]);
        for fragment in fragments.filter(|module| module.target.stage == Stage::Fragment) {
            let is_es = || program.settings.ask_final_version(fragment, Version::is_es);
            let conditions = &fragment.configurations.conditions;
            for last in boundary.producers.iter().map(|&id| &modules[id]) {
                if conditions.meet(last.configurations.set, fragment.configurations.set) {
                    findings.extend(lint::unwritten_builtins(last, fragment, &is_es));
                }
            }
        }
    }
    findings
}

/// Looks for undefined results in the optimized stages.
pub fn undefined(program: &mut Program) {
    let all = program.modules.iter().map(|(_, module)| module);
    let optimized: Vec<_> = all.filter(|module| program.is_optimized(module)).collect();
    program
        .problems
        .warnings
        .extend(of_specializations(&optimized, |module| {
            lint::undefined(module, &samples::configurations(&[module], false))
        }));
}

/// Looks for what the optimized stages need beyond the guarantees of their version.
pub fn unfit(program: &mut Program) {
    let all = || program.modules.iter().map(|(_, module)| module);
    let is_es = |module: &Module| module.target.version.is_es();
    // A vertex stage without `#version` may be valid ES by chance, without being meant for ES. A
    // fragment stage is valid ES only if it states a precision, which shows the intent.
    let means_es = !program.request.options.version.is_empty()
        || all().all(is_es)
        || all().any(|module| is_es(module) && module.target.stage == Stage::Fragment);
    // In the configuration without `GL_FRAGMENT_PRECISION_HIGH`, the author has no `highp` to use.
    let is_fallback = |module: &Module| {
        lacks_highp(module) && all().any(|other| may_lack_highp(other) && !lacks_highp(other))
    };
    let meant = all().filter(|module| program.is_optimized(module) && (means_es || !is_es(module)));
    let meant: Vec<_> = meant.filter(|module| !is_fallback(module)).collect();
    program
        .problems
        .warnings
        .extend(of_specializations(&meant, lint::unfit));
}

fn of_specializations(modules: &[&Module], check: fn(&Module) -> Vec<Problem>) -> Vec<Problem> {
    let mut all = Vec::new();
    for &stage in Stage::ALL {
        let mut of_stage = modules.to_vec();
        of_stage.retain(|module| module.target.stage == stage);
        let Some(first) = of_stage.first() else {
            continue;
        };
        let findings: Vec<_> = of_stage.iter().map(|module| check(module)).collect();
        let configurations = |set: usize, _: &Conditions| of_stage[set].configurations.set;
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
