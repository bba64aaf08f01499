//! The table of macros: predefined ones, those from the options, and `#define`.

use std::rc::Rc;

use super::header::PREPROCESSOR_EXTENSIONS;
use super::{Preprocessor, over_limit};
use crate::conditions::{Condition, Unknown};
use crate::diagnostic::Problem;
use crate::language::{Api, Extension, Fact, Platform, Profile, Stage, Support, Version};
use crate::limits;
use crate::source::{Span, Trace};
use crate::syntax::Symbol;
use crate::syntax::lexer::Lexer;
use crate::syntax::token::{Kind, Token};

#[derive(Clone, Default)]
pub struct Entry {
    pub meaning: Meaning,
    /// Whether the macro is being expanded.
    pub is_active: bool,
    pub was_defined: bool,
    pub was_tested: bool,
    pub reliance: Reliance,
}

/// Whether the stage relies on the application not to define a macro.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Reliance {
    /// The macro has not been tested yet.
    #[default]
    Unknown,
    /// It was undefined at its first test, so a line from the application would change the result.
    Undefined,
    /// An option, the driver or the text itself decides, or the macro is an include guard.
    None,
}

#[derive(Clone, Default)]
pub enum Meaning {
    /// The name has not been looked up yet. It may turn out to be set at run time.
    #[default]
    Unseen,
    Undefined,
    Macro(Rc<Macro>),
    /// A number that the target, the driver or the application provides.
    Given(i32),
    /// A value from the application that the options do not list. Only whether it is zero is known.
    Unlisted {
        is_zero: bool,
    },
    /// The meaning depends on the configuration.
    Varies(Cases),
    Line,
    File,
    Version,
}

/// Each possible meaning with its condition. In any configuration, exactly one condition holds.
pub type Cases = Rc<[(Condition, Meaning)]>;

impl Meaning {
    pub fn is_same_as(&self, other: &Meaning) -> bool {
        match (self, other) {
            (Meaning::Macro(a), Meaning::Macro(b)) => a.is_same_as(b),
            pair => matches!(pair, (Meaning::Undefined, Meaning::Undefined)),
        }
    }
}

pub struct Macro {
    pub name: Span,
    /// `None` for a macro without parentheses.
    pub parameters: Option<Vec<Symbol>>,
    pub body: Vec<Token>,
}

impl Macro {
    /// Whether a redefinition is identical. Unlike C, drivers ignore differences in white space.
    fn is_same_as(&self, other: &Macro) -> bool {
        let spelling = |token: &Token| (token.kind, token.symbol);
        self.parameters == other.parameters
            && self
                .body
                .iter()
                .map(spelling)
                .eq(other.body.iter().map(spelling))
    }
}

pub const PRECISION_HIGH: &str = "GL_FRAGMENT_PRECISION_HIGH";
const TARGET: &str = "SHADEROPT_TARGET";
pub const TARGET_IS_ES: &str = "SHADEROPT_TARGET_ES";

/// The value of the macro `VULKAN`, which is the version of GL_KHR_vulkan_glsl.
const VULKAN_DIALECT: i32 = 100;

/// The macro by which glslc tells a source which stage it is compiled as.
fn stage_macro(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "GL_VERTEX_SHADER",
        Stage::TessControl => "GL_TESSELLATION_CONTROL_SHADER",
        Stage::TessEvaluation => "GL_TESSELLATION_EVALUATION_SHADER",
        Stage::Geometry => "GL_GEOMETRY_SHADER",
        Stage::Task => "GL_TASK_SHADER_EXT",
        Stage::Mesh => "GL_MESH_SHADER_EXT",
        Stage::Fragment => "GL_FRAGMENT_SHADER",
        Stage::Compute => "GL_COMPUTE_SHADER",
        Stage::RayGeneration => "GL_RAY_GENERATION_SHADER_EXT",
        Stage::Intersection => "GL_INTERSECTION_SHADER_EXT",
        Stage::AnyHit => "GL_ANY_HIT_SHADER_EXT",
        Stage::ClosestHit => "GL_CLOSEST_HIT_SHADER_EXT",
        Stage::Miss => "GL_MISS_SHADER_EXT",
        Stage::Callable => "GL_CALLABLE_SHADER_EXT",
    }
}

fn flag(is_set: bool) -> Meaning {
    if is_set {
        Meaning::Given(1)
    } else {
        Meaning::Undefined
    }
}

fn number_of(version: Version) -> Meaning {
    Meaning::Given(version.macro_value().into())
}

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) {
        let version = self.input.version;
        let is_compatibility = version.profile == Profile::Compatibility;
        self.set("__LINE__", Meaning::Line);
        self.set("__FILE__", Meaning::File);
        self.set("__VERSION__", Meaning::Version);
        self.set("GL_ES", flag(version.is_es()));
        self.set("GL_compatibility_profile", flag(is_compatibility));
        if !is_compatibility {
            self.set("GL_core_profile", flag(version.has(Fact::Profiles)));
        }
        // If the source's version has no `highp`, the macro is undefined, as the code under it
        // would not compile.
        let knows_highp = version.has(Fact::HighpMacro) || version.has(Fact::OptionalHighp);
        if !knows_highp {
            self.set(PRECISION_HIGH, Meaning::Undefined);
        }
        if self.header.target.runs_on == Api::Vulkan {
            self.set("VULKAN", Meaning::Given(VULKAN_DIALECT));
            for name in PREPROCESSOR_EXTENSIONS {
                self.set(name, flag(true));
            }
        }
        if self.input.dialect == Api::Vulkan {
            self.set(stage_macro(self.input.stage), flag(true));
        }
        for &(name, value) in self.input.defines {
            self.pin(name, value);
        }
        for (name, condition) in self.input.defined_if {
            self.set(name, Meaning::Undefined);
            let text = format!("#if {condition}\n#define {name} 1\n#endif\n");
            match self.sources.add_text("<defined_if>", &text) {
                Ok(file) => _ = self.read(file),
                Err(error) => self.fail(Problem::error(error.to_string())),
            }
        }
    }

    fn set(&mut self, name: &str, meaning: Meaning) {
        let symbol = self.symbols.intern(name);
        self.set_symbol(symbol, meaning);
    }

    fn set_symbol(&mut self, symbol: Symbol, meaning: Meaning) {
        let entry = &mut self.macros[symbol];
        (entry.meaning, entry.was_defined, entry.reliance) = (meaning, true, Reliance::None);
    }

    /// Defines or undefines a macro from outside the text. `name` may have parameters.
    pub(super) fn pin(&mut self, name: &str, value: Option<&str>) {
        let bare_name = name.split('(').next().unwrap_or(name);
        self.set(bare_name, Meaning::Undefined);
        let Some(value) = value else { return };
        let text = format!("{name} {value}");
        let file = match self.sources.add_text("<define>", &text) {
            Ok(file) if !text.contains(['\n', '\r']) && !name.contains('\\') => file,
            _ => {
                return self.report(Problem::error(format!(
                    "the definition of {name:?} must be one line of text"
                )));
            }
        };
        let lexer = Lexer::new(text.into(), file, Trace::DIRECT);
        let interrupted = std::mem::replace(&mut self.lexer, lexer);
        self.lexer.in_directive = true;
        let line = self.line();
        if !self.has_stopped {
            self.lexer = interrupted;
        }
        if line[0].kind == Kind::Identifier && self.symbols.text(line[0].symbol) == bare_name {
            return self.define(&line);
        }
        self.report(Problem::error(format!(
            "`{name}` is not a valid macro name"
        )));
    }

    /// Defines a macro from the tokens after `#define`, the first of which is an identifier.
    pub(super) fn define(&mut self, line: &[Token]) {
        let (name, mut rest) = (line[0], &line[1..line.len() - 1]);
        let mut parameters = None;
        if matches!(rest, [open, ..] if open.kind == Kind::LeftParen && !open.follows_space) {
            let Some((names, length)) = self.parameters(&line[2..]) else {
                return;
            };
            (parameters, rest) = (Some(names), &rest[1 + length..]);
        }
        let mut ends = rest.first().into_iter().chain(rest.last());
        if let Some(paste) = ends.find(|token| token.kind == Kind::HashHash) {
            return self.report(Problem::error("`##` needs a token on each side").at(paste.span));
        }
        let new = Macro {
            name: name.span,
            parameters,
            body: rest.to_vec(),
        };
        if !matches!(
            self.macros[name.symbol].meaning,
            Meaning::Unseen | Meaning::Undefined
        ) {
            self.check_redefinition(name, &new);
        }
        self.assign(name.symbol, Meaning::Macro(Rc::new(new)));
        self.macros[name.symbol].was_defined = true;
        if line.len() == 2 {
            self.note_empty_definition(name.symbol);
        }
    }

    /// Notes the first test of a macro, which it may fail if `may_be_undefined`.
    pub(super) fn note_test(&mut self, symbol: Symbol, may_be_undefined: bool) {
        let (entry, name) = (&mut self.macros[symbol], self.symbols.text(symbol));
        if std::mem::replace(&mut entry.was_tested, true) || !may_be_undefined {
            return;
        }
        self.found_undefined.push(symbol);
        let is_reserved =
            name.starts_with("GL_") || name.contains("__") || name.starts_with(TARGET);
        if entry.reliance == Reliance::Unknown && !is_reserved {
            entry.reliance = Reliance::Undefined;
        }
    }

    fn check_redefinition(&mut self, name: Token, new: &Macro) {
        for (when, meaning) in self.cases(name.symbol) {
            if let Meaning::Macro(old) = meaning
                && !old.is_same_as(new)
            {
                let text = self.symbols.text(name.symbol);
                let problem =
                    Problem::error(format!("the macro `{text}` is defined again, differently"))
                        .at(name.span)
                        .label(old.name, "the first definition")
                        .help("use `#undef` first");
                self.assuming(when, true, |this| this.report(problem));
            }
        }
    }

    /// Reads the parameter names up to `)`. Returns them, and the number of tokens read.
    fn parameters(&mut self, tokens: &[Token]) -> Option<(Vec<Symbol>, usize)> {
        let mut names = Vec::new();
        if tokens[0].kind == Kind::RightParen {
            return Some((names, 1));
        }
        loop {
            let name = tokens[2 * names.len()];
            if name.kind != Kind::Identifier {
                self.expected("the name of a parameter", name);
                return None;
            }
            if names.contains(&name.symbol) {
                let message = format!(
                    "the macro has two parameters named `{}`",
                    self.symbols.text(name.symbol)
                );
                self.report(Problem::error(message).at(name.span));
            }
            if names.len() == limits::LIST_ITEMS {
                self.fail(over_limit("the macro", limits::LIST_ITEMS, "parameters").at(name.span));
                return None;
            }
            names.push(name.symbol);
            let length = 2 * names.len();
            match tokens[length - 1].kind {
                Kind::Comma => {}
                Kind::RightParen => return Some((names, length)),
                _ => {
                    self.expected("`,` or `)`", tokens[length - 1]);
                    return None;
                }
            }
        }
    }

    /// The meaning of a predefined macro that depends on the target. It is looked up only if the
    /// source mentions the macro, so that other sources are read once for all their targets.
    fn predefined_by_target(&self, name: &str) -> Option<Meaning> {
        let (source, target) = (self.input.version, self.input.target);
        match name {
            TARGET => Some(number_of(target?.ask(Platform::version))),
            TARGET_IS_ES => Some(flag(target?.ask(|it| it.version().is_es()))),
            PRECISION_HIGH => {
                let is_optional = match target {
                    Some(target) => target.ask(|it| it.version().has(Fact::OptionalHighp)),
                    None => source.has(Fact::OptionalHighp),
                };
                (!is_optional).then(|| flag(true))
            }
            _ => None,
        }
    }

    /// On the first use of an undefined name, finds out whether the application or a driver may
    /// define it. In an `#if`, any name that looks like an extension's counts as a driver's macro.
    pub(super) fn look_at(&mut self, symbol: Symbol) {
        if !matches!(self.macros[symbol].meaning, Meaning::Unseen) {
            return;
        }
        let name = self.symbols.text(symbol);
        if let Some(meaning) = self.predefined_by_target(name) {
            return self.set_symbol(symbol, meaning);
        }
        let is_of_driver = match name.as_bytes() {
            [b'G', b'L', b'_', rest @ ..] => {
                let looks_like_extension =
                    rest.contains(&b'_') && rest.iter().any(u8::is_ascii_lowercase);
                name == PRECISION_HIGH
                    || Extension::known(name).is_some()
                    || self.in_condition && looks_like_extension
            }
            _ => false,
        };
        let support = self.input.target.filter(|_| is_of_driver).map(|target| {
            let (name, source) = (name.to_owned(), self.input.version);
            target.ask(move |platform| platform.support_for(&name, source))
        });
        let unknown = match self.input.open.iter().find(|open| open.name() == name) {
            _ if is_of_driver => Some(Unknown::Driver(name.into(), self.input.stage)),
            listed => listed.cloned(),
        };
        if unknown.is_some() {
            self.macros[symbol].was_defined = true;
            self.macros[symbol].reliance = Reliance::None;
        }
        self.macros[symbol].meaning = match support {
            Some(Support::Native) => flag(true),
            Some(Support::Absent) => flag(false),
            Some(Support::Optional) | None => {
                unknown.map_or(Meaning::Undefined, |unknown| self.leave_open(unknown))
            }
        };
    }
}
