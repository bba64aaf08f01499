//! The analyses of a whole module. Each result is computed when it is first needed, and cached
//! until the code changes.
//!
//! Code changes only through the [`Rewriter`](super::Rewriter) and [`Module::edit_bodies`], and
//! both clear the cache when they are done. While they work, the results still describe the old
//! code.

mod blocks;
mod induction;
mod range;
mod reach;
mod uniformity;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use blocks::{BlockId, BlockTree, Site};
pub use induction::Induction;
pub use range::{Range, Ranges};
pub use uniformity::{Rate, Uniformity};

use super::{Block, Effects, FunctionId, Module, Value, VariableId};
use crate::arena::Table;
use reach::Reach;

#[derive(Debug, Default)]
pub(super) struct Analyses {
    /// How often the results have been cleared.
    revision: usize,
    reach: OnceCell<Reach>,
    blocks: OnceCell<Rc<BlockTree>>,
    ranges: OnceCell<Rc<Ranges>>,
    uniformity: OnceCell<Rc<Uniformity>>,
    effects: RefCell<Table<FunctionId, Option<Effects>>>,
}

/// A copy of a module starts without results. [`Ranges`] goes on caching while a pass adds values,
/// and the two modules would give those values the same handles.
impl Clone for Analyses {
    fn clone(&self) -> Analyses {
        Analyses::default()
    }
}

impl Module {
    fn reach(&self) -> &Reach {
        self.analyses.reach.get_or_init(|| Reach::of(self))
    }

    /// The functions that can run, each after those that it calls, with `main` last.
    pub fn reachable_functions(&self) -> Vec<FunctionId> {
        self.reach().functions.clone()
    }

    /// Whether the stage calls into another compilation unit, which may use any global and call
    /// any function.
    pub fn has_external_calls(&self) -> bool {
        self.reach().has_external_calls
    }

    /// The instructions of the functions that can run.
    pub fn instructions(&self) -> &[Value] {
        &self.reach().instructions
    }

    /// The instructions of one function that can run, in the order of the text.
    pub fn instructions_of(&self, function: FunctionId) -> &[Value] {
        &self.instructions()[self.reach().extents[function].clone()]
    }

    /// The functions that can run and have a loop.
    pub fn functions_with_loops(&self) -> Vec<FunctionId> {
        let mut functions = self.reachable_functions();
        functions.retain(|&function| self.reach().has_loop[function]);
        functions
    }

    /// How often each value is an operand, a test, an argument of a jump or a result.
    pub fn use_counts(&self) -> &Table<Value, u32> {
        &self.reach().uses
    }

    /// Whether code that can run mentions a variable.
    pub fn is_used(&self, variable: VariableId) -> bool {
        self.places[variable].is_some_and(|place| self.use_counts()[place] > 0)
    }

    pub fn block_tree(&self) -> Rc<BlockTree> {
        let build = || Rc::new(BlockTree::of(self));
        self.analyses.blocks.get_or_init(build).clone()
    }

    /// A pass must fetch this before it starts a rewrite, which takes the functions apart.
    pub fn ranges(&self) -> Rc<Ranges> {
        let build = || Rc::new(Ranges::new(self));
        self.analyses.ranges.get_or_init(build).clone()
    }

    pub fn uniformity(&self) -> Rc<Uniformity> {
        let build = || Rc::new(Uniformity::new(self));
        self.analyses.uniformity.get_or_init(build).clone()
    }

    /// The effects of calling a function, apart from writing to its `out` and `inout` arguments.
    pub(super) fn call_effects(&self, function: FunctionId) -> Effects {
        if self.entry.is_none() || !self[function].has_body() {
            return Effects::ALL;
        }
        if let Some(known) = self.analyses.effects.borrow()[function] {
            return known;
        }
        let effects = self.block_effects(&self[function].body).seen_from_caller();
        self.analyses.effects.borrow_mut()[function] = Some(effects);
        effects
    }

    /// Calls `edit` on the body of each function that can run, for a change that the rewriter
    /// cannot make. Returns the functions for which `edit` reported a change.
    pub fn edit_bodies(
        &mut self,
        edit: &mut dyn FnMut(&mut Module, FunctionId, &mut Block) -> bool,
    ) -> Vec<FunctionId> {
        let mut edited = self.reachable_functions();
        edited.retain(|&function| {
            let mut body = std::mem::take(&mut self[function].body);
            let changed = edit(self, function, &mut body);
            self[function].body = body;
            changed
        });
        if !edited.is_empty() {
            self.forget_analyses();
        }
        edited
    }

    pub(super) fn forget_analyses(&mut self) {
        self.analyses = Analyses {
            revision: self.analyses.revision + 1,
            ..Analyses::default()
        };
    }

    /// Stays the same for as long as the code does not change.
    pub fn revision(&self) -> usize {
        self.analyses.revision
    }

    #[cfg(feature = "testing")]
    pub(super) fn has_stale_analyses(&self) -> bool {
        let (kept, fresh) = (self.reach(), Reach::of(self));
        kept.instructions != fresh.instructions
            || (self.insts.handles()).any(|value| kept.uses[value] != fresh.uses[value])
    }
}
