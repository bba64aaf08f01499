//! Decides which warnings the author hears of, and how.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::Options;
use crate::conditions::{Condition, Conditions};
use crate::diagnostic::{Lint, Problem, Severity};
use crate::link::Modules;
use crate::source::{FileId, Sources};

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
    hosts: &dyn Fn(usize) -> Condition,
    conditions: &Conditions,
) -> Vec<Problem> {
    let mut finders: HashMap<Option<Place>, Vec<usize>> = HashMap::new();
    for (set, own) in findings.iter().enumerate() {
        for finding in own {
            finders.entry(place(finding)).or_default().push(set);
        }
    }
    let mut joined = Vec::new();
    for finding in findings.iter().flatten() {
        let Some(finders) = finders.remove(&place(finding)) else {
            continue;
        };
        let others = (0..findings.len()).filter(|set| finders.binary_search(set).is_err());
        let others = conditions.any(others.map(hosts));
        let with = conditions.any(finders.into_iter().map(hosts));
        let without = conditions.without(others, with);
        joined.push(if without == Condition::NEVER {
            finding.clone()
        } else {
            let test = conditions.expression(with, without);
            finding
                .clone()
                .note(format!("this was found under `#if {test}`"))
        });
    }
    joined
}

/// Drops the warnings that are allowed, and those that point where their lint has spoken.
pub fn sift(warnings: &mut Vec<Problem>, modules: &Modules, sources: &Sources, options: &Options) {
    let allowances = || modules.iter().flat_map(|(_, module)| &module.allowances);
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
