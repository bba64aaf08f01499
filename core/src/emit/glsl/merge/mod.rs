//! Makes one text of the outcomes of a stage, and writes every `#if` in it.
//!
//! Each outcome is cut into [`pieces`], each with the condition under which it stands. Pieces that
//! outcomes share are joined, and [`arms`] then prints the directives that these conditions call for.
//! Every host still reads its own lines in their order, so `#extension` stays before all code.

mod align;
mod arms;
mod guards;
mod pieces;

use crate::conditions::{Condition, Conditions, Unknown};
use crate::emit::glsl::Run;
use arms::Printer;
use pieces::Piece;

/// An outcome, with its text or with why it does not compile.
pub type Text<'a> = (Condition, Result<&'a [Run], &'a str>);

pub struct Settings<'a> {
    pub conditions: &'a Conditions,
    pub minify: bool,
    /// The macros that the host defines.
    pub open: &'a [Unknown],
    /// The unknowns on which the stage depends.
    pub tested: &'a [Unknown],
}

pub fn merge(outcomes: &[Text], settings: &Settings) -> String {
    let conditions = settings.conditions;
    let all = conditions.any(outcomes.iter().map(|&(configurations, _)| configurations));
    let working = outcomes.iter().filter(|(_, text)| text.is_ok());
    let working = conditions.any(working.map(|&(configurations, _)| configurations));
    // Nothing after an `#error` matters, which keeps the other conditions short.
    let code = guards::shield(code(outcomes, working, settings), settings.open);
    guards::value_checks(settings.tested) + &errors(outcomes, all, conditions) + &code
}

fn code(outcomes: &[Text], working: Condition, settings: &Settings) -> String {
    if let [(_, Ok(runs))] = outcomes
        && runs.iter().all(|run| run.when == Condition::ALWAYS)
    {
        return runs.iter().map(|run| run.text.as_str()).collect();
    }
    let mut merged = Vec::new();
    for &(configurations, text) in outcomes {
        if let Ok(runs) = text {
            merged = pieces::join(
                merged,
                pieces::cut(runs, configurations, settings),
                settings,
            );
        }
    }
    Printer::print(settings.conditions, &merged, working)
}

fn errors(outcomes: &[Text], all: Condition, conditions: &Conditions) -> String {
    let mut lines: Vec<(String, Condition)> = Vec::new();
    for &(configurations, text) in outcomes {
        let Err(message) = text else { continue };
        let line = guards::error_line(message);
        match lines.iter_mut().find(|(other, _)| *other == line) {
            Some((_, when)) => *when = conditions.or(*when, configurations),
            None => lines.push((line, configurations)),
        }
    }
    let pieces: Vec<Piece> = lines
        .iter()
        .map(|(line, when)| Piece::line(line, *when))
        .collect();
    Printer::print(conditions, &pieces, all)
}
