//! The tokenizer and the preprocessor on their own, for the fuzz targets.

use std::ops::Range;

use super::lexer::Lexer;
use super::token::Kind;
use super::{Input, Stop, Symbols, find_version, preprocess};
use crate::Diagnostic;
use crate::diagnostic::Problem;
use crate::language::{Stage, Version};
use crate::source::{Sources, Span, Trace};

/// A token as the tokenizer gives it.
#[derive(Clone, Debug)]
pub struct Lexeme {
    /// Its text, without line continuations.
    pub spelling: String,
    /// Where it stands.
    pub range: Range<usize>,
}

/// The tokens of a decoded text, up to its end or to a comment that is never closed.
pub fn tokenize(text: &str) -> Vec<Lexeme> {
    let mut lexer = Lexer::new(text.into(), Span::NONE.file, Trace::DIRECT);
    let (mut symbols, mut lexemes) = (Symbols::new(), Vec::new());
    loop {
        let token = lexer.next(&mut symbols);
        if matches!(token.kind, Kind::End | Kind::UnclosedComment) {
            return lexemes;
        }
        lexemes.push(Lexeme {
            spelling: token.spelling(&symbols).to_owned(),
            range: token.span.range(),
        });
    }
}

/// The tokens of a fragment stage after preprocessing, with every open macro defined.
pub fn preprocess(text: &str) -> Result<Vec<String>, Vec<Diagnostic>> {
    let mut sources = Sources::new();
    spellings(&mut sources, text).map_err(|problems| {
        let render = |problem: &Problem| problem.render(&sources);
        problems.iter().map(render).collect()
    })
}

fn spellings(sources: &mut Sources, text: &str) -> Result<Vec<String>, Vec<Problem>> {
    let file = sources.add_text("a.frag", text);
    let files = [file.map_err(|error| vec![Problem::error(error.to_string())])?];
    let written = find_version(sources, &files).map_err(|problem| vec![problem])?;
    let input = Input {
        stage: Stage::Fragment,
        version: written.map_or(Version::GLSL_110, |(version, _)| version),
        files: &files,
        defines: &[],
        open: &[],
        include_folders: &[],
    };
    let mut outcome = Vec::new();
    loop {
        match preprocess::run(sources, &input, &outcome).0 {
            Ok(text) => {
                let tokens = text.tokens.iter().filter(|token| token.kind != Kind::End);
                let spellings = tokens.map(|token| token.spelling(&text.symbols).to_owned());
                return Ok(spellings.collect());
            }
            Err(Stop::Errors(problems)) => return Err(problems),
            Err(Stop::Ask(question)) => {
                let answer = question.answers().remove(0);
                outcome.push((question, answer));
            }
        }
    }
}
