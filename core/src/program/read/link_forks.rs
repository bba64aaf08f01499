//! Forks the attempts that link for some of their hosts only.
//!
//! The checks of `link` see the declarations of all open arms together. What passes there passes for
//! every host, once each varying is declared wherever it is read. What fails may fail only together,
//! so the attempt forks on the declarations that the problem points at.

use super::specializations::Specializations;
use crate::conditions::{Condition, ConfigurationSet, Path};
use crate::diagnostic::Problem;
use crate::ir::Variable;
use crate::link::{self, Boundary, ModuleId};
use crate::program::request::Request;
use crate::source::Sources;

/// The position of an attempt, and the test on which it forks.
type Fork = (usize, Condition);

pub fn resolve(
    sources: &mut Sources,
    request: &Request,
    specializations: &mut Specializations,
) -> Result<(), Vec<Problem>> {
    if !specializations
        .modules
        .iter()
        .any(|(_, module)| module.has_open_arms)
    {
        return Ok(());
    }
    let mut next = 0;
    while next < specializations.all.len() {
        let Some((index, test)) = (LinkCheck {
            request,
            specializations,
        })
        .about(next) else {
            next += 1;
            continue;
        };
        let old = specializations.all.remove(index);
        next -= usize::from(index < next);
        for input in request
            .stages
            .iter()
            .filter(|input| input.stage == old.stage)
        {
            for holds in [true, false] {
                let configurations = request.conditions.arm(old.configurations, test, holds);
                specializations.explore(
                    sources,
                    request,
                    input,
                    (old.dialect, old.version),
                    configurations,
                )?;
            }
        }
    }
    specializations.drop_unused_modules();
    Ok(())
}

struct LinkCheck<'a> {
    request: &'a Request<'a>,
    specializations: &'a Specializations,
}

impl LinkCheck<'_> {
    /// Checks an attempt alone, and with each before it.
    fn about(&self, index: usize) -> Option<Fork> {
        let module = &self.specializations.modules[self.specializations.all[index].module()?];
        let alone = module.has_open_arms.then(|| link::check_stage(module));
        self.blame(index, &alone.unwrap_or_default()).or_else(|| {
            let mut others = (0..index).filter(|_| self.request.is_linked());
            others.find_map(|other| self.between(other, index))
        })
    }

    fn between(&self, one: usize, other: usize) -> Option<Fork> {
        let (all, modules) = (&self.specializations.all, &self.specializations.modules);
        let position = |index: usize| {
            let mut stages = self.request.stages.iter();
            stages.position(|input| input.stage == all[index].stage)
        };
        let (first, second) = if position(one) < position(other) {
            (one, other)
        } else {
            (other, one)
        };
        let distance = position(second)? - position(first)?;
        let (producer, consumer) = (all[first].module()?, all[second].module()?);
        let is_open = modules[producer].has_open_arms || modules[consumer].has_open_arms;
        if distance == 0
            || !is_open
            || !self
                .request
                .conditions
                .meet(all[first].configurations, all[second].configurations)
        {
            return None;
        }
        let mut problems = link::check_uniforms(&modules[producer], &modules[consumer]);
        if distance == 1 {
            if let Some(test) = self.missing_output([first, second], producer, consumer) {
                return Some((first, test));
            }
            problems.extend(link::check_varyings(modules, producer, consumer));
        }
        self.blame(first, &problems)
            .or_else(|| self.blame(second, &problems))
    }

    /// The condition of an output that some host reads and does not declare.
    fn missing_output(
        &self,
        pair: [usize; 2],
        producer: ModuleId,
        consumer: ModuleId,
    ) -> Option<Condition> {
        let (conditions, modules) = (&self.request.conditions, &self.specializations.modules);
        let [first, second] = pair.map(|index| self.specializations.all[index].configurations);
        let boundary = Boundary {
            producers: vec![producer],
            consumers: vec![consumer],
        };
        link::matched(modules, &boundary)
            .iter()
            .find_map(|varying| {
                let declared = modules[producer][varying.port(producer)?.variable].declared_if;
                let used = modules[consumer][varying.port(consumer)?.variable].used_if;
                let readers = conditions.and(conditions.and(first, second), used);
                (!conditions.implies(readers, declared)).then_some(declared)
            })
    }

    fn blame(&self, index: usize, problems: &[Problem]) -> Option<Fork> {
        let specialization = &self.specializations.all[index];
        let conditions = self.request.conditions.clone();
        let path = Path::new(&ConfigurationSet {
            conditions,
            set: specialization.configurations,
        });
        let is_pointed_at = |variable: &&Variable| {
            let spans = [
                Some(variable.span),
                variable.first_use,
                variable.first_write,
            ];
            let mut spans = spans.into_iter().flatten();
            spans.any(|span| problems.iter().any(|problem| problem.points_at(span)))
        };
        let variables = self.specializations.modules[specialization.module()?]
            .variables
            .iter();
        let parties = variables
            .map(|(_, variable)| variable)
            .filter(is_pointed_at);
        let mut tests = parties.flat_map(|variable| [variable.declared_if, variable.used_if]);
        Some((index, tests.find(|&test| path.decide(test).is_none())?))
    }
}
