//! Picks a few hosts that between them compile all of a program's code.
//!
//! What is said of one host's text is true, whatever the other arms hold.

use crate::conditions::{Condition, Conditions, Configuration};
use crate::ir::{Module, Stmt};
use crate::language::Stage;

/// Arms that none of so many enters are left out.
const MOST: usize = 64;

/// Those for a linked program compile in all of its stages.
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
        let own = modules.iter().filter(|module| module.target.stage == stage);
        let compiles = conditions.any(own.map(|module| module.configurations.set));
        if compiles != Condition::NEVER {
            working = conditions.and(working, compiles);
        }
    }
    working
}

/// The hosts of a module, and those of each open arm in it.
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
