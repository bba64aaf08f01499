//! Turns the text of one stage into a syntax tree, for one set of configurations.
//!
//! The preprocessor produces tokens, and the parser builds a [`tree`] from them, with interned
//! names. An `#if` that cannot be decided until run time is *open*, and both of its arms go into
//! the tree. Where that is not possible, parsing stops and asks for a *fork*: see [`Stop::Fork`].

mod arms;
mod comments;
mod directives;
mod expanded;
mod lexer;
mod number;
#[cfg(feature = "testing")]
mod outline;
mod parse;
mod preprocess;
mod splice;
mod symbols;
#[cfg(feature = "testing")]
pub mod testing;
mod token;
pub mod tree;
mod uniforms;
mod words;

use crate::arena::{Map, Table};
use crate::conditions::{Condition, ConfigurationSet, Unknown};
use crate::diagnostic::{Lint, Problem, step};
use crate::language::{
    Api, Directive, QualifierWord, Stage, Target, TrackedPlatform, Version, Word,
};
use crate::source::{FileId, Search, Sources, Span};
use preprocess::Text;
use token::Kind;

pub use comments::comments;
pub use directives::find_version;
pub use expanded::expand;
pub use splice::author_text;
pub use symbols::{Symbol, Symbols};
pub use uniforms::uniform_names;
pub use words::{has_word, mentions, word_positions};

/// The files and options from which one stage is read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub stage: Stage,
    /// The version to read the stage in. It overrides any `#version` in the files.
    pub version: Version,
    /// What the stage is translated to. It decides which extension macros are known at build time.
    pub target: Option<&'a TrackedPlatform>,
    /// The dialect that the stage is in from the start. One word of Vulkan's may still change it.
    pub dialect: Api,
    /// The files, which are joined in this order.
    pub files: &'a [FileId],
    /// The macros from the options. A value of `None` means that the macro is certain to be
    /// undefined.
    pub defines: &'a [(&'a str, Option<&'a str>)],
    /// Each macro of the option `defined_if`, with the condition under which it is defined.
    pub defined_if: &'a [(String, String)],
    /// The macros that the application may define at run time. The driver's macros need not be
    /// listed.
    pub open: &'a [Unknown],
    pub search: Search<'a>,
}

impl<'a> Input<'a> {
    /// An input without macros or include folders.
    pub fn plain(stage: Stage, version: Version, files: &'a [FileId]) -> Self {
        Input {
            stage,
            version,
            target: None,
            dialect: Api::OpenGl,
            files,
            defines: &[],
            defined_if: &[],
            open: &[],
            search: Search::default(),
        }
    }
}

#[derive(Debug)]
pub struct Parse {
    pub result: Result<Unit, Stop>,
    pub tested: Tested,
    pub fit: Fit,
}

/// The macros and files that preprocessing a stage depended on.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    pub open: Vec<Unknown>,
    pub reads_version: bool,
    /// Whether the text tests `GL_ES`.
    pub reads_family: bool,
    /// Macros that a condition tested and that nothing defined.
    pub never_defined: Vec<String>,
    /// Macros that the application must not define, as the stage was compiled without them.
    pub assumed_undefined: Vec<String>,
    /// The files that it included.
    pub included: Vec<FileId>,
}

/// How well a text suits the version that it was read in, from worst to best. If a source without
/// `#version` is valid in no version, this decides whose errors to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It has a precision qualifier, which the version does not allow.
    Foreign,
    NotPreprocessed,
    NotParsed,
    Parsed,
}

#[derive(Debug)]
pub enum Stop {
    /// The stage must be compiled twice: for the configurations in which this holds, and for the
    /// others.
    Fork(Condition),
    Errors(Vec<Problem>),
}

/// A parsed stage.
#[derive(Debug)]
pub struct Unit {
    pub header: Header,
    pub declarations: Vec<tree::Declaration>,
    pub symbols: Symbols,
    pub configurations: ConfigurationSet,
    /// The test of each open `#if`, by the symbol of its token.
    tests: Table<Symbol, Option<Condition>>,
    /// Ends with a token that marks the end of the text.
    tokens: Vec<token::Token>,
}

/// The information from a stage's directives that later steps need.
#[derive(Debug)]
pub struct Header {
    pub target: Target,
    pub has_version_line: bool,
    /// The `#extension` and `#pragma` lines that the output keeps.
    pub lines: Vec<Directive>,
    /// Extensions that the source enables and that shaderopt does not know.
    pub unknown_extensions: Vec<String>,
    /// The span of `#pragma STDGL invariant(all)`, if there is one.
    pub invariant_all: Option<Span>,
    stage_pragmas: Vec<expanded::StagePragma>,
    pub hints: Vec<Hint>,
    /// The lints that pragmas silence, in source order.
    pub allowed: Vec<Allowed>,
    /// Keyed by the span of an arm's last token. Inner arms come first.
    decided_arms: Map<Span, Vec<DecidedArm>>,
}

/// An arm of an open `#if` that, after a fork, every configuration of this specialization takes.
/// The preprocessor emits its contents without `#if` tokens around them.
#[derive(Clone, Copy, Debug)]
struct DecidedArm {
    test: Condition,
    /// The span of its first token.
    first: Span,
}

/// One name in a `#pragma shaderopt allow`.
#[derive(Clone, Copy, Debug)]
pub struct Allowed {
    pub lint: Lint,
    /// The code that it applies to. The preprocessor sets this to the token after the pragma, and
    /// the parser extends it to the whole statement or declaration.
    pub code: tree::At,
    pub pragma: Span,
}

/// A `#pragma shaderopt max_iterations` line.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub max_iterations: u32,
    /// The token after it.
    pub before: tree::At,
    pub span: Span,
}

impl Header {
    /// For an error about an unknown name. If the source enables an unknown extension, which might
    /// define the name, this marks the error as a limitation of shaderopt.
    pub fn blame_extensions(&self, problem: Problem) -> Problem {
        if self.unknown_extensions.is_empty() {
            return problem;
        }
        let names = self.unknown_extensions.join("` or `");
        let note = format!("it may come from `{names}`, which shaderopt does not know");
        problem.note(note).unsupported()
    }
}

impl Unit {
    fn new(text: Text, declarations: Vec<tree::Declaration>) -> Unit {
        Unit {
            header: text.header,
            declarations,
            symbols: text.symbols,
            configurations: text.configurations,
            tests: text.tests,
            tokens: text.tokens,
        }
    }

    /// The test of the first open `#if`.
    pub fn first_test(&self) -> Option<Condition> {
        self.tokens
            .iter()
            .find_map(|token| self.tests[token.symbol])
    }

    pub fn span(&self, at: tree::At, sources: &Sources) -> Span {
        let first = self.tokens[at.first as usize].span;
        if at.end <= at.first + 1 {
            return first;
        }
        sources.join(first, self.tokens[at.end as usize - 1].span)
    }

    /// The spelling of the token that `at` starts with.
    pub fn first_word(&self, at: tree::At) -> &str {
        self.tokens[at.first as usize].spelling(&self.symbols)
    }

    /// The identifiers in `at`.
    pub fn names(&self, at: tree::At) -> impl Iterator<Item = Symbol> {
        let tokens = self.tokens[at.first as usize..at.end as usize].iter();
        let names = tokens.filter(|token| token.kind == Kind::Identifier);
        names.map(|token| token.symbol)
    }

    pub fn start(&self) -> tree::At {
        tree::At::token(0)
    }

    pub fn end(&self) -> tree::At {
        tree::At::token(self.tokens.len() - 1)
    }
}

/// Preprocesses and parses one stage.
pub fn parse(sources: &mut Sources, input: &Input, configurations: &ConfigurationSet) -> Parse {
    step::enter("preprocess");
    let (text, tested) = preprocess::run(sources, input, configurations);
    step::enter("parse");
    let mut fit = Fit::NotPreprocessed;
    let result = text.and_then(|mut text| {
        let declarations = parse::run(&mut text, sources);
        fit = match declarations {
            Ok(_) => Fit::Parsed,
            Err(_) if has_foreign_precision(&text) => Fit::Foreign,
            Err(_) => Fit::NotParsed,
        };
        Ok(Unit::new(text, declarations?))
    });
    Parse {
        result,
        tested,
        fit,
    }
}

/// Whether `lowp`, `mediump` or `highp` comes before a type, in a version in which it is not a
/// keyword.
fn has_foreign_precision(text: &Text) -> bool {
    text.tokens.windows(2).any(|pair| {
        let word = Word::entry(text.symbols.text(pair[0].symbol)).map(|entry| entry.word);
        matches!(word, Some(Word::Qualifier(QualifierWord::Precision(_))))
            && pair[0].kind != Kind::Qualifier
            && pair[1].kind == Kind::BuiltinType
    })
}
