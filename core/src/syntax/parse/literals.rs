//! The values of literal tokens.

use super::Words;
use crate::arena::Table;
use crate::language::{Scalar, Word};
use crate::syntax::preprocess::Text;
use crate::syntax::tree::Literal;
use crate::syntax::{Symbol, number};

/// Reads each spelling once.
pub struct Literals<'a> {
    text: &'a Text,
    words: &'a Words,
    known: Table<Symbol, Option<Literal>>,
}

impl<'a> Literals<'a> {
    pub fn new(text: &'a Text, words: &'a Words) -> Self {
        Literals {
            text,
            words,
            known: Table::default(),
        }
    }

    pub fn read(&mut self, symbol: Symbol) -> Result<Literal, String> {
        if let Some(literal) = self.known[symbol] {
            return Ok(literal);
        }
        let literal = |scalar, bits| Literal { scalar, bits };
        let read = match self.words[symbol] {
            Some(Word::Bool(value)) => Ok(literal(Scalar::Bool, value.into())),
            Some(Word::YuvStandard(value)) => Ok(literal(Scalar::YuvStandard, value.into())),
            _ => number::literal(self.text.symbols.text(symbol), &self.text.header.target),
        };
        self.known[symbol] = read.as_ref().ok().copied();
        read
    }
}
