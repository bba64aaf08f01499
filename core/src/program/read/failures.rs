//! The errors and warnings for specializations that do not compile, and for open macros that
//! nothing tests.

use super::specializations::{Specialization, Specializations};
use crate::conditions::{Condition, Conditions};
use crate::diagnostic::{Problem, nearest};
use crate::program::request::Request;
use crate::program::request::dialects::Dialects;
use crate::source::Sources;
use crate::syntax::mentions;

/// The errors of each stage that compiles in no configuration, or in none of some version that the
/// user listed.
pub fn errors(
    request: &Request,
    specializations: &Specializations,
    dialects: &Dialects,
) -> Vec<Problem> {
    let mut errors = Vec::new();
    for input in &request.stages {
        let of_stage = specializations.errors_of(input.stage, request, dialects);
        errors.extend_from_slice(of_stage);
        if of_stage.is_empty() && !dialects.are_guessed {
            for dialect in 0..dialects.versions.len() {
                let all = specializations
                    .of(input.stage)
                    .filter(|other| other.dialect == dialect);
                errors.extend(of_version(&all.collect::<Vec<_>>()));
            }
        }
    }
    errors
}

fn of_version(specializations: &[&Specialization]) -> Vec<Problem> {
    let Some(first) = specializations
        .first()
        .filter(|_| specializations.iter().all(|other| other.result.is_err()))
    else {
        return Vec::new();
    };
    let note = format!(
        "`version` lists `{}`, in which no outcome compiles",
        first.version
    );
    first
        .errors()
        .iter()
        .map(|error| error.clone().note(&note))
        .collect()
}

/// A specialization that does not compile becomes an `#error` in the output, and this gives a
/// warning for it. If it fails only because we do not support something, this gives an error.
pub fn of_specializations(
    request: &Request,
    specializations: &Specializations,
    dialects: &Dialects,
) -> Vec<Problem> {
    let counts =
        |specialization: &&Specialization| specializations.counts(specialization, dialects);
    let counted: Vec<&Specialization> = specializations.all.iter().filter(counts).collect();
    let (mut problems, mut told) = (Vec::new(), Vec::new());
    for specialization in &counted {
        problems.extend_from_slice(&specialization.warnings);
        let Some(failure) = failure(specialization) else {
            continue;
        };
        let is_news = !failure.is_unsupported && !told.contains(&failure);
        if is_news && !is_ruled_out(specialization, request, specializations) {
            told.push(failure);
            problems.push(warning(failure, &counted, &request.conditions));
        }
        // A driver may accept what we do not support, and an `#error` would then be wrong.
        let unsupported = specialization
            .errors()
            .iter()
            .filter(|error| error.is_unsupported);
        problems.extend(unsupported.cloned());
    }
    problems
}

fn failure(specialization: &Specialization) -> Option<&Problem> {
    specialization
        .errors()
        .iter()
        .find(|problem| problem.is_error())
}

/// Whether the author's own `#error`, in this or a linked stage, already excludes these
/// configurations. They then need no warning.
fn is_ruled_out(
    specialization: &Specialization,
    request: &Request,
    specializations: &Specializations,
) -> bool {
    let is_peer =
        |other: &&Specialization| other.stage == specialization.stage || request.is_linked();
    let is_authors =
        |other: &&Specialization| other.errors().iter().any(|one| one.authors_text.is_some());
    let stopped = specializations
        .all
        .iter()
        .filter(is_peer)
        .filter(is_authors);
    let ruled_out = request
        .conditions
        .any(stopped.map(|other| other.configurations));
    request
        .conditions
        .implies(specialization.configurations, ruled_out)
}

/// Turns an error into a warning that says which configurations have it.
fn warning(
    error: &Problem,
    specializations: &[&Specialization],
    conditions: &Conditions,
) -> Problem {
    let configurations = |test: &dyn Fn(Option<&Problem>) -> bool| {
        let chosen = specializations.iter().filter(|other| test(failure(other)));
        conditions.any(chosen.map(|other| other.configurations))
    };
    let working = conditions.without(
        configurations(&|_| true),
        configurations(&|failure| failure.is_some()),
    );
    let cause = if working == Condition::NEVER {
        "for some hosts".to_owned()
    } else {
        let failing = configurations(&|failure| failure == Some(error));
        format!("under `#if {}`", conditions.expression(failing, working))
    };
    let note = format!("so the output stops with an `#error` {cause}");
    error.clone().into_warning().note(note)
}

/// Warns of each open macro that no stage tests. Any mention in the code counts as a test, as it
/// may be in an arm that only another variant compiles.
pub fn untested(
    sources: &Sources,
    request: &Request,
    specializations: &Specializations,
) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for name in request.open.iter().map(|unknown| unknown.name()) {
        let mut tested = specializations
            .all
            .iter()
            .flat_map(|specialization| &specialization.tested.open);
        let mut files = request
            .stages
            .iter()
            .flat_map(|input| specializations.files(input));
        if tested.any(|unknown| unknown.name() == name)
            || files.any(|file| mentions(&sources.file(file).text, name))
        {
            continue;
        }
        let warning = Problem::warning(format!("no stage tests the open macro `{name}`"));
        let undefined = specializations
            .all
            .iter()
            .flat_map(|specialization| &specialization.tested.never_defined);
        warnings.push(match nearest(name, undefined.map(String::as_str)) {
            Some(near) => warning.help(format!(
                "did you mean `{near}`, which is tested but never defined?"
            )),
            None => warning,
        });
    }
    warnings
}
