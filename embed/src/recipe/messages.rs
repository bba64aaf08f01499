//! The diagnostics of all variants of a program, each told once.

use shaderopt_core::internal::{Version, noted, replaced};
use shaderopt_core::{Diagnostic, Error, Output};

use super::Combination;

/// How many variants a message names.
const NAMED: usize = 3;

/// A diagnostic and the variants that have it.
#[derive(Debug)]
pub struct Message<'a> {
    /// What is wrong. It names each target that has it, where there are several.
    pub diagnostic: Diagnostic,
    labels: Vec<&'a str>,
}

/// The errors and warnings of `combinations`, whose results are `results`.
pub fn messages<'a>(
    combinations: &'a [Combination],
    results: &'a [Result<Output, Error>],
) -> Vec<Message<'a>> {
    let mut causes: Vec<Cause> = Vec::new();
    for (combination, result) in combinations.iter().zip(results) {
        let diagnostics = match result {
            Ok(output) => &output.warnings,
            Err(error) => &error.diagnostics,
        };
        for diagnostic in diagnostics {
            let is_same = |cause: &Cause| cause.explains(diagnostic, combination.target);
            let position = causes.iter().position(is_same).unwrap_or(causes.len());
            if position == causes.len() {
                causes.push(Cause::new(diagnostic));
            }
            causes[position].add(combination);
        }
    }
    causes.into_iter().map(Cause::into_message).collect()
}

impl Message<'_> {
    /// Such as ``variants `N=1`, `N=2`, `N=3` and 5 more``, if the program has variants.
    pub fn variants(&self) -> Option<String> {
        let named = self.labels.iter().take(NAMED);
        let named: Vec<String> = named.map(|label| format!("`{label}`")).collect();
        let named = named.join(", ");
        match self.labels.len() {
            0 => None,
            1 => Some(format!("variant {named}")),
            2..=NAMED => Some(format!("variants {named}")),
            count => Some(format!("variants {named} and {} more", count - NAMED)),
        }
    }
}

struct Cause<'a> {
    /// As the first of `targets` has it.
    diagnostic: &'a Diagnostic,
    labels: Vec<&'a str>,
    targets: Vec<Version>,
}

impl<'a> Cause<'a> {
    fn new(diagnostic: &'a Diagnostic) -> Self {
        Cause {
            diagnostic,
            labels: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// Whether `other` is this diagnostic, or says the same of its own target at the same place.
    /// A lint speaks once of a place, though its numbers may differ between variants.
    fn explains(&self, other: &Diagnostic, target: Option<Version>) -> bool {
        let own = self.diagnostic;
        let place = |d: &Diagnostic| (d.severity, d.file.clone(), d.line, d.column);
        if own.lint.is_some() && own.lint == other.lint {
            return place(own) == place(other);
        }
        let (Some(first), Some(target)) = (self.targets.first(), target) else {
            return own == other;
        };
        let reworded = own.message.replacen(&first.title(), &target.title(), 1);
        own == other || place(own) == place(other) && reworded == other.message
    }

    fn add(&mut self, combination: &'a Combination) {
        let label = combination.label.as_str();
        if !label.is_empty() && self.labels.last() != Some(&label) {
            self.labels.push(label);
        }
        let is_new = |target: &Version| !self.targets.contains(target);
        self.targets.extend(combination.target.filter(is_new));
    }

    fn into_message(self) -> Message<'a> {
        Message {
            diagnostic: naming(self.diagnostic, &self.targets),
            labels: self.labels,
        }
    }
}

/// Names all `targets` where `diagnostic` names the first of them, or else in a note.
fn naming(diagnostic: &Diagnostic, targets: &[Version]) -> Diagnostic {
    let Some(first) = targets.first() else {
        return diagnostic.clone();
    };
    let each = |word: fn(&Version) -> String, between: &str| {
        let words: Vec<String> = targets.iter().map(word).collect();
        words.join(between)
    };
    if !diagnostic.message.contains(&first.title()) {
        let plural = if targets.len() > 1 { "s" } else { "" };
        let names = each(|target| format!("`{target}`"), ", ");
        return noted(diagnostic, &format!("for the target{plural} {names}"));
    }
    let test = |target: &Version| format!("SHADEROPT_TARGET == {}", target.macro_value());
    let titles = each(|target| target.title(), " or ");
    let named = replaced(diagnostic, &first.title(), &titles);
    let tests = format!("`#if {}`", each(test, " || "));
    replaced(&named, &format!("`#if {}`", test(first)), &tests)
}
