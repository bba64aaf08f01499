//! Copies glsl-lang's tree into ours, and refuses what its grammar wrongly takes.

mod declaration;
mod expr;
mod stmt;

use glsl_lang::ast;
use lang_util::position::NodeSpan;

use super::Words;
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::language::Word;
use crate::limits;
use crate::syntax::Symbol;
use crate::syntax::preprocess::Text;
use crate::syntax::token::Token;
use crate::syntax::tree::{At, Declaration, Ident, Literal};

pub fn run(
    unit: &ast::TranslationUnit,
    text: &Text,
    words: &Words,
) -> Result<Vec<Declaration>, Vec<Problem>> {
    let mut converter = Converter {
        text,
        tokens: &text.tokens,
        words,
        numbers: Table::default(),
        problems: Vec::new(),
    };
    let declarations = converter.each(&unit.0, Converter::external);
    match converter.problems.is_empty() {
        true => Ok(declarations),
        false => Err(converter.problems),
    }
}

pub(super) struct Converter<'a> {
    text: &'a Text,
    pub tokens: &'a [Token],
    words: &'a Words,
    numbers: Table<Symbol, Option<Literal>>,
    problems: Vec<Problem>,
}

fn at(span: &Option<NodeSpan>) -> At {
    let Some(span) = span else {
        unreachable!("the parser gives every node a span")
    };
    let range = span.range();
    At {
        first: range.start().into(),
        end: range.end().into(),
    }
}

impl Converter<'_> {
    fn each<T, U>(&mut self, items: &[T], convert: fn(&mut Self, &T) -> U) -> Vec<U> {
        let mut converted = Vec::with_capacity(items.len());
        let mut index = 0;
        while index < items.len() {
            converted.push(convert(self, &items[index]));
            index += 1;
        }
        converted
    }

    fn refuse(&mut self, message: impl Into<String>, token: u32) {
        if self.problems.len() < limits::ERRORS {
            self.problems
                .push(Problem::error(message).at(self.tokens[token as usize].span));
        }
    }

    fn ident(&self, span: &Option<NodeSpan>) -> Ident {
        self.name(at(span).first)
    }

    pub fn name(&self, token: u32) -> Ident {
        Ident {
            symbol: self.tokens[token as usize].symbol,
            at: At::token(token as usize),
        }
    }

    pub fn word(&self, at: At) -> Option<Word> {
        self.words[self.tokens[at.first as usize].symbol]
    }
}
