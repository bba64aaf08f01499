//! Dead code elimination: removes the code that no output or side effect depends on. It also
//! narrows a vector operation to the components that are used.
//!
//! ```text
//! (a * b).xy   =>   a.xy * b.xy
//! ```
//!
//! A loop that has an exit is assumed to end, and so can be removed. One that reads shared memory
//! stays, as it may be waiting for another invocation.

mod liveness;

use super::algebra::on_lanes;
use super::{Part, Settings};
use crate::arena::SparseTable;
use crate::ir::{
    Action, Block, Edge, If, Label, Lane, Loop, Mask, Module, Op, Rewrite, Rewriter, Stmt, Switch,
    Value,
};
use crate::language::Type;
use liveness::Liveness;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    sweep(module, settings.has(Part::Narrow))
}

/// Removes dead code without narrowing any vector.
pub fn remove(module: &mut Module) {
    sweep(module, false);
}

fn sweep(module: &mut Module, narrows: bool) -> bool {
    let mut sweep = Sweep {
        liveness: Liveness::of(module),
        narrows,
        former: SparseTable::default(),
        opening: Vec::new(),
        loops: Vec::new(),
    };
    let mut functions = module.reachable_functions();
    functions.retain(|&function| sweep.has_work_in(module, &module[function].body));
    !functions.is_empty() && Rewriter::new(module).run(&mut sweep, &functions)
}

struct Sweep {
    liveness: Liveness,
    narrows: bool,
    /// The original parameters of each label whose parameters were removed or narrowed.
    former: SparseTable<Label, Vec<Value>>,
    /// The labels whose parameters are visible in the block that is opened next.
    opening: Vec<Label>,
    /// The header and the `next` label of each loop around the current statement.
    loops: Vec<(Label, Label)>,
}

impl Sweep {
    /// The live components of a value, if it is a vector that should be narrowed to them.
    fn narrowed(&self, module: &Module, value: Value) -> Option<Mask> {
        let (mask, all) = (self.liveness.mask(value), Mask::first(module.width(value)));
        (self.narrows && !mask.covers(all) && module.ty(value).is_vector()).then_some(mask & all)
    }

    fn is_whole(&self, module: &Module, value: Value) -> bool {
        !self.liveness.mask(value).is_empty() && self.narrowed(module, value).is_none()
    }

    /// Whether anything in a block is dead or may be narrowed. Finding that out is much quicker than
    /// rewriting the block.
    fn has_work_in(&self, module: &Module, block: &Block) -> bool {
        block.stmts.iter().any(|stmt| match *stmt {
            Stmt::Inst(value) => {
                let can_narrow = |op: Op| matches!(op, Op::Construct) || op.is_componentwise();
                self.liveness.mask(value).is_empty()
                    || self.narrowed(module, value).is_some() && can_narrow(module.op(value))
            }
            _ => {
                stmt.merge().is_some_and(|it| !self.liveness.is_needed(it))
                    || module.params_of(stmt).any(|it| !self.is_whole(module, it))
                    || stmt.blocks().any(|inner| self.has_work_in(module, inner))
            }
        })
    }

    /// Removes the dead parameters of a label, and narrows those that are partly dead.
    fn shrink_label(&mut self, r: &mut Rewriter, label: Label) {
        if r[label].params.iter().all(|&it| self.is_whole(r, it)) {
            return;
        }
        r.changed = true;
        let former = std::mem::take(&mut r[label].params);
        for &param in &former {
            match self.narrowed(r, param) {
                _ if self.liveness.mask(param).is_empty() => forget(r, param),
                Some(mask) => {
                    let narrow = r.duplicate(param);
                    r[narrow].ty = r.ty(param).with_width(mask.count());
                    r[label].params.push(narrow);
                }
                None => r[label].params.push(param),
            }
        }
        self.former[label] = former;
    }

    /// Replaces the uses of each original parameter by a vector that is built from the narrowed
    /// one.
    fn widen_params(&mut self, r: &mut Rewriter, label: Label) {
        let live = self.former[label].iter();
        let live = live.filter(|&&param| !self.liveness.mask(param).is_empty());
        for (position, &param) in live.enumerate() {
            if let Some(mask) = self.narrowed(r, param) {
                let wide = spread(r, r[label].params[position], mask, r.ty(param));
                r.replace(param, wide);
            }
        }
    }
}

/// Replaces the remaining uses of a dead value by `Unused`.
fn forget(r: &mut Rewriter, value: Value) {
    let ty = r.ty(value);
    let unused = r.unused(ty);
    r.replace(value, unused);
}

/// A vector of type `ty` that has the components of `narrow` at the positions in `mask`.
fn spread(r: &mut Rewriter, narrow: Value, mask: Mask, ty: Type) -> Value {
    let lanes = vec![Lane::Unused; ty.width().unwrap_or(1).into()];
    r.blend(lanes, mask, narrow)
}

impl Rewrite for Sweep {
    fn skips(&mut self, r: &mut Rewriter, stmt: &Stmt) -> bool {
        match (stmt, stmt.merge()) {
            (&Stmt::Inst(value), _) if self.liveness.mask(value).is_empty() => forget(r, value),
            (_, Some(merge)) if !self.liveness.is_needed(merge) => {
                for param in r[merge].params.clone() {
                    forget(r, param);
                }
            }
            _ => return false,
        }
        true
    }

    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let Some(mask) = self.narrowed(r, value) else {
            return Action::Keep;
        };
        let narrow = match r.op(value) {
            Op::Construct if r.operand_count(value) > 1 => {
                let is_stale = |lane| !mask.has(lane) && r.lane(value, lane) != Lane::Unused;
                if !(0..r.width(value)).any(is_stale) {
                    return Action::Keep;
                }
                r.swizzle(value, mask.swizzle())
            }
            op if op.is_componentwise() => on_lanes(r, value, mask),
            _ => return Action::Keep,
        };
        let (name, ty) = (r[value].name, r.ty(value));
        r.suggest_name(narrow, name);
        Action::Replace(spread(r, narrow, mask, ty))
    }

    fn edge(&mut self, r: &mut Rewriter, edge: Edge) {
        let former = &self.former[r[edge].target];
        if former.is_empty() {
            return;
        }
        for (&param, arg) in former.iter().zip(std::mem::take(&mut r[edge].args)) {
            if !self.liveness.mask(param).is_empty() {
                let mask = self.narrowed(r, param);
                let arg = mask.map_or(arg, |mask| r.swizzle(arg, mask.swizzle()));
                r[edge].args.push(arg);
            }
        }
    }

    fn branch(&mut self, r: &mut Rewriter, branch: If) {
        self.shrink_label(r, branch.merge);
        r.walk_if(self, branch);
    }

    fn switch(&mut self, r: &mut Rewriter, switch: Switch) {
        self.shrink_label(r, switch.merge);
        r.walk_switch(self, switch);
    }

    fn repeat(&mut self, r: &mut Rewriter, repeat: Loop) {
        for label in [repeat.header, repeat.next, repeat.merge] {
            self.shrink_label(r, label);
        }
        self.opening = vec![repeat.header];
        self.loops.push((repeat.header, repeat.next));
        r.walk_loop(self, repeat);
        self.loops.pop();
    }

    fn block(&mut self, r: &mut Rewriter, block: Block) -> Block {
        r.open();
        for label in std::mem::take(&mut self.opening) {
            self.widen_params(r, label);
        }
        r.splice(self, block, None);
        r.close()
    }

    fn join(&mut self, r: &mut Rewriter, label: Label) {
        match self.loops.last() {
            Some(&(header, next)) if label == next => self.opening = vec![header, next],
            Some(&(header, _)) if label == header => {}
            _ => self.widen_params(r, label),
        }
    }
}
