//! Finds where to go on after an error.

use super::{Parsed, Parser};
use crate::language::Word;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// Parses a statement, a member or a declaration. After an error, it skips the rest of that
    /// item.
    pub(super) fn recovering<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Option<T> {
        let first = self.next;
        let depth = self.depth;
        let attached = self.attach_allowed();
        if let Ok(item) = read(self) {
            for position in attached {
                self.allowed[position].code = self.since(first);
            }
            return Some(item);
        }
        self.depth = depth;
        if !self.has_stopped {
            self.skip_rest(first);
        }
        None
    }

    /// Whether there is nothing more to parse, because the text has ended or parsing has stopped.
    pub(super) fn is_at_end(&self) -> bool {
        self.has_stopped || self.peek() == Kind::End
    }

    /// Skips the rest of the item that began at `first`. It stops after the item's `;` or body, or
    /// before the `}` of the enclosing block.
    fn skip_rest(&mut self, first: usize) {
        let mut braces = self.left_open(first, Kind::LeftBrace, Kind::RightBrace);
        let keyword = self.words[self.tokens[first].symbol];
        let is_for = keyword == Some(Word::For);
        let has_body = is_for || matches!(keyword, Some(Word::If | Word::While | Word::Switch));
        if is_for || self.left_open(first, Kind::LeftParen, Kind::RightParen) > 0 {
            self.skip_to_closing_parenthesis();
        }
        while !self.is_at_end() {
            let follows_head = self.next > 0 && self.tokens[self.next - 1].kind == Kind::RightParen;
            let has_ended = match self.peek() {
                Kind::RightBrace if braces == 0 => return,
                // Parse the body instead of skipping it, as it may have errors of its own.
                Kind::LeftBrace if braces == 0 && (has_body || follows_head) => {
                    self.block().is_ok()
                }
                kind => {
                    self.next += 1;
                    match kind {
                        Kind::LeftBrace => braces += 1,
                        Kind::RightBrace => braces -= 1,
                        _ => {}
                    }
                    kind == Kind::Semicolon && braces == 0
                }
            };
            if has_ended && self.word() != Some(Word::Else) {
                return;
            }
        }
    }

    /// How many brackets of this kind have been opened since `first` and are not closed yet.
    fn left_open(&self, first: usize, open: Kind, close: Kind) -> usize {
        let read = &self.tokens[first..self.next];
        let count = |kind| read.iter().filter(|token| token.kind == kind).count();
        count(open).saturating_sub(count(close))
    }

    /// Moves to the last `)` that closes a `(` from before the error. It looks past up to two
    /// semicolons, as in the header of a `for`. If there is no such `)`, it does not move.
    fn skip_to_closing_parenthesis(&mut self) {
        let mut depth = 0;
        let mut semicolons = 0;
        for index in self.next..self.tokens.len() {
            match self.tokens[index].kind {
                Kind::LeftParen => depth += 1,
                Kind::RightParen if depth > 0 => depth -= 1,
                Kind::RightParen => self.next = index,
                Kind::Semicolon if semicolons < 2 => semicolons += 1,
                Kind::Semicolon | Kind::LeftBrace | Kind::RightBrace => return,
                _ => {}
            }
        }
    }
}
