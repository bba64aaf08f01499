//! The preprocessor.
//!
//! Nothing here returns an error. A problem is recorded; one that ends the run also empties the
//! input, so that every loop comes to its end by itself.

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
use crate::language::{Stage, Target};
use crate::limits;
use crate::source::{FileId, Sources, Span, Trace};
use conditional::Conditional;
use macros::{Entry, Meaning, PRECISION_HIGH};

/// With comments and inactive regions.
const USUAL_BYTES_PER_TOKEN: usize = 8;

/// A stage after preprocessing.
pub struct Text {
    pub header: Header,
    pub symbols: Symbols,
    /// The last is [`Kind::End`].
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

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    input: &'a Input<'a>,
    path: Path,
    symbols: Symbols,
    macros: SparseTable<Symbol, Entry>,

    lexer: Lexer,
    /// The files that wait for an `#include` to end, each with its open conditionals.
    includers: Vec<(Lexer, Vec<Conditional>)>,
    conditionals: Vec<Conditional>,
    included_once: Vec<FileId>,
    /// What `__FILE__` stands for.
    file_number: i64,

    /// Tokens to read before the lexer's, last first.
    pending: Vec<Token>,
    in_condition: bool,
    /// What the condition in hand cannot be expanded without.
    undecided: Option<Condition>,
    /// What the outcome settles of the macros that were looked at since the last `#if`.
    relied_on: Condition,
    /// The name of a macro with parameters has been read, and its call is not over.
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

/// What counts towards a limit.
#[derive(Default)]
struct Spent {
    bytes: usize,
    includes: usize,
    macro_tokens: usize,
    /// In the condition in hand.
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
                target: Target::new(input.stage, input.version),
                has_version_line: false,
                lines: Vec::new(),
                unknown_extensions: Vec::new(),
                invariant_all: None,
                hints: Vec::new(),
                allowed: Vec::new(),
                settled_arms: Default::default(),
            },
            tested: Tested::default(),
            found_undefined: Vec::new(),
            problems: Vec::new(),
            tests: Table::default(),
            has_stopped: false,
        }
    }

    /// Reads one of the stage's own files, and returns where it ends.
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
                Kind::Stray | Kind::Quoted | Kind::Hash | Kind::HashHash => {
                    self.refuse_stray(token)
                }
                _ => self.tokens.push(token),
            }
            if self.tokens.len() > limits::TOKENS {
                let message = format!("the shader is over the limit of {} tokens", limits::TOKENS);
                self.fail(Problem::error(message).at(token.span));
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

    /// Whether an including file goes on.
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
                Problem::error("a byte that is not UTF-8 stands outside a comment")
            }
            (_, Some(character)) if !character.is_ascii_graphic() => {
                let code = u32::from(character);
                Problem::error(format!(
                    "the character U+{code:04X} can stand only in a comment"
                ))
            }
            _ => Problem::error(format!("unexpected `{spelling}`")),
        };
        self.report(problem.at(token.span));
    }

    /// In an open arm it forks instead, so that only the outcome with that arm fails.
    fn report(&mut self, problem: Problem) {
        self.fork_if_conditional();
        if !self.has_stopped {
            self.problems.push(problem);
        }
        if self.problems.len() >= limits::ERRORS {
            self.stop();
        }
    }

    /// Reports a problem after which the rest would only be noise.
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

    /// An ES 1.00 driver that leaves its macro undefined has no `highp` in fragment shaders.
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
            if !self.macros[symbol].was_defined {
                self.tested
                    .never_defined
                    .push(self.symbols.text(symbol).to_owned());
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
