//! Attaches each `#pragma shaderopt allow` to the statement, member or declaration that follows it.

use std::ops::Range;

use super::Parser;
use crate::diagnostic::Problem;
use crate::syntax::arms;

impl Parser<'_> {
    /// Takes the pragmas that come just before the next token, and returns their indices in
    /// `allowed`.
    pub(super) fn attach_allowed(&mut self) -> Range<usize> {
        let start = self.allowed.len();
        while (self.unattached.front()).is_some_and(|next| next.code.first as usize == self.next) {
            self.allowed.extend(self.unattached.pop_front());
        }
        start..self.allowed.len()
    }

    /// Reports a pragma that is attached to nothing, unless another error or a request to
    /// [fork](crate::conditions) may be the reason.
    pub(super) fn refuse_unattached(&mut self) {
        let is_clean = self.problems.is_empty() && self.fork.is_none();
        let Some(first) = self.unattached.front().filter(|_| is_clean) else {
            return;
        };
        // Which code follows the pragma may depend on the configuration.
        let blamed = arms::to_blame(self.tokens, first.code.first as usize);
        self.fork = blamed.and_then(|token| self.tests[token.symbol]);
        if self.fork.is_none() {
            let message = "`allow` must come before a statement, a declaration or a function";
            self.problems.push(Problem::error(message).at(first.pragma));
        }
    }
}
