//! Writes the syntax tree as text.

mod declaration;
mod expr;
mod literal;
mod precision;
mod stmt;

use super::Run;
use super::presence::Presence;
use crate::conditions::Condition;
use crate::emit::tree::{Structs, Unit};
use crate::ir::Module;
use precision::Defaults;

const INDENT: &str = "  ";

pub fn print(module: &Module, unit: &Unit, structs: &Structs, minify: bool) -> Vec<Run> {
    let mut printer = Printer {
        module,
        unit,
        structs,
        minify,
        presence: Presence::of(module),
        defaults: Defaults::choose(module, unit, structs),
        text: String::new(),
        depth: 0,
        starts: vec![(0, Condition::ALWAYS)],
    };

    printer.unit();
    let mut runs = Vec::new();
    for (start, when) in printer.starts.into_iter().rev() {
        let text = printer.text.split_off(start);
        runs.push(Run { text, when });
    }
    runs.reverse();
    runs
}

struct Printer<'a> {
    module: &'a Module,
    unit: &'a Unit,
    structs: &'a Structs,
    minify: bool,
    presence: Presence<'a>,
    defaults: Defaults,
    text: String,
    depth: usize,
    /// Where each run of the text starts, and its condition.
    starts: Vec<(usize, Condition)>,
}

impl Printer<'_> {
    fn path(&self) -> Condition {
        let last = self.starts.last();
        last.map_or(Condition::ALWAYS, |&(_, when)| when)
    }

    /// The text that follows is compiled only if `when` holds.
    fn set_path(&mut self, when: Condition) {
        if when != self.path() {
            self.starts.push((self.text.len(), when));
        }
    }

    /// Writes a token, with a space before it if it would otherwise run together with the last one.
    fn token(&mut self, token: &str) {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        match (self.text.as_bytes().last(), token.as_bytes().first()) {
            (Some(b'\n'), _) => (0..self.depth).for_each(|_| self.text += INDENT),
            (Some(&last), Some(&first)) => {
                let doubles_sign = last == first && matches!(first, b'+' | b'-');
                if doubles_sign || (is_word(last) && is_word(first)) {
                    self.text.push(' ');
                }
            }
            _ => {}
        }
        self.text += token;
    }

    fn space(&mut self) {
        if !self.minify {
            self.text.push(' ');
        }
    }

    fn spaced(&mut self, token: &str) {
        self.space();
        self.token(token);
        self.space();
    }

    fn comma(&mut self) {
        self.token(",");
        self.space();
    }

    fn newline(&mut self) {
        if !self.minify {
            self.text.push('\n');
        }
    }

    fn end_statement(&mut self) {
        self.token(";");
        self.newline();
    }

    /// Writes `{`, the indented content, and `}`.
    fn braces(&mut self, content: &mut dyn FnMut(&mut Self)) {
        self.space();
        self.token("{");
        self.newline();
        self.depth += usize::from(!self.minify);
        content(self);
        self.depth -= usize::from(!self.minify);
        self.token("}");
    }
}
