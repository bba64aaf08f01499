//! Drives glsl-lang's parser.
//!
//! The parser sees only what kind of token each is, and a token's position is its index. Names,
//! numbers and which type or qualifier a word is are read from our own tokens afterwards.

mod classify;
mod convert;
mod errors;
mod feed;
mod literals;
mod nesting;
mod plain;

use glsl_lang::ast::TranslationUnit;
use glsl_lang::parse::{HasParser, LangParser, ParseContext};

use super::preprocess::Text;
use super::token::{Kind, Token};
use super::{Symbol, Unit};
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::language::Word;
use crate::limits;
use crate::source::Sources;

/// What each spelling means in the stage's version.
type Words = Table<Symbol, Option<Word>>;

pub fn run(mut text: Text, sources: &Sources) -> Result<Unit, Vec<Problem>> {
    let words = prepare(&mut text)?;
    let read = plain::declarations(&text, &words);
    parse(text, &words, read, sources)
}

fn prepare(text: &mut Text) -> Result<Words, Vec<Problem>> {
    let words = classify::mark_words(text)?;
    nesting::check(text, &words).map_err(|problem| vec![problem])?;
    classify::mark_type_names(&mut text.tokens, &words);
    Ok(words)
}

fn parse(
    text: Text,
    words: &Words,
    read: plain::Read,
    sources: &Sources,
) -> Result<Unit, Vec<Problem>> {
    let parser = <<TranslationUnit as HasParser>::Parser as LangParser>::new();
    let mut problems = Vec::new();
    let mut start = Some(0);
    while let Some(first) = start.filter(|_| problems.len() < limits::ERRORS) {
        let mut feed = feed::Feed::new(&text.tokens, words, &read, first);
        match LangParser::parse(&parser, ParseContext::default(), &mut feed) {
            Ok(parsed) if problems.is_empty() => {
                let declarations = convert::run(&parsed, &text, words, read)?;
                let Text {
                    header,
                    symbols,
                    tokens,
                } = text;
                return Ok(Unit {
                    header,
                    declarations,
                    symbols,
                    tokens,
                });
            }
            Ok(_) => break,
            Err(error) => {
                let (index, expected) = errors::locate(error, &text.tokens);
                problems.push(errors::explain(index, &expected, &text, sources));
                start = next_declaration(&text.tokens, index);
            }
        }
    }
    Err(problems)
}

/// Where parsing can start afresh after an error at `fault`. With unbalanced braces, nowhere.
fn next_declaration(tokens: &[Token], fault: usize) -> Option<usize> {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    let mut next = 0;
    while next <= fault {
        next = end_of_declaration(tokens, next)?;
    }
    (count(Kind::LeftBrace) == count(Kind::RightBrace)).then_some(next)
}

/// Where the global declaration at `first` ends, to judge by its braces and semicolons.
fn end_of_declaration(tokens: &[Token], first: usize) -> Option<usize> {
    let (mut depth, mut is_function) = (0usize, false);
    for index in first..tokens.len() {
        match tokens[index].kind {
            Kind::LeftBrace => {
                is_function |=
                    depth == 0 && index > 0 && tokens[index - 1].kind == Kind::RightParen;
                depth += 1;
            }
            Kind::RightBrace => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 && (tokens[index].kind == Kind::Semicolon || is_function) {
            return Some(index + 1);
        }
    }
    None
}
