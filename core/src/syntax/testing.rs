//! The tokenizer, the preprocessor and the parser on their own, for tests and fuzz targets.

use std::ops::Range;

pub use super::outline::Outline;

use super::lexer::Lexer;
use super::preprocess::Text;
use super::token::Kind;
use super::{Input, Stop, Symbols, Unit, find_version, outline, parse, preprocess};
use crate::Diagnostic;
use crate::conditions::{Choices, ConfigurationSet, Flag};
use crate::diagnostic::Problem;
use crate::language::{Stage, Version};
use crate::source::Sources;

/// A token as the tokenizer gives it.
#[derive(Clone, Debug)]
pub struct Lexeme {
    /// Its text, without line continuations.
    pub spelling: String,
    /// Its range in the text.
    pub range: Range<usize>,
}

/// The tokens of a decoded text, up to its end or to a comment that is never closed.
pub fn tokenize(text: &str) -> Vec<Lexeme> {
    let mut lexer = Lexer::of_text(text);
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

/// The tokens of a fragment stage after preprocessing, with every open (run-time) macro defined.
pub fn preprocess(text: &str) -> Result<Vec<String>, Vec<Diagnostic>> {
    let mut sources = Sources::new();
    let text = preprocessed(&mut sources, Stage::Fragment, text).map_err(|problems| {
        let render = |problem: &Problem| problem.render(&sources);
        problems.iter().map(render).collect::<Vec<_>>()
    })?;
    let tokens = text.tokens.iter().filter(|token| token.kind != Kind::End);
    let spellings = tokens.map(|token| token.spelling(&text.symbols).to_owned());
    Ok(spellings.collect())
}

/// Parses the output text of a stage, with every open macro defined. Returns `None` if that reaches
/// an `#error`.
pub fn outline(stage: Stage, text: &str) -> Result<Option<Outline>, String> {
    let mut sources = Sources::new();
    let unit = preprocessed(&mut sources, stage, text).and_then(|mut text| {
        let declarations = parse::run(&mut text, &sources).map_err(|stop| match stop {
            Stop::Errors(problems) => problems,
            Stop::Fork(_) => unreachable!("the preprocessor has decided the driver's macros"),
        })?;
        Ok(Unit::new(text, declarations))
    });
    match unit {
        Ok(unit) => Ok(Some(outline::outline(&unit, text, &sources))),
        Err(problems) if problems[0].authors_text.is_some() => Ok(None),
        Err(problems) => Err(problems[0].render(&sources).to_string()),
    }
}

fn preprocessed(sources: &mut Sources, stage: Stage, text: &str) -> Result<Text, Vec<Problem>> {
    let file = sources.add_text(&format!("a.{}", stage.extension()), text);
    let files = [file.map_err(|error| vec![Problem::error(error.to_string())])?];
    let written = find_version(sources, &files).map_err(|problem| vec![problem])?;
    let version = written.map_or(Version::GLSL_110, |(version, _)| version);
    let input = Input::plain(stage, version, &files);
    let mut configurations = ConfigurationSet::default();
    loop {
        let (result, tested) = preprocess::run(sources, &input, &configurations);
        match result {
            Ok(text) => return Ok(text),
            Err(Stop::Errors(problems)) => return Err(problems),
            Err(Stop::Fork(_)) => {
                for unknown in &tested.open {
                    let one = Choices::one(Flag::One as usize);
                    let defined = configurations.conditions.is(unknown, one);
                    configurations = configurations.arm(defined, true);
                }
            }
        }
    }
}
