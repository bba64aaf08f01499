//! Copies glsl-lang's tree into ours, and refuses what its grammar wrongly takes.

mod declaration;
mod expr;
mod stmt;

use glsl_lang::ast;
use lang_util::position::NodeSpan;

use super::Words;
use super::literals::Literals;
use super::plain::Read;
use crate::diagnostic::Problem;
use crate::language::Word;
use crate::limits;
use crate::syntax::preprocess::Text;
use crate::syntax::token::Token;
use crate::syntax::tree::{At, Declaration, Ident};

/// Its declarations join those that were `read` without it.
pub fn run(
    unit: &ast::TranslationUnit,
    text: &Text,
    words: &Words,
    mut read: Read,
) -> Result<Vec<Declaration>, Vec<Problem>> {
    let mut converter = Converter {
        tokens: &text.tokens,
        words,
        literals: Literals::new(text, words),
        problems: Vec::new(),
    };
    for external in &unit.0 {
        let at = at(&external.span);
        read.insert(at.first as usize, (converter.external(external), at));
    }
    match converter.problems.is_empty() {
        true => Ok(read.into_values().map(|(one, _)| one).collect()),
        false => Err(converter.problems),
    }
}

struct Converter<'a> {
    tokens: &'a [Token],
    words: &'a Words,
    literals: Literals<'a>,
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
        let token = at(span).first;
        Ident {
            symbol: self.tokens[token as usize].symbol,
            at: At::token(token as usize),
        }
    }

    fn word(&self, at: At) -> Option<Word> {
        self.words[self.tokens[at.first as usize].symbol]
    }
}
