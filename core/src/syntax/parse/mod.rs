//! The parser, by recursive descent over the grammar in chapter 9 of GLSL 4.60.
//!
//! One grammar serves all versions. The keywords of the version are marked before parsing, and
//! `lower` later refuses the forms that the version lacks. An identifier is taken for a type
//! wherever nothing else would be valid, so the parser needs no symbol table. An error abandons the
//! innermost statement, member or declaration.

mod allow;
mod braces;
mod declaration;
mod depth;
mod errors;
mod expr;
mod open;
mod recover;
mod stmt;

use std::collections::VecDeque;

use super::preprocess::Text;
use super::token::{Kind, Token};
use super::tree::{At, Declaration, Ident, Literal};
use super::{Allowed, Header, Stop, Symbol, Symbols, arms};
use crate::arena::{Set, Table};
use crate::conditions::Condition;
use crate::diagnostic::Problem;
use crate::language::{Type, Word};
use crate::source::Sources;
use depth::Depth;
pub use expr::binary_operator;

pub fn run(text: &mut Text, sources: &Sources) -> Result<Vec<Declaration>, Stop> {
    let unbalanced = text.has_open_macros.then(|| arms::unbalanced(&text.tokens));
    if let Some(test) = unbalanced
        .flatten()
        .and_then(|token| text.tests[token.symbol])
    {
        return Err(Stop::Fork(test));
    }
    let words = mark_words(text);
    let mut parser = Parser {
        tokens: &text.tokens,
        symbols: &text.symbols,
        header: &text.header,
        tests: &text.tests,
        sources,
        words,
        literals: Table::default(),
        next: 0,
        depth: Depth::default(),
        problems: Vec::new(),
        refused_words: Set::default(),
        fork: None,
        has_stopped: false,
        unattached: text.header.allowed.iter().copied().collect(),
        allowed: Vec::new(),
    };
    let declarations = parser.globals();
    parser.refuse_unattached();
    if !parser.problems.is_empty() {
        return Err(Stop::Errors(parser.problems));
    }
    if let Some(test) = parser.fork {
        return Err(Stop::Fork(test));
    }
    text.header.allowed = parser.allowed;
    Ok(declarations)
}

/// Gives each identifier token that is a keyword, type or reserved word in the stage's version its
/// proper kind. Returns the word for each spelling.
fn mark_words(text: &mut Text) -> Table<Symbol, Option<Word>> {
    let mut words = Table::default();
    let mut kinds: Table<Symbol, Option<Kind>> = Table::default();
    for token in &mut text.tokens {
        if token.kind != Kind::Identifier {
            continue;
        }
        if let Some(kind) = kinds[token.symbol] {
            token.kind = kind;
            continue;
        }
        let word = Word::of(text.symbols.text(token.symbol), &text.header.target);
        token.kind = match word {
            None => Kind::Identifier,
            Some(Word::Type(_) | Word::Unsigned) => Kind::BuiltinType,
            Some(Word::Qualifier(_) | Word::Layout | Word::Subroutine) => Kind::Qualifier,
            Some(Word::Bool(_) | Word::YuvStandard(_)) => Kind::WordLiteral,
            Some(Word::Reserved) => Kind::Reserved,
            Some(_) => Kind::Keyword,
        };
        words[token.symbol] = word;
        kinds[token.symbol] = Some(token.kind);
    }
    words
}

/// Each method parses the construct that it is named after.
struct Parser<'a> {
    /// Ends with [`Kind::End`]. The parser never moves past that token.
    tokens: &'a [Token],
    symbols: &'a Symbols,
    header: &'a Header,
    tests: &'a Table<Symbol, Option<Condition>>,
    sources: &'a Sources,
    words: Table<Symbol, Option<Word>>,
    /// The cached value of each literal that has been read.
    literals: Table<Symbol, Option<Literal>>,
    next: usize,
    depth: Depth,
    problems: Vec<Problem>,
    refused_words: Set<Symbol>,
    /// The `#if` test to [fork](crate::conditions) on, if the rest cannot be parsed without knowing
    /// it.
    fork: Option<Condition>,
    has_stopped: bool,
    /// The `allow` pragmas that are not yet attached to their code, and those that are.
    unattached: VecDeque<Allowed>,
    allowed: Vec<Allowed>,
}

/// The error has been added to the parser's problems.
struct Reported;

type Parsed<T> = Result<T, Reported>;

impl Parser<'_> {
    #[inline(always)]
    fn peek(&self) -> Kind {
        self.tokens[self.next].kind
    }

    /// The kind of the token after the next. The next must not be the end.
    #[inline(always)]
    fn peek_second(&self) -> Kind {
        self.tokens[self.next + 1].kind
    }

    #[inline(always)]
    fn word(&self) -> Option<Word> {
        self.words[self.tokens[self.next].symbol]
    }

    /// Moves past the next token if it is of this kind.
    #[inline(always)]
    fn skip(&mut self, kind: Kind) -> bool {
        let is_next = self.peek() == kind;
        // Rust 1.95 miscompiles `+= is_next as usize` here: rust-lang/rust#158206.
        if is_next {
            self.next += 1;
        }
        is_next
    }

    fn skip_word(&mut self, word: Word) -> bool {
        let is_next = self.word() == Some(word);
        if is_next {
            self.next += 1;
        }
        is_next
    }

    /// `wanted` describes everything that would be valid here, for the error message.
    #[inline(always)]
    fn expect(&mut self, kind: Kind, wanted: &str) -> Parsed<()> {
        if self.skip(kind) {
            return Ok(());
        }
        self.expected(wanted)
    }

    /// The next token, whatever its kind, as a name.
    #[inline(always)]
    fn take(&mut self) -> Ident {
        self.next += 1;
        Ident {
            symbol: self.tokens[self.next - 1].symbol,
            at: self.since(self.next - 1),
        }
    }

    fn name(&mut self) -> Parsed<Ident> {
        match self.peek() {
            Kind::Identifier => Ok(self.take()),
            _ => self.expected("a name"),
        }
    }

    /// Parses an optional item, which is absent if the next token is `end`.
    fn unless<T>(&mut self, end: Kind, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.peek() == end {
            return Ok(None);
        }
        item(self).map(Some)
    }

    /// One item or more, with commas between them.
    fn separated<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        loop {
            items.push(item(self)?);
            if !self.skip(Kind::Comma) {
                return Ok(items);
            }
        }
    }

    /// One item or more, separated by commas, in parentheses.
    fn list<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.open(Kind::LeftParen, "`(`")?;
        let items = self.separated(item)?;
        self.close(Kind::RightParen, "`,` or `)`")?;
        Ok(items)
    }

    /// A list of parameters or arguments. Both `()` and `(void)` are empty lists.
    fn list_or_void<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let first = self.next;
        if self.skip(Kind::LeftParen) {
            if self.peek() == Kind::BuiltinType {
                self.skip_word(Word::Type(Type::Void));
            }
            if self.skip(Kind::RightParen) {
                return Ok(Vec::new());
            }
        }
        self.next = first;
        self.list(item)
    }

    /// The kind of the token that follows the next token and any `[...]` after it. That
    /// distinguishes `S[2] a`, `S[2](a, b)` and `a[2] = b`.
    fn peek_past_brackets(&self) -> Kind {
        let mut index = self.next + 1;
        let mut depth = 0;
        loop {
            match self.tokens[index].kind {
                Kind::LeftBracket => depth += 1,
                Kind::RightBracket if depth > 0 => depth -= 1,
                kind @ (Kind::End | Kind::Semicolon) => return kind,
                kind if depth == 0 => return kind,
                _ => {}
            }
            index += 1;
        }
    }

    /// The tokens that were read from `first` on.
    #[inline(always)]
    fn since(&self, first: usize) -> At {
        At {
            first: first as u32,
            end: self.next as u32,
        }
    }
}
