//! Picks a few configurations that, between them, compile every arm of a program's `#if`s.
//!
//! The lints look at one configuration at a time, so they never mix arms that exclude each other.

use crate::conditions::{Condition, Conditions, Configuration};
use crate::ir::{Module, Stmt};
use crate::language::Stage;

/// At most this many configurations are picked. An arm that none of them enters is not linted.
const MOST: usize = 64;

/// For a linked program, only configurations in which every stage compiles are picked.
pub fn configurations(modules: &[&Module], is_linked: bool) -> Vec<Configuration> {
    let Some(conditions) = modules
        .first()
        .map(|module| &module.configurations.conditions)
    else {
        return Vec::new();
    };
    let allowed = if is_linked {
        working(modules, conditions)
    } else {
        Condition::ALWAYS
    };
    let mut configurations: Vec<Configuration> = Vec::new();
    for arm in modules.iter().flat_map(|module| arms(module)) {
        if !configurations
            .iter()
            .any(|configuration| configuration.is_in(arm))
        {
            configurations.extend(conditions.configuration_in(conditions.and(allowed, arm)));
        }
        if configurations.len() == MOST {
            break;
        }
    }
    configurations
}

fn working(modules: &[&Module], conditions: &Conditions) -> Condition {
    let mut working = Condition::ALWAYS;
    for &stage in Stage::ALL {
        let of_stage = modules.iter().filter(|module| module.target.stage == stage);
        let compiles = conditions.any(of_stage.map(|module| module.configurations.set));
        if compiles != Condition::NEVER {
            working = conditions.and(working, compiles);
        }
    }
    working
}

/// The condition of a whole module, and the condition of each arm of an `#if` in it.
fn arms(module: &Module) -> Vec<Condition> {
    let (conditions, all) = (&module.configurations.conditions, module.configurations.set);
    let mut arms = vec![all];
    if !module.has_open_arms {
        return arms;
    }
    for function in module.reachable_functions() {
        let start = conditions.and(all, module[function].declared_if);
        module.each_stmt_with_path(&module[function].body, start, &mut |stmt, path| {
            if let Stmt::If(branch) = stmt
                && let Some(test) = module.open_test(branch)
            {
                arms.extend([true, false].map(|holds| conditions.arm(path, test, holds)));
            }
        });
    }
    arms
}
