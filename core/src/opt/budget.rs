//! Limits on growth. A pass checks these before it copies code or nests it more deeply.

use crate::ir::{Block, Module, Stmt};
use crate::limits;

/// The size and the depth of a piece of code.
#[derive(Clone, Copy, Default)]
pub struct Bulk {
    /// The number of statements, including nested ones.
    pub statements: usize,
    /// The deepest nesting of blocks.
    pub depth: usize,
}

impl Bulk {
    pub fn of(stmts: &[Stmt]) -> Bulk {
        let mut bulk = Bulk {
            statements: stmts.len(),
            depth: 0,
        };
        for inner in stmts.iter().flat_map(Stmt::blocks) {
            let inner = Bulk::of(&inner.stmts);
            bulk.statements += inner.statements;
            bulk.depth = bulk.depth.max(inner.depth + 1);
        }
        bulk
    }

    /// The bulk of `block` after its early exits have been [enclosed](super::exits). Each of its
    /// `exits` but the last can nest the code that follows it one level deeper.
    pub fn enclosed(block: &Block, exits: usize) -> Bulk {
        let mut bulk = Bulk::of(&block.stmts);
        bulk.depth += exits.saturating_sub(1);
        bulk
    }

    /// Whether the code may be placed inside `depth` blocks.
    pub fn fits_at(self, depth: usize) -> bool {
        self.depth == 0 || depth + self.depth <= limits::ADDED_NESTING
    }

    pub fn can_be_copied(self, module: &Module, times: usize) -> bool {
        module.has_room_for(times * self.statements)
    }
}

/// Whether code of some `size` may be repeated at several places. The copies may at most double the
/// size of the code around them.
pub fn can_repeat(size: usize, places: usize, surrounding_size: usize) -> bool {
    const ALWAYS_AFFORDABLE: usize = 32;
    size * places.saturating_sub(1) <= surrounding_size + ALWAYS_AFFORDABLE
}
