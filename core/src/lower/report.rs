//! Recording errors.

use super::Lowerer;
use super::rules::{Context, Verdict};
use crate::diagnostic::Problem;
use crate::language::{Feature, Type};
use crate::source::Span;
use crate::syntax::tree::At;

/// An error that has been recorded already.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

impl Lowerer<'_> {
    /// The context of a rule whose errors point at `at`.
    pub(super) fn at(&self, at: At) -> Context<'_> {
        Context {
            unit: self.unit,
            sources: self.sources,
            target: self.target,
            types: &self.b.types,
            is_translated: self.settings.translated_for.is_some(),
            at,
        }
    }

    pub(super) fn enforce<T>(&mut self, verdict: Verdict<T>) -> Checked<T> {
        verdict.or_else(|problem| self.report(problem))
    }

    /// Records an error. In an arm of a run-time `#if` it asks for a [fork](crate::conditions)
    /// instead, so that only the configurations with that arm fail.
    pub(super) fn report<T>(&mut self, problem: Problem) -> Checked<T> {
        self.scopes.path.fork_if_conditional();
        if self.scopes.path.forked().is_some() {
            return Err(Reported);
        }
        if self.problems.len() <= crate::limits::ERRORS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
        Err(Reported)
    }

    pub(super) fn span(&self, at: At) -> Span {
        self.unit.span(at, self.sources)
    }

    pub(super) fn problem(&self, at: At, message: impl Into<String>) -> Problem {
        self.at(at).problem(message)
    }

    pub(super) fn error<T>(&mut self, at: At, message: impl Into<String>) -> Checked<T> {
        self.report(self.problem(at, message))
    }

    pub(super) fn require(&mut self, feature: Feature, at: At) -> Checked<()> {
        self.enforce(self.at(at).require(feature))
    }

    /// Checks that the version can assign, compare or return a whole array. In ES 1.00 that also
    /// covers a struct that holds an array.
    pub(super) fn require_array_values(&mut self, ty: Type, at: At) -> Checked<()> {
        match ty {
            Type::Array(_) => self.require(Feature::ArrayValues, at),
            Type::Struct(_) if self.is_es() && self.b.types.contains_array(ty) => {
                self.require(Feature::ArrayValues, at)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn show(&self, ty: Type) -> String {
        self.at(self.unit.start()).show(ty)
    }

    /// Refuses with `message` unless `holds`.
    pub(super) fn ensure(&mut self, holds: bool, at: At, message: &str) -> Checked<()> {
        if holds {
            Ok(())
        } else {
            self.error(at, message)
        }
    }
}
