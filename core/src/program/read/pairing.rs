//! Finds which [specializations](super::Specialization) of different stages can meet at run time,
//! and checks each such pair.
//!
//! Two specializations meet if they have a configuration in common. A driver's macros may differ
//! between stages, so they never keep two specializations apart.

use super::{Specialization, Specializations};
use crate::diagnostic::Problem;
use crate::language::Stage;
use crate::limits;
use crate::link::{self, Boundary, ModuleId};
use crate::program::request::NO_LINK;

impl Specializations<'_> {
    pub(super) fn can_meet(&self, a: &Specialization, b: &Specialization) -> bool {
        (self.request.conditions).meet(a.configurations, b.configurations)
    }

    /// The compiled specializations of two stages that can meet: their positions and their modules.
    fn meetings(&self, first: Stage, second: Stage) -> Vec<((usize, usize), ModuleId, ModuleId)> {
        let compiled = |stage| {
            let all = self.all.iter().enumerate();
            all.filter_map(move |(at, one)| {
                Some((at, one.module().filter(|_| one.stage == stage)?))
            })
        };
        let mut found = Vec::new();
        for (i, a) in compiled(first) {
            let partners =
                compiled(second).filter(|&(j, _)| self.can_meet(&self.all[i], &self.all[j]));
            found.extend(partners.map(|(j, b)| ((i, j), a, b)));
        }
        found
    }

    /// A boundary for every two modules that can meet, whether or not their stages are neighbours.
    /// Only translation asks for them.
    pub(super) fn all_meetings(&self) -> Vec<Boundary> {
        let mut found = Vec::new();
        if self.request.target.is_some() {
            for (first, second, _) in self.request.stage_pairs() {
                found.extend(
                    self.meetings(first, second)
                        .iter()
                        .map(|&(_, a, b)| Boundary {
                            producers: vec![a],
                            consumers: vec![b],
                        }),
                );
            }
        }
        found
    }

    /// An error if two stages have more pairs to check than the limit allows.
    pub(super) fn check_pair_count(&self) -> Result<(), Vec<Problem>> {
        let limit = limits::MEETINGS;
        for (first, second, _) in self.request.stage_pairs() {
            if self.request.is_linked() && self.meetings(first, second).len() > limit {
                let message = format!(
                    "the {first} and {second} stages are over the limit of {limit} pairs of specializations"
                );
                return Err(vec![Problem::error(message).help(NO_LINK)]);
            }
        }
        Ok(())
    }

    pub(super) fn unify_sizes(&mut self) {
        for (first, second, are_neighbours) in self.request.stage_pairs() {
            for (_, a, b) in self.meetings(first, second) {
                link::unify_sizes(&mut self.modules, a, b, are_neighbours);
            }
        }
    }

    /// Checks the varyings of neighbouring stages. A specialization that fits no partner fails.
    pub(super) fn pair_up(&mut self) {
        let stages = Vec::from_iter(self.request.stage_list());
        let mut mismatches = Vec::new();
        for neighbours in stages.windows(2) {
            for (pair, producer, consumer) in self.meetings(neighbours[0], neighbours[1]) {
                let problems = link::check_varyings(&self.modules, producer, consumer);
                if problems.iter().any(Problem::is_error) {
                    mismatches.push((pair, problems));
                } else {
                    self.all[pair.1].warnings.extend(problems);
                    self.pairs.push(pair);
                }
            }
        }
        while let Some(index) = (0..self.all.len()).find(|&at| self.lacks_partner(at, &stages)) {
            let has_it = |pair: &(usize, usize)| pair.0 == index || pair.1 == index;
            self.pairs.retain(|pair| !has_it(pair));
            let failed = mismatches.iter().filter(|(pair, _)| has_it(pair));
            let mut errors = Vec::from_iter(failed.flat_map(|(_, problems)| problems.clone()));
            let is_cause = |other: &&Specialization| {
                other.result.is_err() && self.can_meet(&self.all[index], other)
            };
            if errors.is_empty()
                && let Some(cause) = self.all.iter().find(is_cause)
            {
                errors = cause.errors().to_vec();
            }
            self.all[index].result = Err(errors);
        }
    }

    fn lacks_partner(&self, index: usize, stages: &[Stage]) -> bool {
        let (stage, pairs) = (Some(&self.all[index].stage), &self.pairs);
        let has_producer = stage == stages.first() || pairs.iter().any(|pair| pair.1 == index);
        let has_consumer = stage == stages.last() || pairs.iter().any(|pair| pair.0 == index);
        self.all[index].result.is_ok() && !(has_producer && has_consumer)
    }

    /// Checks the uniforms of every two stages. A disagreement is an error if every configuration
    /// has one. Otherwise it is a warning, since the output then links wherever the source does.
    pub(super) fn check_uniforms(&mut self) -> Vec<Problem> {
        let mut errors = Vec::new();
        for (first, second, _) in self.request.stage_pairs() {
            let check = |(_, a, b)| link::check_uniforms(&self.modules[a], &self.modules[b]);
            let found = Vec::from_iter(self.meetings(first, second).into_iter().map(check));
            if found.iter().all(|list| list.iter().any(Problem::is_error)) {
                errors.extend(found.into_iter().next().unwrap_or_default());
            } else if !self.dialects.are_guessed {
                for mut problem in found.into_iter().flatten() {
                    if problem.is_error() {
                        let note = "the program does not link in some configurations";
                        problem = problem.into_warning().note(note);
                    }
                    self.warnings.push(problem);
                }
            }
        }
        errors
    }

    /// Groups the pairs that share a specialization into boundaries, in pipeline order.
    pub fn boundaries(&self) -> Vec<Boundary> {
        let modules = |&(a, b): &(usize, usize)| self.all[a].module().zip(self.all[b].module());
        let mut rest = Vec::from_iter(self.pairs.iter().filter_map(modules));
        let mut boundaries = Vec::new();
        while let Some(&(producer, consumer)) = rest.first() {
            let (mut producers, mut consumers) = (vec![producer], vec![consumer]);
            while let Some(next) =
                (rest.iter()).position(|(a, b)| producers.contains(a) || consumers.contains(b))
            {
                let (a, b) = rest.remove(next);
                producers.extend((!producers.contains(&a)).then_some(a));
                consumers.extend((!consumers.contains(&b)).then_some(b));
            }
            boundaries.push(Boundary {
                producers,
                consumers,
            });
        }
        boundaries
    }
}
