//! Attaches each `#pragma shaderopt` to the code after it.

use super::Lowerer;
use crate::diagnostic::Problem;
use crate::syntax::Hint;
use crate::syntax::tree::At;

impl Lowerer<'_> {
    /// The bound that the author states for the loop at `at`.
    pub(super) fn max_iterations(&mut self, at: At) -> Option<u32> {
        let is_for_loop = |hint: &&Hint| hint.before == at.first_token();
        let hint = self.unit.header.hints.iter().find(is_for_loop)?;
        // A loop may be lowered several times, once for each arm of a run-time `#if`, but its
        // pragma is removed from the list only once.
        self.unclaimed_hints
            .retain(|other| (other.before, other.span) != (hint.before, hint.span));
        Some(hint.max_iterations)
    }

    pub(super) fn refuse_unclaimed_hints(&mut self) {
        for hint in std::mem::take(&mut self.unclaimed_hints) {
            let message = "`max_iterations` must stand right before a loop, and only once";
            let _ = self.report::<()>(Problem::error(message).at(hint.span));
        }
    }
}
