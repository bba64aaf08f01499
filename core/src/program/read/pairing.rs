//! Finds which specializations of different stages can meet at run time, and checks each such pair.
//!
//! Two specializations meet if they have a configuration in common. A driver's macros may differ
//! between stages, so they never keep two specializations apart.

use super::specializations::{Specialization, Specializations};
use crate::diagnostic::Problem;
use crate::language::Stage;
use crate::limits;
use crate::link::{self, Boundary, ModuleId};
use crate::program::request::Request;

/// The positions of two specializations of neighbouring stages that fit together.
pub type Pair = (usize, usize);

fn can_meet(request: &Request, a: &Specialization, b: &Specialization) -> bool {
    request.conditions.meet(a.configurations, b.configurations)
}

/// An error if two stages have more pairs to check than the limit allows.
pub fn check_count(
    request: &Request,
    specializations: &Specializations,
) -> Result<(), Vec<Problem>> {
    let limit = limits::MEETINGS;
    for (first, second, _) in request.stage_pairs() {
        if request.is_linked() && meetings(request, specializations, first, second).len() > limit {
            let message = format!(
                "the {first} and {second} stages are over the limit of {limit} pairs of outcomes"
            );
            let help = "`link = false` (`--no-link`) optimizes each stage alone";
            return Err(vec![Problem::error(message).help(help)]);
        }
    }
    Ok(())
}

/// The pairs of compiled specializations of two stages that can meet.
fn meetings(
    request: &Request,
    specializations: &Specializations,
    first: Stage,
    second: Stage,
) -> Vec<(Pair, ModuleId, ModuleId)> {
    let compiled = |stage| {
        let all = specializations.all.iter().enumerate();
        let of_stage = all.filter(move |(_, specialization)| specialization.stage == stage);
        of_stage.filter_map(|(index, specialization)| Some((index, specialization.module()?)))
    };
    let mut found = Vec::new();
    for (i, a) in compiled(first) {
        for (j, b) in compiled(second) {
            if can_meet(request, &specializations.all[i], &specializations.all[j]) {
                found.push(((i, j), a, b));
            }
        }
    }
    found
}

pub fn unify_sizes(request: &Request, specializations: &mut Specializations) {
    for (first, second, are_neighbours) in request.stage_pairs() {
        for (_, a, b) in meetings(request, specializations, first, second) {
            link::unify_sizes(&mut specializations.modules, a, b, are_neighbours);
        }
    }
}

/// Checks the varyings of neighbouring stages. A specialization that fits no partner fails.
pub fn pair_up(request: &Request, specializations: &mut Specializations) -> Vec<Pair> {
    let stages: Vec<Stage> = request.stages.iter().map(|input| input.stage).collect();
    let mut pairs = Vec::new();
    let mut mismatches = Vec::new();
    for neighbours in stages.windows(2) {
        for (pair, producer, consumer) in
            meetings(request, specializations, neighbours[0], neighbours[1])
        {
            let problems = link::check_varyings(&specializations.modules, producer, consumer);
            if problems.iter().any(Problem::is_error) {
                mismatches.push((pair, problems));
            } else {
                specializations.all[pair.1].warnings.extend(problems);
                pairs.push(pair);
            }
        }
    }
    let (first, last) = (stages[0], stages[stages.len() - 1]);
    loop {
        let is_lonely = |&index: &usize| {
            let specialization = &specializations.all[index];
            let has_producer =
                specialization.stage == first || pairs.iter().any(|pair| pair.1 == index);
            let has_consumer =
                specialization.stage == last || pairs.iter().any(|pair| pair.0 == index);
            specialization.result.is_ok() && !(has_producer && has_consumer)
        };
        let Some(index) = (0..specializations.all.len()).find(is_lonely) else {
            return pairs;
        };
        pairs.retain(|pair| pair.0 != index && pair.1 != index);
        let failed = mismatches
            .iter()
            .filter(|(pair, _)| pair.0 == index || pair.1 == index);
        let mut errors: Vec<Problem> = failed.flat_map(|(_, problems)| problems.clone()).collect();
        if errors.is_empty() {
            let mut partners = specializations
                .all
                .iter()
                .filter(|other| can_meet(request, &specializations.all[index], other));
            errors = partners
                .find_map(|other| other.result.clone().err())
                .unwrap_or_default();
        }
        specializations.all[index].result = Err(errors);
    }
}

/// Checks the uniforms of every two stages. A disagreement is an error if every configuration has
/// one. Otherwise it is a warning, since the output then links wherever the source does.
pub fn check_uniforms(
    request: &Request,
    specializations: &Specializations,
    warnings: &mut Vec<Problem>,
) -> Vec<Problem> {
    let mut errors = Vec::new();
    for (first, second, _) in request.stage_pairs() {
        let check = |(_, a, b)| {
            link::check_uniforms(&specializations.modules[a], &specializations.modules[b])
        };
        let found: Vec<Vec<Problem>> = meetings(request, specializations, first, second)
            .into_iter()
            .map(check)
            .collect();
        if found
            .iter()
            .all(|problems| problems.iter().any(Problem::is_error))
        {
            errors.extend(found.into_iter().next().unwrap_or_default());
            continue;
        }
        for mut problem in found.into_iter().flatten() {
            if problem.is_error() {
                let note = "the program does not link in one outcome of its open conditions";
                problem = problem.into_warning().note(note);
            }
            warnings.push(problem);
        }
    }
    errors
}

/// Groups the pairs that share a specialization into boundaries, in pipeline order.
pub fn boundaries(specializations: &Specializations, pairs: &[Pair]) -> Vec<Boundary> {
    let mut boundaries = Vec::new();
    let mut rest = pairs.to_vec();
    while let Some(&(producer, consumer)) = rest.first() {
        let mut producers = vec![producer];
        let mut consumers = vec![consumer];
        while let Some(next) = rest
            .iter()
            .position(|pair| producers.contains(&pair.0) || consumers.contains(&pair.1))
        {
            let pair = rest.remove(next);
            producers.extend((!producers.contains(&pair.0)).then_some(pair.0));
            consumers.extend((!consumers.contains(&pair.1)).then_some(pair.1));
        }
        let modules = |side: Vec<usize>| {
            side.iter()
                .filter_map(|&index| specializations.all[index].module())
                .collect()
        };
        boundaries.push(Boundary {
            producers: modules(producers),
            consumers: modules(consumers),
        });
    }
    boundaries
}
