//! Prints pieces inside the `#if`s that their conditions call for.
//!
//! ```text
//! a; (A)   b; (A && B)   c; (!A)    =>    #ifdef A / a; / #ifdef B / b; / #endif / #else / c; / #endif
//! ```

use super::pieces::Piece;
use crate::conditions::{Condition, Conditions};

/// How many pieces are searched for one whose condition covers those of all the others.
const SEARCHED: usize = 32;

pub struct Printer<'a> {
    conditions: &'a Conditions,
    text: String,
}

impl Printer<'_> {
    /// Prints `pieces` as one text that is right for every configuration in `all`.
    pub fn print(conditions: &Conditions, pieces: &[Piece], all: Condition) -> String {
        let mut printer = Printer {
            conditions,
            text: String::new(),
        };
        printer.sequence(pieces, all);
        printer.text
    }

    /// Prints pieces at a point of the text that the configurations in `here` reach.
    fn sequence(&mut self, mut pieces: &[Piece], here: Condition) {
        while let [first, rest @ ..] = pieces
            && !self.conditions.are_exhausted()
        {
            if !self.conditions.implies(here, first.when) {
                pieces = &pieces[self.conditional(pieces, here).max(1)..];
                continue;
            }
            for (line, inner) in &first.parts {
                self.push(line);
                self.sequence(inner, here);
            }
            pieces = rest;
        }
    }

    /// Prints from `#if` to `#endif`, and returns how many pieces that took.
    fn conditional(&mut self, pieces: &[Piece], here: Condition) -> usize {
        let (mut taken, mut left) = (0, here);
        while let Some((count, arm)) = self.arm(&pieces[taken..], here, left) {
            left = self.conditions.without(left, arm);
            self.open_arm(arm, left, taken == 0);
            self.sequence(&pieces[taken..][..count], arm);
            taken += count;
        }
        if taken > 0 {
            self.push("#endif\n");
        }
        taken
    }

    /// Finds the next arm of an `#if`: the longest run of pieces that concern only the
    /// configurations still `left`, and in which one piece's condition covers the others. Returns
    /// that condition too.
    fn arm(
        &self,
        pieces: &[Piece],
        here: Condition,
        left: Condition,
    ) -> Option<(usize, Condition)> {
        let (mut count, mut widest, mut union) = (0, Condition::NEVER, Condition::NEVER);
        for (index, piece) in pieces.iter().enumerate() {
            let when = self.conditions.and(here, piece.when);
            union = self.conditions.or(union, when);
            if union == here || !self.conditions.implies(when, left) || index > count + SEARCHED {
                break;
            }
            if union == when || union == widest {
                (count, widest) = (index + 1, union);
            }
        }
        (widest != Condition::NEVER).then_some((count, widest))
    }

    fn open_arm(&mut self, yes: Condition, no: Condition, is_first: bool) {
        if no == Condition::NEVER {
            return self.push("#else\n");
        }
        let test = self.conditions.expression(yes, no);
        let tested = |prefix| {
            let name = test.strip_prefix(prefix)?.strip_suffix(')')?;
            (!name.contains(' ')).then_some(name)
        };
        self.push(&match (is_first, tested("defined("), tested("!defined(")) {
            (false, ..) => format!("#elif {test}\n"),
            (true, Some(name), _) => format!("#ifdef {name}\n"),
            (true, _, Some(name)) => format!("#ifndef {name}\n"),
            (true, ..) => format!("#if {test}\n"),
        });
    }

    fn push(&mut self, line: &str) {
        if line.starts_with('#') && !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.text += line;
    }
}
