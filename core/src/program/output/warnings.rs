//! Decides which warnings the author hears of, and how.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::Options;
use crate::conditions::{Condition, Conditions};
use crate::diagnostic::{Lint, Problem, Severity};
use crate::program::read::specializations::Specializations;
use crate::source::{FileId, Sources};

/// What may be spent on saying which hosts have a finding.
const MOST_STEPS: usize = 1 << 14;

/// The condition of the set of hosts at a position.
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

/// One list from the findings for several sets of hosts. A finding that some sets lack says which
/// have it.
pub fn joined(
    findings: &[Vec<Problem>],
    configurations: Configurations,
    conditions: &Conditions,
) -> Vec<Problem> {
    let mut finders: HashMap<Option<Place>, Vec<bool>> = HashMap::new();
    for (set, own) in findings.iter().enumerate() {
        for finding in own {
            let sets = finders.entry(place(finding)).or_default();
            sets.resize(findings.len(), false);
            sets[set] = true;
        }
    }
    let scratch = LazyCell::new(|| conditions.scratch(MOST_STEPS));
    let mut joined = Vec::new();
    for finding in findings.iter().flatten() {
        let Some(sets) = finders.remove(&place(finding)) else {
            continue;
        };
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

/// An expression that tells the chosen sets of hosts from the others.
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

/// Drops the warnings that are allowed, and those that point where their lint has spoken.
pub fn sift(
    warnings: &mut Vec<Problem>,
    specializations: &Specializations,
    sources: &Sources,
    options: &Options,
) {
    let allowances = || {
        specializations
            .all
            .iter()
            .flat_map(|specialization| &specialization.allowances)
    };
    let mut told = HashSet::new();
    warnings.retain_mut(|warning| {
        let Some(lint) = warning.lint else {
            return true;
        };
        let is_told = !options.allow.iter().any(|name| name == lint.name())
            && !allowances().any(|own| own.covers(warning, sources))
            && !places(warning).any(|own| told.contains(&Some(own)))
            && told.insert(place(warning));
        if is_told {
            let note = format!(
                "`#pragma shaderopt allow({})` or the option `allow` silences this",
                lint.name()
            );
            *warning = warning.clone().note(note);
        }
        is_told
    });
}

/// The errors that `deny_warnings` makes of some warnings.
pub fn denied(mut warnings: Vec<Problem>) -> Vec<Problem> {
    for warning in &mut warnings {
        warning.severity = Severity::Error;
        *warning = warning
            .clone()
            .note("`deny_warnings` (`--deny-warnings`) makes this an error");
    }
    warnings
}
