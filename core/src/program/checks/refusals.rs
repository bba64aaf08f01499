//! Refuses what cannot be translated or precomputed, and says in which configurations.
//!
//! One such configuration fails the build. The source is valid in that configuration, so the
//! application or the driver may well choose it, and must then get the author's picture and not an
//! `#error`.

use crate::conditions::Condition;
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, Stmt};
use crate::program::passes::{Program, Refusal};
use crate::program::read::Specializations;
use crate::{precompute, retarget};

/// Refuses what the target lacks, and no pass could rewrite.
pub fn check_target(program: &mut Program) {
    let (modules, refusals) = (&*program.modules, &mut program.problems.refusals);
    for (id, module) in modules.iter() {
        let mut problems =
            retarget::check::run(module, modules.artifacts(id), program.request.platform());
        if let Some(conversion) = program.request.clip_space {
            problems.extend(retarget::clip_space::check_rows(module, conversion));
        }
        refusals.extend(problems.into_iter().map(|problem| (id, problem)));
    }
    for boundary in program.boundaries {
        for &id in &boundary.consumers {
            let problem = retarget::check::neighbours(modules, boundary.producers[0], id);
            refusals.extend(problem.map(|problem| (id, problem)));
        }
    }
}

/// Refuses the losses that the passes have noted.
pub fn check_losses(program: &mut Program) {
    let mut losses = Vec::new();
    for id in program.modules.handles() {
        let noted = program.modules.artifacts(id).losses.iter();
        losses.extend(noted.map(|loss| (id, loss.clone())));
    }
    refuse_losses(program, losses);
}

/// Refuses a translation that loses something on which the picture may depend, unless the author has
/// said that it does not.
pub fn refuse_losses(program: &mut Program, losses: Vec<Refusal>) {
    let lint = Lint::LostInTranslation.name();
    let modules = &*program.modules;
    if (program.request.options.allow.iter()).any(|name| name == lint)
        || modules
            .handles()
            .any(|id| modules.artifacts(id).accepts_losses)
    {
        return;
    }
    let help = format!("if your application is not affected, add `{lint}` to the option `allow`");
    let refusals = losses
        .into_iter()
        .map(|(id, loss)| (id, loss.help(&help).unsupported()));
    program.problems.refusals.extend(refusals);
}

/// Refuses a `gl_Position` whose precomputation turns out to be wrong or too large.
pub fn check_precomputed(program: &mut Program) {
    let refusal = |(id, module)| {
        let artifacts = program.modules.artifacts(id);
        Some((
            id,
            precompute::position::check(module, artifacts, program.settings)?,
        ))
    };
    let first = program.modules.iter().find_map(refusal);
    program.problems.refusals.extend(first);
}

/// Gives each problem once, with a note on the condition under which it arises.
pub fn explain(program: &Specializations, refusals: &[Refusal]) -> Vec<Problem> {
    let (mut problems, conditions) = (Vec::new(), &program.request.conditions);
    for (index, (module, problem)) in refusals.iter().enumerate() {
        if refusals[..index]
            .iter()
            .any(|(_, earlier)| earlier == problem)
        {
            continue;
        }
        let (mut all, mut refused) = (Condition::NEVER, Condition::NEVER);
        for one in program.of(program.modules[*module].target.stage) {
            let Some(id) = one.module() else {
                continue;
            };
            all = conditions.or(all, one.configurations);
            if refusals.contains(&(id, problem.clone())) {
                let path = path_to(&program.modules[id], problem);
                refused = conditions.or(refused, conditions.and(one.configurations, path));
            }
        }
        let accepted = conditions.without(all, refused);
        if refused == Condition::NEVER || accepted == Condition::NEVER {
            problems.push(problem.clone());
            continue;
        }
        let cause = conditions.expression(refused, accepted);
        problems.push(problem.clone().help(format!(
            "it is needed only `#if {cause}`; `defines` (`-D`) or `undefine` (`-U`) can rule that out"
        )));
    }
    problems
}

/// The `#if` condition under which the code that a problem points at is compiled.
fn path_to(module: &Module, problem: &Problem) -> Condition {
    let mut paths = Vec::new();
    for function in module.reachable_functions() {
        let start = module[function].declared_if;
        module.each_stmt_with_path(&module[function].body, start, &mut |stmt, path| {
            let span = match stmt {
                Stmt::Inst(value) => module[*value].span,
                Stmt::Loop(repeat) => repeat.span,
                Stmt::If(_) | Stmt::Switch(_) => return,
            };
            paths.extend(problem.points_at(span).then_some(path));
        });
    }
    if paths.is_empty() {
        Condition::ALWAYS
    } else {
        module.configurations.conditions.any(paths)
    }
}
