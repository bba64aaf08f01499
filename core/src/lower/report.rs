//! Recording errors, and the ones that many checks share.

use super::Lowerer;
use super::scope::Binding;
use crate::diagnostic::{Problem, nearest};
use crate::language::{
    Availability, BuiltinFunction, BuiltinVariable, Feature, Type, Word, is_vulkan_type,
};
use crate::source::Span;
use crate::syntax::tree::{At, Ident};

/// An error that has been recorded already.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

/// What a name was taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    Variable,
    Type,
    Function,
}

impl Lowerer<'_> {
    pub(super) fn span(&self, at: At) -> Span {
        self.unit.span(at, self.sources)
    }

    pub(super) fn problem(&self, at: At, message: impl Into<String>) -> Problem {
        Problem::error(message).at(self.span(at))
    }

    pub(super) fn report<T>(&mut self, problem: Problem) -> Checked<T> {
        if self.problems.len() <= crate::limits::ERRORS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
        Err(Reported)
    }

    pub(super) fn error<T>(&mut self, at: At, message: impl Into<String>) -> Checked<T> {
        self.report(self.problem(at, message))
    }

    /// Refuses with `message` unless `holds`.
    pub(super) fn ensure(&mut self, holds: bool, at: At, message: &str) -> Checked<()> {
        if holds {
            Ok(())
        } else {
            self.error(at, message)
        }
    }

    pub(super) fn require(&mut self, feature: Feature, at: At) -> Checked<()> {
        match self.target.accepts(feature) {
            true => Ok(()),
            false => self.lacking(feature.description(), feature.availability(), at),
        }
    }

    pub(super) fn lacking<T>(
        &mut self,
        what: &str,
        availability: &Availability,
        at: At,
    ) -> Checked<T> {
        let problem = self.problem(at, format!("{what} {}", self.target.lack(availability)));
        self.report(self.unit.header.blame_extensions(problem))
    }

    pub(super) fn vulkan<T>(&mut self, name: &str, at: At) -> Checked<T> {
        let problem = self.problem(at, format!("`{name}` belongs to Vulkan's dialect of GLSL"));
        self.report(problem.note("shaderopt compiles GLSL for OpenGL, OpenGL ES and WebGL"))
    }

    /// A type's name in backticks.
    pub(super) fn show(&self, ty: Type) -> String {
        match self.b.types.name(ty) {
            name if name.is_empty() => "a struct without a name".to_owned(),
            name => format!("`{name}`"),
        }
    }

    /// Reports a name that is not declared, once.
    pub(super) fn unknown<T>(&mut self, name: Ident, expected: Expected) -> Checked<T> {
        let text = self.text(name.symbol);
        self.scopes.bind_global(name, Binding::Poisoned);
        if let Some(availability) = self.available_elsewhere(text, expected) {
            return self.lacking(&format!("`{text}`"), availability, name.at);
        }
        if expected == Expected::Type && is_vulkan_type(text)
            || matches!(text, "gl_VertexIndex" | "gl_InstanceIndex")
        {
            return self.vulkan(text, name.at);
        }
        let kind = match expected {
            Expected::Variable => "variable",
            Expected::Type => "type",
            Expected::Function => "function",
        };
        let mut problem = self.problem(name.at, format!("cannot find the {kind} `{text}`"));
        if let Some(meant) = nearest(text, self.names_in_scope(expected)) {
            problem = problem.help(format!("did you mean `{meant}`?"));
        }
        self.report(self.unit.header.blame_extensions(problem))
    }

    fn available_elsewhere(
        &mut self,
        name: &str,
        expected: Expected,
    ) -> Option<&'static Availability> {
        let keyword = Word::entry(name)
            .filter(|entry| entry.word != Word::Reserved)
            .map(|entry| &entry.keyword);
        match expected {
            Expected::Variable => BuiltinVariable::elsewhere(name, self.target.stage),
            Expected::Type => keyword,
            Expected::Function => {
                let lacking = BuiltinFunction::lacking(name, self.target, &mut self.b.types);
                lacking
                    .first()
                    .and_then(|overload| overload.lacks)
                    .or(keyword)
            }
        }
    }

    fn names_in_scope(&self, expected: Expected) -> Vec<&str> {
        let fits = |binding| match binding {
            Binding::Variable(_) | Binding::Constant(_) | Binding::Member(..) => {
                expected == Expected::Variable
            }
            Binding::Type(_) => expected != Expected::Variable,
            Binding::Function => expected == Expected::Function,
            Binding::Block | Binding::Poisoned => false,
        };
        let declared = self
            .unit
            .symbols
            .all()
            .filter(|&symbol| self.scopes.get(symbol).is_some_and(fits));
        let mut names: Vec<&str> = declared.map(|symbol| self.text(symbol)).collect();
        let types = Word::all(self.target).filter(|(_, word)| matches!(word, Word::Type(_)));
        match expected {
            Expected::Variable => {
                BuiltinVariable::names(self.target).for_each(|name| names.push(name))
            }
            Expected::Type => Word::all(self.target).for_each(|(name, _)| names.push(name)),
            Expected::Function => {
                let builtins =
                    BuiltinFunction::names(self.target).chain(types.map(|(name, _)| name));
                builtins.for_each(|name| names.push(name));
            }
        }
        names
    }
}
