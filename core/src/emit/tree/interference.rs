//! Finds the [`Footprint`] of each *holder*: each value that needs a variable.
//!
//! An output or `out` parameter that only this function touches takes part too, as an *output
//! slot*, represented by the value of its place. A value that ends up in it can then be computed
//! there directly.

use super::footprint::{Footprint, Time};
use super::schedule::{Placement, Schedule};
use crate::arena::Table;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Block, Edge, Exit, Label, Loop, Mask, Module, Op, Stmt, Value};

/// Tells which holders each statement of the text reads and writes.
#[derive(Clone, Copy)]
pub struct Holders<'a> {
    pub module: &'a Module,
    pub schedule: &'a Schedule,
    pub slots: &'a [Value],
    pub is_slot: &'a Table<Value, bool>,
}

impl Holders<'_> {
    /// Visits the holders that the expression for `value` reads.
    pub fn each_read(&self, value: Value, visit: &mut dyn FnMut(Value)) {
        if !self.schedule.is_inline(self.module, value) || self.is_slot[value] {
            return visit(value);
        }
        if !self.module.is_floating(value) {
            for &operand in self.module.operands(value) {
                self.each_read(operand, visit);
            }
        }
    }

    /// The holder that `value` is a plain copy of, if there is one.
    pub fn source(&self, value: Value) -> Option<Value> {
        if !self.schedule.is_inline(self.module, value) {
            return Some(value);
        }
        self.loaded_slot(value)
    }

    pub fn loaded_slot(&self, value: Value) -> Option<Value> {
        let place = (self.module.op(value) == Op::Load).then(|| self.module.operand(value, 0));
        place.filter(|&place| self.is_slot[place])
    }

    /// The output slot that a statement writes, and whether it writes all of it.
    pub fn stored_slot(&self, value: Value) -> Option<(Value, bool)> {
        let Op::Store(mask) = self.module.op(value) else {
            return None;
        };
        let place = self.module.operand(value, 0);
        self.is_slot[place].then_some((place, mask == Mask::ALL))
    }

    pub fn is_statement(&self, value: Value) -> bool {
        let placement = self.schedule.placement(value);
        matches!(placement, Placement::Variable | Placement::Effect)
    }
}

/// The footprints of the holders, which are numbered for this.
#[derive(Default)]
pub struct Footprints {
    numbers: Table<Value, Option<u32>>,
    all: Vec<Footprint>,
}

impl Footprints {
    pub fn number(&mut self, holder: Value) -> usize {
        if let Some(number) = self.numbers[holder] {
            return number as usize;
        }
        self.numbers[holder] = Some(self.all.len() as u32);
        self.all.push(Footprint::default());
        self.all.len() - 1
    }

    /// Merges the smaller of two footprints into the larger, unless they clash. Returns the holder
    /// of the larger and then that of the smaller.
    pub fn unite(&mut self, a: Value, b: Value) -> Option<[Value; 2]> {
        let mut pair = [(a, self.number(a)), (b, self.number(b))];
        if self.all[pair[0].1].size() < self.all[pair[1].1].size() {
            pair.swap(0, 1);
        }
        let [(kept, large), (gone, small)] = pair;
        if self.all[large].clashes_with(&self.all[small]) {
            return None;
        }
        let moved = std::mem::take(&mut self.all[small]);
        self.all[large].absorb(moved);
        Some([kept, gone])
    }
}

/// The holders whose contents are still needed, as a bit for each holder of the function.
#[derive(Clone, Default)]
struct Live(Vec<u64>);

impl Live {
    fn set(&mut self, bit: usize, is_live: bool) {
        self.widen(bit / 64 + 1);
        let word = &mut self.0[bit / 64];
        *word = *word & !(1 << (bit % 64)) | u64::from(is_live) << (bit % 64);
    }

    fn extend(&mut self, other: &Live) {
        self.widen(other.0.len());
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    /// Sets this to `new` without the bit `except`, and visits each bit that changes.
    fn follow(&mut self, new: &Live, except: Option<usize>, visit: &mut dyn FnMut(usize)) {
        self.widen(new.0.len());
        for (index, word) in self.0.iter_mut().enumerate() {
            let mut wanted = if index < new.0.len() { new.0[index] } else { 0 };
            if let Some(bit) = except
                && bit / 64 == index
            {
                wanted &= !(1 << (bit % 64));
            }
            while *word != wanted {
                let lowest = (*word ^ wanted).trailing_zeros();
                *word ^= 1 << lowest;
                visit(64 * index + lowest as usize);
            }
        }
    }

    fn widen(&mut self, words: usize) {
        if self.0.len() < words {
            self.0.resize(words, 0);
        }
    }
}

/// Adds the footprints of a function's holders.
pub fn find(holders: Holders, body: &Block, footprints: &mut Footprints) {
    let mut walk = Liveness {
        holders,
        first: footprints.all.len(),
        footprints,
        time: 0,
        at_last_write: Live::default(),
        at_labels: Vec::new(),
    };
    walk.block(body, &Live::default());
}

struct Liveness<'a> {
    holders: Holders<'a>,
    footprints: &'a mut Footprints,
    /// The number of the function's first holder.
    first: usize,
    time: Time,
    at_last_write: Live,
    /// What is live at each label that can be jumped to, without the label's parameters.
    at_labels: Vec<(Label, Live)>,
}

impl Liveness<'_> {
    /// Walks a block backwards, and returns what is live at its start.
    fn block(&mut self, block: &Block, next_case: &Live) -> Live {
        let mut live = match block.exit {
            Exit::Jump(edge) => self.edge(edge),
            Exit::FallThrough => next_case.clone(),
            Exit::Return(result) => {
                let mut live = Live::default();
                self.read(self.holders.slots, &mut live);
                self.read(result.as_slice(), &mut live);
                live
            }
            Exit::Discard | Exit::Unreachable => Live::default(),
        };
        for stmt in block.stmts.iter().rev() {
            match stmt {
                Stmt::Inst(value) if self.holders.is_statement(*value) => {
                    self.statement(*value, &mut live);
                }
                Stmt::Inst(_) => {}
                _ => live = self.construct(stmt, live),
            }
        }
        live
    }

    fn bit(&mut self, holder: Value) -> usize {
        self.footprints.number(holder) - self.first
    }

    fn read(&mut self, values: &[Value], live: &mut Live) {
        let holders = self.holders;
        for &value in values {
            holders.each_read(value, &mut |read| live.set(self.bit(read), true));
        }
    }

    /// Records writes. After a copy both sides are equal, so its source, `copied`, does not clash
    /// with its target.
    fn write(&mut self, written: &[Value], copied: Option<Value>, live: &Live) {
        let copied = copied.map(|copied| self.bit(copied));
        self.time += 1;
        self.at_last_write.follow(live, copied, &mut |bit| {
            self.footprints.all[self.first + bit].toggle_need(self.time);
        });
        for &holder in written {
            let number = self.footprints.number(holder);
            self.footprints.all[number].push_write(self.time);
        }
    }

    fn statement(&mut self, value: Value, live: &mut Live) {
        let module = self.holders.module;
        let mut operands = module.operands(value);
        match self.holders.stored_slot(value) {
            Some((slot, true)) => {
                self.write(&[slot], self.holders.source(operands[1]), live);
                live.set(self.bit(slot), false);
                operands = &operands[1..];
            }
            Some((slot, false)) => self.write(&[slot], None, live),
            None if self.holders.schedule.placement(value) == Placement::Effect => {}
            None => {
                self.write(&[value], self.holders.loaded_slot(value), live);
                // A parameter already holds its argument at the start of the function, so nothing
                // is written here.
                if !matches!(module.op(value), Op::Argument(_)) {
                    live.set(self.bit(value), false);
                }
            }
        }
        self.read(operands, live);
    }

    fn edge(&mut self, edge: Edge) -> Live {
        let edge = &self.holders.module[edge];
        let mut labels = self.at_labels.iter().rev();
        let at_label = labels.find(|(label, _)| *label == edge.target);
        let mut live = at_label.map(|(_, live)| live.clone()).unwrap_or_default();
        self.read(&edge.args, &mut live);
        live
    }

    /// Records what is live just after a label, where all its parameters are written at once.
    fn enter_label(&mut self, label: Label, mut live: Live) {
        let params = &self.holders.module[label].params;
        for &param in params {
            live.set(self.bit(param), true);
        }
        if !params.is_empty() {
            self.write(params, None, &live);
        }
        for &param in params {
            live.set(self.bit(param), false);
        }
        self.at_labels.push((label, live));
    }

    fn construct(&mut self, stmt: &Stmt, after: Live) -> Live {
        let outer_labels = self.at_labels.len();
        if let Some(merge) = stmt.merge() {
            self.enter_label(merge, after);
        }
        let mut live = Live::default();
        if let Stmt::Loop(repeat) = stmt {
            live = self.repeat(stmt, repeat);
        } else {
            let mut next_case = Live::default();
            for inner in stmt.blocks().rev() {
                next_case = self.block(inner, &next_case);
                live.extend(&next_case);
            }
            self.read(self.holders.module.direct_uses(stmt), &mut live);
        }
        self.at_labels.truncate(outer_labels);
        live
    }

    /// A value is live throughout a loop if it is needed after the loop, or is defined outside and
    /// read inside.
    fn repeat(&mut self, stmt: &Stmt, repeat: &Loop) -> Live {
        let mut around = self.read_from_outside(stmt);
        if let Some((_, after)) = self.at_labels.last() {
            around.extend(after);
        }
        self.enter_label(repeat.header, around);
        let continuing = self.block(&repeat.continuing, &Live::default());
        self.enter_label(repeat.next, continuing);
        self.block(&repeat.body, &Live::default());
        self.edge(repeat.entry)
    }

    fn read_from_outside(&mut self, construct: &Stmt) -> Live {
        let module = self.holders.module;
        let mut read = Live::default();
        let mut inside: Vec<Value> = module.params_of(construct).collect();
        for block in construct.blocks() {
            each_block(block, &mut |block| {
                self.read(module.exit_values(&block.exit), &mut read);
                if matches!(block.exit, Exit::Return(_)) {
                    self.read(self.holders.slots, &mut read);
                }
            });
            each_stmt(block, &mut |stmt| match stmt {
                Stmt::Inst(value) if !self.holders.is_statement(*value) => {}
                Stmt::Inst(value) => {
                    inside.push(*value);
                    self.read(module.operands(*value), &mut read);
                }
                _ => {
                    inside.extend(module.params_of(stmt));
                    self.read(module.direct_uses(stmt), &mut read);
                }
            });
        }
        for value in inside {
            read.set(self.bit(value), false);
        }
        read
    }
}
