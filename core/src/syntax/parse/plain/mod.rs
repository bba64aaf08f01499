//! A shortcut for function bodies that are written in everyday GLSL.
//!
//! An LALR parser reduces each operand once for every level of precedence, and bodies are nearly
//! all operands. So they are first read by recursive descent, and glsl-lang is then given `{ }`.
//! The shortcut never reports an error: at anything rare or wrong it gives the body up, and
//! glsl-lang reads that in full. Either way the tree is the same.

mod expr;
mod stmt;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::Words;
use super::literals::Literals;
use crate::language::Word;
use crate::syntax::preprocess::Text;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::{At, Ident, Stmt};

/// The bodies that were read, by the position of their `{`.
pub type Bodies = BTreeMap<usize, Body>;

pub struct Body {
    pub statements: Vec<Stmt>,
    /// The position of its `}`.
    pub last: usize,
}

pub fn bodies(text: &Text, words: &Words) -> Bodies {
    let tokens = text.tokens.as_slice();
    let mut reader = Reader {
        tokens,
        words,
        literals: Literals::new(text, words),
        next: 0,
    };
    let (mut bodies, mut depth, mut index) = (Bodies::new(), 0, 1);
    while index < tokens.len() {
        match tokens[index].kind {
            Kind::LeftBrace if depth == 0 && tokens[index - 1].kind == Kind::RightParen => {
                reader.next = index;
                match reader.block() {
                    Some(statements) => {
                        let last = reader.next - 1;
                        bodies.insert(index, Body { statements, last });
                        index = last;
                    }
                    None => depth += 1,
                }
            }
            Kind::LeftBrace => depth += 1,
            Kind::RightBrace => depth -= 1,
            _ => {}
        }
        index += 1;
    }
    bodies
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

    /// The tokens that were read from `first` on.
    #[inline(always)]
    fn since(&self, first: usize) -> At {
        At {
            first: first as u32,
            end: self.next as u32,
        }
    }
}
