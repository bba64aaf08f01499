//! Merges and filters the warnings.

use std::cell::LazyCell;
use std::ops::Range;

use crate::arena::{Map, Set};
use crate::conditions::{Condition, Conditions};
use crate::diagnostic::{Lint, Problem, Severity};
use crate::limits;
use crate::program::read::Specializations;
use crate::source::{FileId, Sources};

/// The most steps of the decision diagram to spend on saying which configurations have a finding.
const MOST_STEPS: usize = 1 << 14;

/// Gives the configuration set that has this position in a list.
type Configurations<'a> = &'a dyn Fn(usize, &Conditions) -> Condition;

/// A lint, and the text that it points at.
type Place = (Option<Lint>, FileId, Range<usize>);

fn places(warning: &Problem) -> impl Iterator<Item = Place> {
    let spans = warning.labels.iter().map(|label| label.span);
    spans.map(|span| (warning.lint, span.file, span.range()))
}

fn place(warning: &Problem) -> Option<Place> {
    places(warning).next()
}

/// Merges the findings of several configuration sets into one list. A finding that only some sets
/// have gets a note with their condition.
pub fn joined(
    findings: &[Vec<Problem>],
    configurations: Configurations,
    conditions: &Conditions,
) -> Vec<Problem> {
    let mut finders: Map<Option<Place>, Vec<bool>> = Map::default();
    for (set, list) in findings.iter().enumerate() {
        for finding in list {
            let sets = finders.get_or_default(place(finding));
            sets.resize(findings.len(), false);
            sets[set] = true;
        }
    }
    let scratch = LazyCell::new(|| conditions.scratch(MOST_STEPS));
    let mut joined = Vec::new();
    for finding in findings.iter().flatten() {
        let sets = std::mem::take(finders.get_or_default(place(finding)));
        // An earlier finding at the same place has taken them.
        if sets.is_empty() {
            continue;
        }
        let is_partial = sets.contains(&false);
        joined.push(
            match is_partial.then(|| test_for(&sets, configurations, &scratch)) {
                Some(Some(test)) => finding
                    .clone()
                    .note(format!("this was found under `#if {test}`")),
                _ => finding.clone(),
            },
        );
    }
    joined
}

/// An `#if` expression that is true for the chosen configuration sets, and false for the others.
fn test_for(
    is_chosen: &[bool],
    configurations: Configurations,
    conditions: &Conditions,
) -> Option<String> {
    let union = |wanted: bool| {
        let sets = (0..is_chosen.len()).filter(|&set| is_chosen[set] == wanted);
        conditions.any(sets.map(|set| configurations(set, conditions)))
    };
    let chosen = union(true);
    let others = conditions.without(union(false), chosen);
    if others == Condition::NEVER || conditions.are_exhausted() {
        return None;
    }
    Some(conditions.expression(chosen, others)).filter(|_| !conditions.are_exhausted())
}

/// Drops the warnings that the author has silenced, and those that repeat the same lint at the same
/// place. Of each lint it keeps only the first [`limits::WARNINGS`].
pub fn sift(warnings: &mut Vec<Problem>, program: &Specializations, sources: &Sources) {
    let allowances = || program.all.iter().flat_map(|one| &one.allowances);
    let (mut told, options) = (Set::default(), program.request.options);
    let mut counts: Map<&str, usize> = Map::default();
    warnings.retain_mut(|warning| {
        let Some(lint) = warning.lint else {
            return true;
        };
        let is_told = !options.allow.iter().any(|name| name == lint.name())
            && !allowances().any(|allowance| allowance.covers(warning, sources))
            && !places(warning).any(|place| told.contains(&Some(place)))
            && told.insert(place(warning));
        if !is_told {
            return false;
        }
        let name = lint.name();
        let count = counts.get_or_default(name);
        *count += 1;
        if *count > limits::WARNINGS {
            return false;
        }
        if *count == limits::WARNINGS {
            *warning = warning
                .clone()
                .note(format!("any further `{name}` is not reported"));
        }
        let note = format!("`#pragma shaderopt allow({name})` or the option `allow` silences this");
        *warning = warning.clone().note(note);
        true
    });
}

/// Turns warnings into errors, for `deny_warnings`.
pub fn denied(mut warnings: Vec<Problem>) -> Vec<Problem> {
    let note = "`deny_warnings` (`--deny-warnings`) makes this an error";
    for warning in &mut warnings {
        warning.severity = Severity::Error;
        *warning = warning.clone().note(note);
    }
    warnings
}
