//! The errors and warnings for [specializations](super::Specialization) that do not compile, and
//! for macros in the option `open` that nothing tests.

use std::cmp::Reverse;

use super::{Specialization, Specializations};
use crate::conditions::Condition;
use crate::diagnostic::{Problem, nearest};
use crate::language::Stage;
use crate::source::Sources;
use crate::syntax::{Fit, mentions};

impl Specializations<'_> {
    /// The errors of each stage that compiles in no configuration, or in none of some version that
    /// the user listed.
    pub(super) fn errors(&self) -> Vec<Problem> {
        let mut errors = Vec::new();
        for stage in self.request.stage_list() {
            if self.first_module(stage).is_none() {
                errors.extend_from_slice(self.likeliest_errors(stage));
            } else if !self.dialects.are_guessed {
                let dialects = 0..self.dialects.versions.len();
                errors.extend(dialects.flat_map(|dialect| self.errors_in(stage, dialect)));
            }
        }
        errors
    }

    /// The errors to show for a stage. If the dialect is guessed, they are those of the dialect
    /// that got furthest, or on a tie had the fewest errors. In a linked program, a dialect that
    /// one stage was clearly not written in comes last for all stages.
    fn likeliest_errors(&self, stage: Stage) -> &[Problem] {
        let is_foreign = |dialect| {
            let mut peers = self.all.iter().filter(|peer| peer.dialect == dialect);
            self.request.is_linked() && peers.any(|peer| peer.fit == Fit::Foreign)
        };
        let rank = |one: &&Specialization| {
            let rank = (
                is_foreign(one.dialect),
                Reverse(one.fit),
                one.errors().len(),
            );
            self.dialects.are_guessed.then_some(rank)
        };
        let failed = self.of(stage).filter(|one| !one.errors().is_empty());
        failed.min_by_key(rank).map_or(&[], Specialization::errors)
    }

    fn errors_in(&self, stage: Stage, dialect: usize) -> Vec<Problem> {
        let all = Vec::from_iter(self.of(stage).filter(|one| one.dialect == dialect));
        if all.is_empty() || all.iter().any(|one| one.result.is_ok()) {
            return Vec::new();
        }
        let (version, errors) = (all[0].version, all[0].errors().iter());
        let note = format!("`version` lists `{version}`, in which no configuration compiles");
        errors.map(|error| error.clone().note(&note)).collect()
    }

    /// A specialization that does not compile becomes an `#error` in the output, and this gives a
    /// warning for it. If it fails only because we do not support something, this gives an error.
    pub(super) fn failures(&self) -> Vec<Problem> {
        let counted = Vec::from_iter(self.all.iter().filter(|one| self.counts(one)));
        let (mut problems, mut told) = (Vec::new(), Vec::new());
        for one in &counted {
            problems.extend_from_slice(&one.warnings);
            let Some(error) = failure(one) else { continue };
            if !error.is_unsupported && !told.contains(&error) && !self.is_ruled_out(one) {
                told.push(error);
                problems.push(self.warning(error, &counted));
            }
            // A driver may accept what we do not support, and an `#error` would then be wrong.
            let unsupported = one.errors().iter().filter(|error| error.is_unsupported);
            problems.extend(unsupported.cloned());
        }
        problems
    }

    /// Whether the author's own `#error`, in this or a linked stage, already excludes these
    /// configurations. They then need no warning.
    fn is_ruled_out(&self, one: &Specialization) -> bool {
        let conditions = &self.request.conditions;
        let stopped = self.all.iter().filter(|peer| {
            let mut errors = peer.errors().iter();
            (peer.stage == one.stage || self.request.is_linked())
                && errors.any(|error| error.authors_text.is_some())
        });
        let ruled_out = conditions.any(stopped.map(|peer| peer.configurations));
        conditions.implies(one.configurations, ruled_out)
    }

    /// Turns an error into a warning that says which configurations have it.
    fn warning(&self, error: &Problem, counted: &[&Specialization]) -> Problem {
        let conditions = &self.request.conditions;
        let those = |test: &dyn Fn(Option<&Problem>) -> bool| {
            let chosen = counted.iter().filter(|one| test(failure(one)));
            conditions.any(chosen.map(|one| one.configurations))
        };
        let working = conditions.without(those(&|_| true), those(&|first| first.is_some()));
        let cause = if working == Condition::NEVER {
            "in some configurations".to_owned()
        } else {
            let failing = those(&|first| first == Some(error));
            format!("under `#if {}`", conditions.expression(failing, working))
        };
        let note = format!("so the output stops with an `#error` {cause}");
        error.clone().into_warning().note(note)
    }

    /// Warns of each open macro that no stage tests. Any mention in the code counts as a test, as
    /// it may be in an arm that only another variant compiles.
    pub(super) fn untested_macros(&self, sources: &Sources) -> Vec<Problem> {
        let (mut warnings, stages) = (Vec::new(), &self.request.stages);
        for name in self.request.open.iter().map(|unknown| unknown.name()) {
            let mut tested = self.all.iter().flat_map(|one| &one.tested.open);
            let mut files = stages.iter().flat_map(|input| self.files(input));
            if tested.any(|unknown| unknown.name() == name)
                || files.any(|file| mentions(&sources.file(file).text, name))
            {
                continue;
            }
            let warning = Problem::warning(format!("no stage tests the open macro `{name}`"));
            let undefined = self.all.iter().flat_map(|one| &one.tested.never_defined);
            let help = |near| format!("did you mean `{near}`, which is tested but never defined?");
            warnings.push(match nearest(name, undefined.map(String::as_str)) {
                Some(near) => warning.help(help(near)),
                None => warning,
            });
        }
        warnings
    }
}

fn failure(one: &Specialization) -> Option<&Problem> {
    one.errors().iter().find(|problem| problem.is_error())
}
