//! Merges the texts of a stage into one, and writes every `#if` in it. A stage has one text for
//! each [specialization](crate::conditions): for example, one with `FOG` defined and one without.
//!
//! Each specialization's text is cut into [`pieces`], each with its condition. Pieces that
//! specializations share are joined, and [`arms`] then prints the directives that these conditions
//! call for. Every configuration still gets its own lines in their order, so `#extension` stays
//! before all code.

mod align;
mod arms;
mod guards;
mod pieces;

use crate::conditions::{Condition, Conditions, Unknown};
use crate::emit::glsl::Run;
use arms::Printer;
use pieces::Piece;

/// A configuration set, with either its text or the reason why it does not compile.
pub type Text<'a> = (Condition, Result<&'a [Run], &'a str>);

pub struct Settings<'a> {
    pub conditions: &'a Conditions,
    pub minify: bool,
    /// The macros that the application defines.
    pub open: &'a [Unknown],
    /// The unknowns on which the stage depends.
    pub tested: &'a [Unknown],
    /// The macros that the stage tests, and that nobody said the application defines.
    pub assumed_undefined: &'a [&'a str],
}

pub fn merge(texts: &[Text], settings: &Settings) -> String {
    let conditions = settings.conditions;
    let all = conditions.any(texts.iter().map(|&(configurations, _)| configurations));
    let working = texts.iter().filter(|(_, text)| text.is_ok());
    let working = conditions.any(working.map(|&(configurations, _)| configurations));
    // The code need only be right for the configurations without an `#error`, which keeps its
    // conditions short.
    let code = guards::shield(code(texts, working, settings), settings.open);
    guards::absence_checks(settings.assumed_undefined)
        + &guards::value_checks(settings.tested)
        + &errors(texts, all, conditions)
        + &code
}

fn code(texts: &[Text], working: Condition, settings: &Settings) -> String {
    if let [(_, Ok(runs))] = texts
        && runs.iter().all(|run| run.when == Condition::ALWAYS)
    {
        return runs.iter().map(|run| run.text.as_str()).collect();
    }
    let mut merged = Vec::new();
    for &(configurations, text) in texts {
        if let Ok(runs) = text {
            let pieces = pieces::cut(runs, configurations, settings);
            merged = pieces::join(merged, pieces, settings);
        }
    }
    Printer::print(settings.conditions, &merged, working)
}

fn errors(texts: &[Text], all: Condition, conditions: &Conditions) -> String {
    let mut lines: Vec<(String, Condition)> = Vec::new();
    for &(configurations, text) in texts {
        let Err(message) = text else { continue };
        let line = guards::error_line(message);
        match lines.iter_mut().find(|(other, _)| *other == line) {
            Some((_, when)) => *when = conditions.or(*when, configurations),
            None => lines.push((line, configurations)),
        }
    }
    let pieces = Vec::from_iter(lines.iter().map(|(line, when)| Piece::line(line, *when)));
    Printer::print(conditions, &pieces, all)
}
