//! A shortcut for global declarations that are written in everyday GLSL.
//!
//! An LALR parser reduces each operand once for every level of precedence, which costs several
//! times as much as recursive descent. So each declaration is first tried here. The shortcut never
//! reports an error: at anything rare or wrong it gives the declaration up, and glsl-lang reads
//! that in full. Either way the tree is the same.

mod declaration;
mod expr;
mod stmt;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::literals::Literals;
use super::{Words, end_of_declaration};
use crate::language::Word;
use crate::syntax::preprocess::Text;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::{At, Declaration, Ident};

/// The declarations that were read, by the position of their first token.
pub type Read = BTreeMap<usize, (Declaration, At)>;

pub fn declarations(text: &Text, words: &Words) -> Read {
    let mut reader = Reader {
        tokens: &text.tokens,
        words,
        literals: Literals::new(text, words),
        next: 0,
    };
    let mut read = Read::new();
    loop {
        let first = reader.next;
        match reader.global() {
            Some(declaration) => _ = read.insert(first, (declaration, reader.since(first))),
            None if let Some(end) = end_of_declaration(&text.tokens, first) => reader.next = end,
            None => return read,
        }
    }
}

/// Its methods read what they are named after, or give `None`.
struct Reader<'a> {
    tokens: &'a [Token],
    words: &'a Words,
    literals: Literals<'a>,
    next: usize,
}

impl Reader<'_> {
    #[inline(always)]
    fn peek(&self) -> Kind {
        self.tokens[self.next].kind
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

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Option<()> {
        if self.skip(kind) { Some(()) } else { None }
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

    fn name(&mut self) -> Option<Ident> {
        match self.peek() {
            Kind::Identifier => Some(self.take()),
            _ => None,
        }
    }

    /// Items in parentheses, with commas between them.
    fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.expect(Kind::LeftParen)?;
        let mut items = Vec::new();
        while !self.skip(Kind::RightParen) {
            if !items.is_empty() {
                self.expect(Kind::Comma)?;
            }
            items.push(item(self)?);
        }
        Some(items)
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
