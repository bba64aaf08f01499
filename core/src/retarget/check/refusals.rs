//! Collects the errors of one stage. Each cause is reported once, at its first place.

use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::{Availability, Fact, Feature, Type, Types, Word};
use crate::source::Span;

/// WebGL 1.0, "Maximum Nesting of Structures in GLSL Shaders". A block counts as a level.
const WEBGL_STRUCT_LEVELS: u32 = 4;

/// `subject` is a noun with its article, or a name in backticks.
pub fn refusal(module: &Module, span: Span, subject: &str) -> Problem {
    let title = module.target.version.title();
    Problem::error(format!("{subject} cannot be translated to {title}")).at(span)
}

pub struct Refusals<'m> {
    module: &'m Module,
    problems: Vec<Problem>,
    /// The types that have been checked, each with whether the target has it.
    checked_types: Vec<(Type, bool)>,
}

impl<'m> Refusals<'m> {
    pub fn new(module: &'m Module) -> Self {
        Refusals {
            module,
            problems: Vec::new(),
            checked_types: Vec::new(),
        }
    }

    pub fn into_problems(self) -> Vec<Problem> {
        self.problems
    }

    /// Adds an error, unless one has the same message.
    pub fn push(&mut self, problem: Problem) {
        if self
            .problems
            .iter()
            .all(|old| old.message != problem.message)
        {
            self.problems.push(problem);
        }
    }

    /// Adds an error even if it repeats a message, for a problem that must be fixed at each place.
    pub fn push_at_each_place(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// Refuses `subject` unless the target has it.
    pub fn require(&mut self, span: Span, subject: &str, availability: &Availability) {
        if !self.module.target.has(availability) {
            self.lacks(span, subject, availability);
        }
    }

    pub fn require_feature(&mut self, span: Span, feature: Feature) {
        self.require(span, feature.description(), feature.availability());
    }

    pub fn require_word(&mut self, span: Span, word: &str) {
        let entry = Word::entry(word).expect("a keyword");
        self.require(span, &format!("`{word}`"), &entry.keyword);
    }

    pub fn count(&self) -> usize {
        self.problems.len()
    }

    /// Adds a label to the errors that came after the first `count`, unless they point there.
    pub fn label_since(&mut self, count: usize, span: Span, text: &str) {
        for problem in &mut self.problems[count..] {
            if !span.is_none() && !problem.points_at(span) {
                *problem = problem.clone().label(span, text);
            }
        }
    }

    /// Refuses `subject`, and says which versions have it.
    pub fn lacks(&mut self, span: Span, subject: &str, availability: &Availability) {
        let target = &self.module.target;
        let version = target.version;
        let note = match availability.lowest_versions() {
            _ if availability.has_ended(version) => {
                "only earlier versions and the compatibility profile have it".to_owned()
            }
            Some(_) if version.is_es() && !availability.is_in_es() => {
                "no version of GLSL ES has it".to_owned()
            }
            Some(lowest) => format!("it first came with {lowest}"),
            None => format!("it {}", target.lack(availability)),
        };
        let problem = refusal(self.module, span, subject).note(note);
        self.push(problem.help(format!(
            "`#if SHADEROPT_TARGET == {}` lets you write this another way for that target",
            version.macro_value()
        )));
    }

    /// Adds advice to the errors that came after the first `count`.
    pub fn help_since(&mut self, count: usize, text: &str) {
        for problem in &mut self.problems[count..] {
            *problem = problem.clone().help(text);
        }
    }

    /// Refuses a type if the target lacks some part of it. Returns whether the target has the type.
    pub fn require_type(&mut self, span: Span, ty: Type) -> bool {
        if let Some(&(_, has)) = self.checked_types.iter().find(|(known, _)| *known == ty) {
            return has;
        }
        let has = self.check_type(span, ty);
        self.checked_types.push((ty, has));
        has
    }

    fn check_type(&mut self, span: Span, ty: Type) -> bool {
        let Module { types, target, .. } = self.module;
        if let (Type::Array(_), Some(element)) = (ty, types.element(ty)) {
            if matches!(element, Type::Array(_)) {
                self.require_feature(span, Feature::ArraysOfArrays);
            }
            return self.require_type(span, element);
        }
        if !types
            .fields(ty)
            .iter()
            .all(|field| self.require_type(span, field.ty))
        {
            return false;
        }
        if target.version.has(Fact::InWebGl) && nests_deeper(types, ty, WEBGL_STRUCT_LEVELS) {
            let note =
                format!("WebGL takes only {WEBGL_STRUCT_LEVELS} levels of blocks and structs");
            self.push(refusal(self.module, span, &format!("`{}`", types.name(ty))).note(note));
            return false;
        }
        // A `uvec3` is refused for the `uint` in it, so that all widths are one error.
        let scalar = ty.scalar().map(|scalar| Type::vector(scalar, 1));
        let mut parts = scalar.into_iter().chain([ty]).filter_map(Type::keyword);
        let lacking = parts.find(|(_, availability)| !target.has(availability));
        if let Some((name, availability)) = lacking {
            self.lacks(span, &format!("`{name}`"), availability);
        }
        lacking.is_none()
    }
}

fn nests_deeper(types: &Types, ty: Type, levels: u32) -> bool {
    let mut fields = types.fields(types.innermost(ty)).iter();
    fields.any(|field| levels == 0 || nests_deeper(types, field.ty, levels - 1))
}
