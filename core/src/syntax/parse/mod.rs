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
    let bodies = plain::bodies(&text, &words);
    parse(text, &words, bodies, sources)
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
    bodies: plain::Bodies,
    sources: &Sources,
) -> Result<Unit, Vec<Problem>> {
    let parser = <<TranslationUnit as HasParser>::Parser as LangParser>::new();
    let mut problems = Vec::new();
    let mut start = Some(0);
    while let Some(first) = start.filter(|_| problems.len() < limits::ERRORS) {
        let mut feed = feed::Feed::new(&text.tokens, words, &bodies, first);
        match LangParser::parse(&parser, ParseContext::default(), &mut feed) {
            Ok(parsed) if problems.is_empty() => {
                let declarations = convert::run(&parsed, &text, words, bodies)?;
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
    let (mut depth, mut next) = (0usize, None);
    let mut in_function = false;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::LeftBrace => {
                in_function |=
                    depth == 0 && index > 0 && tokens[index - 1].kind == Kind::RightParen;
                depth += 1;
            }
            Kind::RightBrace => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 && (token.kind == Kind::Semicolon || in_function) {
            in_function = false;
            next = next.or((index >= fault).then_some(index + 1));
        }
    }
    next.filter(|_| depth == 0)
}
