//! The preprocessor.
//!
//! An `#if` that cannot be decided until run time is *open*. The preprocessor reads both of its
//! arms, and marks them with tokens for the parser. Where that is not possible, it requests a
//! *fork*, and the stage is read again for each result of the test.
//!
//! No function here returns an error. Problems are recorded instead. A fatal one also empties the
//! input, so that every loop ends by itself.

mod condition;
mod conditional;
mod directive;
mod expand;
mod header;
mod hint;
mod macros;
mod open;
#[cfg(test)]
mod tests;
mod widen;

pub use directive::{include_limit, include_problem};
pub use header::PREPROCESSOR_EXTENSIONS;
pub use hint::OUR_PRAGMA;

use super::lexer::Lexer;
use super::token::{Kind, Token};
use super::{Header, Input, Stop, Symbol, Symbols, Tested, arms};
use crate::arena::{SparseTable, Table};
use crate::conditions::{Condition, ConfigurationSet, Path};
use crate::diagnostic::Problem;
use crate::language::{Api, Feature, Stage, Target, TrackedPlatform};
use crate::limits;
use crate::source::{FileId, Sources, Span, Trace};
use conditional::Conditional;
use macros::{Entry, Meaning, PRECISION_HIGH, Reliance};

/// The usual number of bytes of source for each token, counting comments and skipped code.
const USUAL_BYTES_PER_TOKEN: usize = 8;

/// A stage after preprocessing.
pub struct Text {
    pub header: Header,
    pub symbols: Symbols,
    /// The last token is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub configurations: ConfigurationSet,
    pub has_open_macros: bool,
    /// What each open conditional tests.
    pub tests: Table<Symbol, Option<Condition>>,
}

pub fn run(
    sources: &mut Sources,
    input: &Input,
    configurations: &ConfigurationSet,
) -> (Result<Text, Stop>, Tested) {
    let mut preprocessor = Preprocessor::new(sources, input, configurations);
    preprocessor.predefine();
    let mut end = Span::NONE;
    for &file in input.files {
        end = preprocessor.read(file);
    }
    preprocessor
        .tokens
        .push(Token::new(Kind::End, Symbol::NONE, end));
    preprocessor.finish(configurations)
}

fn over_limit(subject: &str, limit: usize, unit: &str) -> Problem {
    Problem::error(format!("{subject} is over the limit of {limit} {unit}"))
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    input: &'a Input<'a>,
    path: Path,
    symbols: Symbols,
    macros: SparseTable<Symbol, Entry>,

    lexer: Lexer,
    /// The files that have included the current one, each with its unfinished `#if`s.
    includers: Vec<(Lexer, Vec<Conditional>)>,
    conditionals: Vec<Conditional>,
    included_once: Vec<FileId>,
    /// The value of `__FILE__`.
    file_number: i64,

    /// A stack of tokens to read before the lexer's. The next token is the last element.
    pending: Vec<Token>,
    in_condition: bool,
    /// A test that must be decided before the macros in the current `#if` can be expanded.
    undecided: Option<Condition>,
    /// What earlier forks have decided about the macros that were looked up since the last `#if`.
    relied_on: Condition,
    /// Whether the arguments of a function-like macro are being read.
    in_call: bool,
    argument_depth: usize,
    spent: Spent,

    tokens: Vec<Token>,
    header: Header,
    tested: Tested,
    found_undefined: Vec<Symbol>,
    problems: Vec<Problem>,
    tests: Table<Symbol, Option<Condition>>,
    has_stopped: bool,
}

/// The counts that have a limit.
#[derive(Default)]
struct Spent {
    bytes: usize,
    includes: usize,
    macro_tokens: usize,
    /// The cases of open macros that were tried for the current `#if`.
    cases: usize,
}

impl<'a> Preprocessor<'a> {
    fn new(sources: &'a mut Sources, input: &'a Input, configurations: &ConfigurationSet) -> Self {
        Preprocessor {
            sources,
            input,
            path: Path::new(configurations),
            symbols: Symbols::new(),
            macros: SparseTable::default(),
            lexer: Lexer::new("".into(), Span::NONE.file, Trace::DIRECT),
            includers: Vec::new(),
            conditionals: Vec::new(),
            included_once: Vec::new(),
            file_number: 0,
            pending: Vec::new(),
            in_condition: false,
            undecided: None,
            relied_on: Condition::ALWAYS,
            in_call: false,
            argument_depth: 0,
            spent: Spent::default(),
            tokens: Vec::new(),
            header: Header {
                target: Target {
                    api: input.dialect,
                    runs_on: input.target.map_or(Api::OpenGl, TrackedPlatform::api),
                    ..Target::new(input.stage, input.version)
                },
                has_version_line: false,
                lines: Vec::new(),
                unknown_extensions: Vec::new(),
                invariant_all: None,
                stage_pragmas: Vec::new(),
                hints: Vec::new(),
                allowed: Vec::new(),
                decided_arms: Default::default(),
            },
            tested: Tested::default(),
            found_undefined: Vec::new(),
            problems: Vec::new(),
            tests: Table::default(),
            has_stopped: false,
        }
    }

    /// Reads one of the files that were given for the stage, and returns the span of its end.
    fn read(&mut self, file: FileId) -> Span {
        if self.has_stopped || self.included_once.contains(&file) {
            return Span::NONE;
        }
        self.lexer = self.lexer_of(file, Trace::DIRECT);
        self.read_to_end()
    }

    fn read_to_end(&mut self) -> Span {
        loop {
            let token = self.next_expanded();
            match token.kind {
                Kind::End => return token.span,
                Kind::Quoted if self.header.target.accepts(Feature::Strings) => {
                    self.tokens.push(token)
                }
                Kind::Stray | Kind::Quoted | Kind::Hash | Kind::HashHash => {
                    self.refuse_stray(token)
                }
                _ => self.tokens.push(token),
            }
            if self.tokens.len() > limits::TOKENS {
                self.fail(over_limit("the shader", limits::TOKENS, "tokens").at(token.span));
            }
        }
    }

    fn lexer_of(&mut self, file: FileId, trace: Trace) -> Lexer {
        let text = self.sources.file(file).text.clone();
        self.spent.bytes += text.len();
        self.tokens.reserve(text.len() / USUAL_BYTES_PER_TOKEN);
        Lexer::new(text, file, trace)
    }

    /// The next token that is not part of a directive, with its macros unexpanded.
    fn next_raw(&mut self) -> Token {
        loop {
            if !self.pending.is_empty() {
                match self.next_pending() {
                    Some(token) => return token,
                    None => continue,
                }
            }
            let token = self.lexer.next(&mut self.symbols);
            match token.kind {
                Kind::Directive => self.directive(token),
                Kind::UnclosedComment => self.refuse_stray(token),
                Kind::End if self.leave_file() => {}
                _ => return token,
            }
        }
    }

    /// Ends the current file. Returns whether there is an including file to go back to.
    fn leave_file(&mut self) -> bool {
        if let Some(conditional) = self.conditionals.pop() {
            self.fail(Problem::error("this conditional has no `#endif`").at(conditional.span));
        }
        let Some(includer) = self.includers.pop() else {
            return false;
        };
        (self.lexer, self.conditionals) = includer;
        true
    }

    fn refuse_stray(&mut self, token: Token) {
        let spelling = token.spelling(&self.symbols);
        let problem = match (token.kind, spelling.chars().next()) {
            (Kind::UnclosedComment, _) => Problem::error("this comment is never closed"),
            (Kind::Quoted, _) => Problem::error("GLSL has no strings"),
            (Kind::Hash, _) => {
                Problem::error("unexpected `#`").note("a directive must start its line")
            }
            (_, Some(char::REPLACEMENT_CHARACTER)) => {
                Problem::error("a byte that is not UTF-8 appears outside a comment")
            }
            (_, Some(character)) if !character.is_ascii_graphic() => {
                let code = u32::from(character);
                Problem::error(format!(
                    "the character U+{code:04X} is allowed only in a comment"
                ))
            }
            _ => Problem::error(format!("unexpected `{spelling}`")),
        };
        self.report(problem.at(token.span));
    }

    /// Reports an error. Inside an open arm it forks instead, so that only the configurations that
    /// take the arm fail.
    fn report(&mut self, problem: Problem) {
        self.fork_if_conditional();
        if !self.has_stopped {
            self.problems.push(problem);
        }
        if self.problems.len() >= limits::ERRORS {
            self.stop();
        }
    }

    /// Reports an error, and stops.
    fn fail(&mut self, problem: Problem) {
        self.report(problem);
        self.stop();
    }

    fn stop(&mut self) {
        self.has_stopped = true;
        self.lexer.stop();
        self.lexer.in_directive = false;
        self.includers.clear();
        self.conditionals.clear();
        self.pending.clear();
    }

    /// In ES 1.00, a driver that does not define `GL_FRAGMENT_PRECISION_HIGH` has no `highp` in
    /// fragment shaders.
    fn check_highp(&mut self) {
        let symbol = self.symbols.intern(PRECISION_HIGH);
        let is_open = matches!(self.macros[symbol].meaning, Meaning::Varies(_));
        if !is_open
            || self.input.stage != Stage::Fragment
            || !matches!(self.meaning(symbol), Ok(Meaning::Undefined))
        {
            return;
        }
        let highp = self.symbols.intern("highp");
        let Some(index) = self.tokens.iter().position(|token| token.symbol == highp) else {
            return;
        };
        let blamed = arms::to_blame(&self.tokens, index);
        if let Some(test) = blamed.and_then(|token| self.tests[token.symbol]) {
            return self.fork(test);
        }
        let message =
            format!("a fragment shader has no `highp` where `{PRECISION_HIGH}` is not defined");
        self.report(Problem::error(message).at(self.tokens[index].span));
    }

    fn finish(mut self, configurations: &ConfigurationSet) -> (Result<Text, Stop>, Tested) {
        self.widen_conditionals();
        self.check_highp();
        for &symbol in &self.found_undefined {
            let (entry, name) = (&self.macros[symbol], self.symbols.text(symbol));
            if !entry.was_defined {
                self.tested.never_defined.push(name.to_owned());
            }
            if entry.reliance == Reliance::Undefined {
                self.tested.assumed_undefined.push(name.to_owned());
            }
        }
        let result = match self.path.forked() {
            _ if !self.problems.is_empty() => Err(Stop::Errors(self.problems)),
            Some(test) => Err(Stop::Fork(test)),
            None => Ok(Text {
                header: self.header,
                symbols: self.symbols,
                tokens: self.tokens,
                configurations: configurations.clone(),
                has_open_macros: !self.tested.open.is_empty(),
                tests: self.tests,
            }),
        };
        (result, self.tested)
    }
}
