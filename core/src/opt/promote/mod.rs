//! Builds SSA: turns variables into values, and splits structs and arrays into their leaves.
//!
//! ```text
//! store x, 1; if c { store x, 2 }; load x    =>    if c { -> L(2) } else { -> L(1) }; L(x)
//! ```
//!
//! It is legal for a variable that only loads and stores of one function touch. An output or an
//! `out` parameter is promoted too, and then written once on each way out.

mod slots;
mod usage;

use crate::arena::Table;
use crate::ir::visit::each_inst;
use crate::ir::{
    Action, Block, Edge, FunctionId, If, Label, Loop, Module, Op, Rewrite, Rewriter, Switch, Value,
    VariableId,
};
use crate::language::{Behavior, Direction, Stage, Storage};
use slots::Slots;
use usage::{Form, Survey};

/// Outputs stay candidates for good, so unless `always` is set they alone do not start the pass.
pub fn run(module: &mut Module, always: bool) -> bool {
    let functions = module.reachable_functions();
    let survey = Survey::of(module, &functions);
    let mut pass = Promote {
        candidates: survey.candidates(module),
        survey,
        slots: Slots::default(),
        joins: Vec::new(),
    };
    let (mut rewriter, mut changed) = (Rewriter::new(module), false);
    for function in functions {
        let mut candidates = pass.candidates[function].iter();
        if candidates.any(|&(variable, _)| always || !is_written_back(&rewriter, variable)) {
            rewriter.rewrite(&mut pass, function);
            changed = true;
        }
    }
    changed
}

fn is_written_back(module: &Module, variable: VariableId) -> bool {
    matches!(
        module[variable].storage,
        Storage::Output | Storage::Parameter(Direction::Out | Direction::InOut)
    )
}

/// A label of a construct that is being rewritten.
struct Join {
    label: Label,
    checkpoint: usize,
    /// For a loop's header: the slots that have a parameter.
    carried: Option<Vec<usize>>,
    /// Each edge so far, with the slots that changed on the way to it.
    arrivals: Vec<(Edge, Vec<(usize, Value)>)>,
}

struct Promote {
    survey: Survey,
    candidates: Table<FunctionId, Vec<(VariableId, Form)>>,
    slots: Slots,
    joins: Vec<Join>,
}

impl Promote {
    fn expect(&mut self, label: Label, carried: Option<Vec<usize>>) {
        self.joins.push(Join {
            label,
            checkpoint: self.slots.checkpoint(),
            carried,
            arrivals: Vec::new(),
        });
    }

    /// A local that is declared inside a construct needs no parameter on its labels.
    fn outlives(&self, module: &Module, slot: usize, label: Label) -> bool {
        let variable = self.slots.slots[slot].variable;
        let (extent, region) = (self.survey.extent(variable), self.survey.regions[label]);
        module[variable].storage != Storage::Local
            || extent.first < region.first
            || extent.last > region.last
    }

    fn add_param(&mut self, r: &mut Rewriter, label: Label, slot: usize) {
        let known = self.slots.slots[slot];
        let ty = r.ty(known.value);
        let param = r.add_param(label, ty, known.precision);
        r.suggest_name(param, Some(known.name));
        self.slots.set(slot, param);
    }

    fn flush(&mut self, r: &mut Rewriter) {
        for &(variable, _) in &self.candidates[r.function] {
            if is_written_back(r, variable) {
                let place = r.place_of(variable);
                self.slots.flush(r, place);
            }
        }
    }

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
        stored.sort_unstable();
        stored.dedup();
        stored.retain(|&slot| self.outlives(module, slot, repeat.header));
        stored
    }
}

impl Rewrite for Promote {
    fn start(&mut self, r: &mut Rewriter) {
        self.slots.clear();
        for &(variable, form) in &self.candidates[r.function] {
            self.slots.declare(r, variable, form);
        }
    }

    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let op = r.op(value);
        if matches!(op, Op::Intrinsic(intrinsic) if intrinsic.behavior == Behavior::EmitVertex) {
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
        self.slots.roll_back(checkpoint);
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
            // The entry has its arguments already.
            Some(_) if r[edge].args.len() == r[label].params.len() => {}
            Some(carried) => {
                let values = carried.iter().map(|&slot| self.slots.slots[slot].value);
                r[edge].args.extend(values);
            }
            None => join
                .arrivals
                .push((edge, self.slots.changes(join.checkpoint))),
        }
    }

    fn join(&mut self, r: &mut Rewriter, label: Label) {
        let is_due = |join: &&mut Join| join.label == label && join.carried.is_none();
        let Some(join) = self.joins.iter_mut().rfind(is_due) else {
            return;
        };
        let arrivals = std::mem::take(&mut join.arrivals);
        self.slots.roll_back(join.checkpoint);
        let changes = arrivals.iter().flat_map(|(_, changes)| changes);
        let mut changed: Vec<usize> = changes.map(|&(slot, _)| slot).collect();
        changed.sort_unstable();
        changed.dedup();
        changed.retain(|&slot| self.outlives(r, slot, label));
        for slot in changed {
            let before = self.slots.slots[slot].value;
            for (edge, changes) in &arrivals {
                let found = changes.binary_search_by_key(&slot, |&(slot, _)| slot);
                r[*edge]
                    .args
                    .push(found.map_or(before, |index| changes[index].1));
            }
            self.add_param(r, label, slot);
        }
    }
}
