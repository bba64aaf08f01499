//! `#pragma shaderopt`, which tells shaderopt something about the code after it. It is not passed
//! on to the driver.

use super::Preprocessor;
use super::directive::split_line;
use crate::diagnostic::Lint;
use crate::source::Span;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tree::At;
use crate::syntax::{Allowed, Hint, number};

/// The word after `#pragma`.
pub const OUR_PRAGMA: &str = "shaderopt";

impl Preprocessor<'_> {
    pub(super) fn is_at_hint(&mut self) -> bool {
        let next = self.lexer.clone().next(&mut self.symbols);
        next.spelling(&self.symbols) == OUR_PRAGMA
    }

    pub(super) fn hint(&mut self, pragma: Span) {
        let line = self.line();
        let (word, rest) = (line[1], &line[2..]);
        let count = match word.spelling(&self.symbols) {
            "max_iterations" => self.iterations(rest),
            "allow" => return self.allow(rest, pragma),
            _ => return self.expected("`allow` or `max_iterations`", word),
        };
        self.header.hints.extend(count.map(|max_iterations| Hint {
            max_iterations,
            before: At::token(self.tokens.len()),
            span: pragma.to(word.span),
        }));
    }

    /// Reads `(name, ...)` and the end of the line.
    fn allow(&mut self, line: &[Token], pragma: Span) {
        if line[0].kind != Kind::LeftParen {
            return self.expected("`(`", line[0]);
        }
        let mut rest = &line[1..];
        loop {
            let (name, after) = match *rest {
                [name, after, ..] if name.kind == Kind::Identifier => (name, after),
                _ => return self.expected("the name of a lint", rest[0]),
            };
            match Lint::named(name.spelling(&self.symbols)) {
                Ok(lint) => self.header.allowed.push(Allowed {
                    lint,
                    code: At::token(self.tokens.len()),
                    pragma,
                }),
                Err(problem) => self.report(problem.at(name.span)),
            }
            rest = &rest[2..];
            match after.kind {
                Kind::Comma => {}
                Kind::RightParen => return self.expect_end(rest[0]),
                _ => return self.expected("`,` or `)`", after),
            }
        }
    }

    /// Reads `(N)` and the end of the line. Unlike in other pragmas, macros are expanded here.
    fn iterations(&mut self, line: &[Token]) -> Option<u32> {
        let (written, end) = split_line(line);
        let tokens = self.expand_all(written, end);
        let token = |index: usize| tokens.get(index).copied().unwrap_or(end);
        let count = number::integer(token(1).spelling(&self.symbols));
        let count = count.filter(|_| token(1).kind == Kind::Number);
        match count.map(|(literal, _)| i32::try_from(literal.bits)) {
            _ if token(0).kind != Kind::LeftParen => self.expected("`(`", token(0)),
            None => self.expected("a number of iterations", token(1)),
            _ if token(2).kind != Kind::RightParen => self.expected("`)`", token(2)),
            Some(Ok(count @ 1..)) => {
                self.expect_end(token(3));
                return Some(count as u32);
            }
            Some(_) => {
                let message = "the number of iterations must be at least 1, and fit in an `int`";
                self.error(token(1).span, message);
            }
        }
        None
    }
}
