//! All that a rule may look at, and the errors that many rules share.

use crate::diagnostic::Problem;
use crate::language::{Availability, Feature, Target, Type, Types};
use crate::source::{Sources, Span};
use crate::syntax::Unit;
use crate::syntax::tree::At;

/// The result of checking a rule. If it is a problem, the caller records it.
pub type Verdict<T = ()> = Result<T, Problem>;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub unit: &'a Unit,
    pub sources: &'a Sources,
    pub target: &'a Target,
    pub types: &'a Types,
    /// Whether a target, and not the source, decides the version of the output.
    pub is_translated: bool,
    /// Where an error points.
    pub at: At,
}

impl Context<'_> {
    pub fn at(self, at: At) -> Self {
        Context { at, ..self }
    }

    pub fn span(self) -> Span {
        self.unit.span(self.at, self.sources)
    }

    pub fn is_es(self) -> bool {
        self.target.version.is_es()
    }

    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem::error(message).at(self.span())
    }

    pub fn error<T>(self, message: impl Into<String>) -> Verdict<T> {
        Err(self.problem(message))
    }

    pub fn require(self, feature: Feature) -> Verdict {
        if self.target.accepts(feature) {
            return Ok(());
        }
        Err(self.lacking(feature.description(), feature.availability()))
    }

    /// Says which versions and extensions have `what`.
    pub fn lacking(self, what: &str, availability: &Availability) -> Problem {
        // The source's own version costs a translation nothing, so that is the better advice.
        let by_version = availability.by_version(self.target.version);
        let advice = if self.is_translated {
            &by_version
        } else {
            availability
        };
        let mut problem = self.problem(format!("{what} {}", self.target.lack(advice)));
        if advice.extensions() != availability.extensions() {
            problem = problem
                .help("raise the `#version` of the source; the output gets that of the target");
        }
        self.unit.header.blame_extensions(problem)
    }

    /// A type's name in backticks.
    pub fn show(self, ty: Type) -> String {
        match self.types.name(ty) {
            name if name.is_empty() => "a struct without a name".to_owned(),
            name => format!("`{name}`"),
        }
    }

    /// Checks that `ty` has all its array sizes (GLSL §4.1.9).
    pub fn require_sizes(self, ty: Type) -> Verdict {
        match ty {
            _ if self.types.is_unsized(ty) => self.error("this array needs a size"),
            Type::Array(_) => self.require_sizes(self.types.part(ty, 0)),
            _ => Ok(()),
        }
    }

    /// Checks that `ty` has all its array sizes but the outermost, which some arrays may leave out.
    pub fn require_inner_sizes(self, ty: Type) -> Verdict {
        self.require_sizes(self.types.element(ty).unwrap_or(ty))
    }
}
