//! From the text of one stage, in one outcome, to a syntax tree.
//!
//! The preprocessor gives tokens, and the parser makes a [`tree`] of them, with interned names.

mod arms;
mod comments;
mod directives;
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

use std::collections::HashMap;
use std::path::PathBuf;

use crate::arena::Table;
use crate::conditions::{Condition, ConfigurationSet, Unknown};
use crate::diagnostic::{Lint, Problem, step};
use crate::language::{Directive, QualifierWord, Stage, Target, Version, Word};
use crate::source::{FileId, Sources, Span};
use preprocess::Text;
use token::Kind;

pub use comments::comments;
pub use directives::find_version;
pub use splice::author_text;
pub use symbols::{Symbol, Symbols};
pub use uniforms::uniform_names;
pub use words::{has_word, mentions, word_positions};

/// What one stage is made from.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub stage: Stage,
    /// Takes the place of any `#version` in the files.
    pub version: Version,
    /// The version that the stage is translated to. It decides which of the driver's macros are open.
    pub target: Option<Version>,
    /// Read one after another.
    pub files: &'a [FileId],
    /// A name without a value is pinned as not defined.
    pub defines: &'a [(&'a str, Option<&'a str>)],
    /// Macros that are defined where a condition holds.
    pub defined_if: &'a [(String, String)],
    /// The user's open macros. Those of the driver are open without being listed.
    pub open: &'a [Unknown],
    pub include_folders: &'a [PathBuf],
}

impl<'a> Input<'a> {
    /// Without macros or includes.
    pub fn plain(stage: Stage, version: Version, files: &'a [FileId]) -> Self {
        Input {
            stage,
            version,
            target: None,
            files,
            defines: &[],
            defined_if: &[],
            open: &[],
            include_folders: &[],
        }
    }
}

#[derive(Debug)]
pub struct Parse {
    pub result: Result<Unit, Stop>,
    pub tested: Tested,
    pub fit: Fit,
}

/// What the text of a stage depended on.
#[derive(Clone, Debug, Default)]
pub struct Tested {
    pub open: Vec<Unknown>,
    pub reads_version: bool,
    /// It asks whether `GL_ES` is defined.
    pub reads_family: bool,
    /// Macros that a condition tested and that nothing defined.
    pub never_defined: Vec<String>,
    /// The files that it included.
    pub included: Vec<FileId>,
}

/// How well a text suits the version that it was read as, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It has a precision qualifier, and the version has none.
    Foreign,
    NotPreprocessed,
    NotParsed,
    Parsed,
}

#[derive(Debug)]
pub enum Stop {
    /// The stage must be compiled twice: where this holds, and where it does not.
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
    tests: Table<Symbol, Option<Condition>>,
    /// Ends with a token that marks the end of the text.
    tokens: Vec<token::Token>,
}

/// What the directives of a stage leave behind.
#[derive(Debug)]
pub struct Header {
    pub target: Target,
    pub has_version_line: bool,
    /// The `#extension` and `#pragma` lines that the output keeps.
    pub lines: Vec<Directive>,
    /// Extensions that are turned on and that we do not know.
    pub unknown_extensions: Vec<String>,
    /// Where `#pragma STDGL invariant(all)` stands.
    pub invariant_all: Option<Span>,
    pub hints: Vec<Hint>,
    /// In the order of the text.
    pub allowed: Vec<Allowed>,
    /// Under the span of their last token, inner ones first.
    settled_arms: HashMap<Span, Vec<SettledArm>>,
}

/// An arm of an open conditional that all hosts of the outcome take, and that leaves no token of its own.
#[derive(Clone, Copy, Debug)]
struct SettledArm {
    test: Condition,
    /// The span of its first token.
    first: Span,
}

/// One name in a `#pragma shaderopt allow`.
#[derive(Clone, Copy, Debug)]
pub struct Allowed {
    pub lint: Lint,
    /// The token after it, until the parser has made this the whole statement or declaration.
    pub code: tree::At,
    pub pragma: Span,
}

/// A `#pragma shaderopt` line.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub kind: HintKind,
    /// The token after it.
    pub before: tree::At,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum HintKind {
    MaxIterations(u32),
}

impl Header {
    /// Marks a problem with an unknown name as ours, if an unknown extension may have defined it.
    pub fn blame_extensions(&self, problem: Problem) -> Problem {
        match self.unknown_extensions.as_slice() {
            [] => problem,
            names => {
                let names = names.join("` or `");
                problem
                    .note(format!(
                        "it may come from `{names}`, which shaderopt does not know"
                    ))
                    .unsupported()
            }
        }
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

    /// That of the first open conditional.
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
        let declarations = parse::run(&mut text, sources).inspect_err(|_| {
            fit = if has_foreign_precision(&text) {
                Fit::Foreign
            } else {
                Fit::NotParsed
            };
        })?;
        fit = Fit::Parsed;
        Ok(Unit::new(text, declarations))
    });
    Parse {
        result,
        tested,
        fit,
    }
}

/// Whether `lowp`, `mediump` or `highp` stands before a type, where it is no keyword.
fn has_foreign_precision(text: &Text) -> bool {
    text.tokens.windows(2).any(|pair| {
        let word = Word::entry(text.symbols.text(pair[0].symbol)).map(|entry| entry.word);
        matches!(word, Some(Word::Qualifier(QualifierWord::Precision(_))))
            && pair[0].kind != Kind::Qualifier
            && pair[1].kind == Kind::BuiltinType
    })
}
