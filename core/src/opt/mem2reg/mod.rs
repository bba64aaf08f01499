//! Builds SSA form: *promotes* variables to values. A struct or an array is split into its
//! *leaves*, the scalars, vectors and matrices in it.
//!
//! ```text
//! store x, 1; if c { store x, 2 }; load x    =>    if c { -> L(2) } else { -> L(1) }; L(x)
//! ```
//!
//! A variable can be promoted if only the loads and stores of one function access it. An output or
//! an `out` parameter is promoted too. Its final value is then *written back* before each `return`
//! or `EmitVertex`.

mod slots;
mod usage;

use std::collections::BTreeSet;

use super::Settings;
use crate::arena::{SparseTable, Table};
use crate::ir::visit::each_inst;
use crate::ir::{
    Action, Block, Edge, FunctionId, If, Label, Loop, Module, Op, Rewrite, Rewriter, Switch, Value,
    VariableId,
};
use crate::language::{Stage, Storage};
use crate::sort::sort;
use crate::source::Span;
use slots::Slots;
use usage::{Form, Survey, is_written_back};

pub fn run(module: &mut Module, _: &Settings) -> bool {
    promote(module, |_, _| true, |_, _| true)
}

/// Like [`run`], but skips the functions in which no variable would disappear. Outputs never
/// disappear, so [`run`] always reports a change, and cannot be repeated until nothing changes.
pub fn run_for_locals(module: &mut Module, _: &Settings) -> bool {
    let goes = |module: &Module, variable| !is_written_back(module, variable);
    promote(module, |_, _| true, goes)
}

/// Promotes only local variables and `in` parameters. Whether a global or an output can be promoted
/// depends on the rest of the stage, which differs between a depth pass and a colour pass.
pub fn run_without_globals(module: &mut Module, _: &Settings) -> bool {
    promote(module, is_plain_local, is_plain_local)
}

fn is_plain_local(module: &Module, variable: VariableId) -> bool {
    module[variable].storage != Storage::Private && !is_written_back(module, variable)
}

type Choice = fn(&Module, VariableId) -> bool;

/// Promotes the variables for which `is_allowed` holds, but only in the functions where `is_wanted`
/// holds for one of them.
fn promote(module: &mut Module, is_allowed: Choice, is_wanted: Choice) -> bool {
    let survey = Survey::of(module);
    let mut candidates = survey.candidates(module);
    let mut functions = module.reachable_functions();
    functions.retain(|&function| {
        candidates[function].retain(|&(variable, _)| is_allowed(module, variable));
        let mut variables = candidates[function].iter();
        variables.any(|&(variable, _)| is_wanted(module, variable))
    });
    if functions.is_empty() {
        return false;
    }
    let mut pass = Promote {
        candidates,
        survey,
        written_back: Vec::new(),
        last_stores: Table::default(),
        slots: Slots::default(),
        joins: Vec::new(),
    };
    Rewriter::new(module).run(&mut pass, &functions)
}

/// A label whose construct is being rewritten. It gets a parameter for each slot that some path to
/// it changes.
struct Join {
    label: Label,
    /// The length of the slots' history when the construct began.
    checkpoint: usize,
    /// For a loop's header: the slots that have a parameter.
    carried: Option<Vec<usize>>,
    /// How much of the history has been added to `changed`.
    searched: usize,
    /// The slots that the edges so far have changed.
    changed: BTreeSet<usize>,
    /// Each edge so far, with the values that it gives the slots in `changed`.
    arrivals: Vec<(Edge, Vec<(usize, Value)>)>,
}

struct Promote {
    survey: Survey,
    candidates: SparseTable<FunctionId, Vec<(VariableId, Form)>>,
    /// The promoted outputs and `out` parameters of the current function.
    written_back: Vec<VariableId>,
    /// The last assignment to each variable. An error about the store that writes the variable back
    /// points at this assignment.
    last_stores: Table<VariableId, Option<Span>>,
    slots: Slots,
    joins: Vec<Join>,
}

impl Promote {
    /// Starts collecting the edges to a label.
    fn expect(&mut self, label: Label, carried: Option<Vec<usize>>) {
        self.joins.push(Join {
            label,
            checkpoint: self.slots.checkpoint(),
            carried,
            searched: self.slots.checkpoint(),
            changed: BTreeSet::new(),
            arrivals: Vec::new(),
        });
    }

    fn roll_back(&mut self, checkpoint: usize) {
        self.slots.roll_back(checkpoint);
        for join in &mut self.joins {
            join.searched = join.searched.min(checkpoint);
        }
    }

    fn add_param(&mut self, r: &mut Rewriter, label: Label, slot: usize) {
        let known = self.slots.slots[slot];
        let ty = r.ty(known.value);
        let param = r.add_param(label, ty, known.precision);
        r.suggest_name(param, Some(known.name));
        self.slots.set(slot, param);
    }

    /// Writes back the promoted outputs and `out` parameters.
    fn flush(&mut self, r: &mut Rewriter) {
        let around = r.span;
        for &variable in &self.written_back {
            r.span = self.last_stores[variable].unwrap_or(around);
            let place = r.place_of(variable);
            self.slots.flush(r, place);
        }
        r.span = around;
    }

    /// The slots that a loop changes and that are declared outside it. Each needs a parameter in
    /// its header.
    fn stored_in(&self, module: &Module, repeat: &Loop) -> Vec<usize> {
        let mut stored = Vec::new();
        for block in [&repeat.body, &repeat.continuing] {
            each_inst(block, &mut |value| {
                if matches!(module.op(value), Op::Store(_))
                    && self.slots.is_promoted(module, module.operand(value, 0))
                {
                    stored.extend(self.slots.covered(module, module.operand(value, 0)));
                }
            });
        }
        sort(&mut stored);
        stored.dedup();
        let variable = |slot: usize| self.slots.slots[slot].variable;
        stored.retain(|&slot| self.survey.outlives(module, variable(slot), repeat.header));
        stored
    }
}

impl Rewrite for Promote {
    fn start(&mut self, r: &mut Rewriter) {
        self.slots.clear();
        self.written_back.clear();
        for &(variable, form) in &self.candidates[r.function] {
            self.slots.declare(r, variable, form);
            if is_written_back(r, variable) {
                self.written_back.push(variable);
            }
        }
    }

    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let op = r.op(value);
        if r.emits_vertex(value) {
            self.flush(r);
        }
        let is_access = op.is_place() || matches!(op, Op::Load | Op::Store(_));
        if !is_access || !self.slots.is_promoted(r, r.operand(value, 0)) {
            return Action::Keep;
        }
        let place = r.operand(value, 0);
        match op {
            Op::Load => return Action::Replace(self.slots.read(r, place)),
            Op::Store(mask) => {
                let stored = r.operand(value, 1);
                self.last_stores[r.root(place)] = Some(r[value].span);
                self.slots.write(r, place, mask, stored);
            }
            _ => {}
        }
        Action::Remove
    }

    fn leave(&mut self, r: &mut Rewriter) {
        if r.target.stage != Stage::Geometry || r.function != r.main() {
            self.flush(r);
        }
    }

    fn block(&mut self, r: &mut Rewriter, block: Block) -> Block {
        let checkpoint = self.slots.checkpoint();
        let block = r.walk_block(self, block);
        self.roll_back(checkpoint);
        block
    }

    fn branch(&mut self, r: &mut Rewriter, branch: If) {
        self.expect(branch.merge, None);
        r.walk_if(self, branch);
        self.joins.pop();
    }

    fn switch(&mut self, r: &mut Rewriter, switch: Switch) {
        self.expect(switch.merge, None);
        r.walk_switch(self, switch);
        self.joins.pop();
    }

    fn repeat(&mut self, r: &mut Rewriter, repeat: Loop) {
        let outer = self.joins.len();
        let carried = self.stored_in(r, &repeat);
        self.expect(repeat.merge, None);
        for &slot in &carried {
            r[repeat.entry].args.push(self.slots.slots[slot].value);
            self.add_param(r, repeat.header, slot);
        }
        self.expect(repeat.next, None);
        self.expect(repeat.header, Some(carried));
        r.walk_loop(self, repeat);
        self.joins.truncate(outer);
    }

    fn edge(&mut self, r: &mut Rewriter, edge: Edge) {
        let label = r[edge].target;
        let Some(join) = self.joins.iter_mut().rfind(|join| join.label == label) else {
            return;
        };
        match &join.carried {
            // This is the loop's entry, which `repeat` has given its arguments.
            Some(_) if r[edge].args.len() == r[label].params.len() => {}
            Some(carried) => {
                let values = carried.iter().map(|&slot| self.slots.slots[slot].value);
                r[edge].args.extend(values);
            }
            None => {
                let (slots, survey) = (&self.slots, &self.survey);
                let is_needed =
                    |&slot: &usize| survey.outlives(r, slots.slots[slot].variable, label);
                let changed = slots.set_since(join.searched).filter(is_needed);
                join.changed.extend(changed);
                join.searched = self.slots.checkpoint();
                let held = |&slot: &usize| (slot, self.slots.slots[slot].value);
                join.arrivals
                    .push((edge, join.changed.iter().map(held).collect()));
            }
        }
    }

    fn join(&mut self, r: &mut Rewriter, label: Label) {
        let is_due = |join: &&mut Join| join.label == label && join.carried.is_none();
        let Some(join) = self.joins.iter_mut().rfind(is_due) else {
            return;
        };
        let arrivals = std::mem::take(&mut join.arrivals);
        let (changed, checkpoint) = (std::mem::take(&mut join.changed), join.checkpoint);
        self.roll_back(checkpoint);
        for slot in changed {
            let before = self.slots.slots[slot].value;
            for (edge, changes) in &arrivals {
                let found = changes.binary_search_by_key(&slot, |&(slot, _)| slot);
                let value = found.map_or(before, |index| changes[index].1);
                r[*edge].args.push(value);
            }
            self.add_param(r, label, slot);
        }
    }
}
