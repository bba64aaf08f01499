//! Forks each [specialization](super::Specialization) that links in only some of its
//! configurations. To *fork* is to split the configurations in two, and compile each half
//! separately.
//!
//! The checks of `link` see the declarations of all open arms together. If they pass, they pass in
//! every configuration, provided that each varying is declared wherever it is read. If they fail,
//! the cause may be two declarations that no configuration has together:
//!
//! ```text
//! #ifdef FOG
//! layout(location = 0) out float fog;
//! #else
//! layout(location = 0) out vec3 tint;      both claim location 0, but never at once
//! #endif
//! ```
//!
//! So the specialization is forked on the condition of a declaration that the error points at, here
//! `FOG`, and both halves are checked again.
//!
//! The state of this search is a partition of each stage's configurations. A fork only refines the
//! partition, so the search ends. An error that is left then is one that some configuration has.

use super::Specializations;
use crate::conditions::Condition;
use crate::diagnostic::Problem;
use crate::ir::Variable;
use crate::link::{self, Boundary};
use crate::source::Sources;

/// The position of a specialization, and the test on which it forks.
type Fork = (usize, Condition);

pub fn resolve(sources: &mut Sources, program: &mut Specializations) -> Result<(), Vec<Problem>> {
    let (request, mut next) = (program.request, 0);
    if !(program.modules.iter()).any(|(_, module)| module.has_open_arms) {
        return Ok(());
    }
    while next < program.all.len() {
        let Some((index, test)) = program.needed_fork(next) else {
            next += 1;
            continue;
        };
        let old = program.all.remove(index);
        next -= usize::from(index < next);
        let input = &request.stages[request.position(old.stage)];
        for holds in [true, false] {
            let half = request.conditions.arm(old.configurations, test, holds);
            program.explore(sources, input, (old.dialect, old.version), half)?;
        }
    }
    program.drop_unused_modules();
    Ok(())
}

impl Specializations<'_> {
    /// Checks a specialization alone, and then together with each one before it.
    fn needed_fork(&self, index: usize) -> Option<Fork> {
        let module = &self.modules[self.all[index].module()?];
        let alone = module.has_open_arms.then(|| link::check_stage(module));
        self.blame(index, &alone.unwrap_or_default()).or_else(|| {
            let mut others = (0..index).filter(|_| self.request.is_linked());
            others.find_map(|other| self.fork_between(other, index))
        })
    }

    fn fork_between(&self, mut first: usize, mut second: usize) -> Option<Fork> {
        let (all, modules) = (&self.all, &self.modules);
        let position = |index: usize| self.request.position(all[index].stage);
        if position(first) > position(second) {
            (first, second) = (second, first);
        }
        let distance = position(second) - position(first);
        let (producer, consumer) = (all[first].module()?, all[second].module()?);
        let is_open = modules[producer].has_open_arms || modules[consumer].has_open_arms;
        if distance == 0 || !is_open || !self.can_meet(&all[first], &all[second]) {
            return None;
        }
        let mut problems = link::check_uniforms(&modules[producer], &modules[consumer]);
        if distance == 1 {
            if let Some(test) = self.missing_output(first, second) {
                return Some((first, test));
            }
            problems.extend(link::check_varyings(modules, producer, consumer));
        }
        let blame = |index| self.blame(index, &problems);
        blame(first).or_else(|| blame(second))
    }

    /// The condition of an output that some configuration reads but does not declare.
    fn missing_output(&self, first: usize, second: usize) -> Option<Condition> {
        let (conditions, modules) = (&self.request.conditions, &self.modules);
        let (first, second) = (&self.all[first], &self.all[second]);
        let (producer, consumer) = (first.module()?, second.module()?);
        let both = conditions.and(first.configurations, second.configurations);
        let varyings = link::matched(modules, &Boundary::between(producer, consumer));
        varyings.iter().find_map(|varying| {
            let declared = modules[producer][varying.port(producer)?.variable].declared_if;
            let used = modules[consumer][varying.port(consumer)?.variable].used_if;
            (!conditions.implies(conditions.and(both, used), declared)).then_some(declared)
        })
    }

    /// A fork on the condition of a variable that one of `problems` points at.
    fn blame(&self, index: usize, problems: &[Problem]) -> Option<Fork> {
        let (conditions, all) = (&self.request.conditions, self.all[index].configurations);
        let is_pointed_at = |it: &&Variable| {
            let mut spans = [Some(it.span), it.first_use, it.first_write]
                .into_iter()
                .flatten();
            spans.any(|span| problems.iter().any(|problem| problem.points_at(span)))
        };
        let module = &self.modules[self.all[index].module()?];
        let variables = module.variables.iter().map(|(_, variable)| variable);
        let parties = variables.filter(is_pointed_at);
        let mut tests = parties.flat_map(|variable| [variable.declared_if, variable.used_if]);
        let divides =
            |&test: &Condition| conditions.meet(all, test) && !conditions.implies(all, test);
        Some((index, tests.find(divides)?))
    }
}
