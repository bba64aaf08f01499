//! Finds the values of one function that cannot share a variable: one is written while the other
//! is still needed.
//!
//! An output or `out` parameter that only this function touches takes part as a *home*, under the
//! value of its place, so that what ends up in it can be computed in it.

use super::schedule::{Placement, Schedule};
use crate::arena::Table;
use crate::ir::visit::{each_block, each_stmt};
use crate::ir::{Block, Edge, Exit, Label, Loop, Mask, Module, Op, Stmt, Value};

/// The values that need a variable, as the statements of the text see them.
#[derive(Clone, Copy)]
pub struct Holders<'a> {
    pub module: &'a Module,
    pub schedule: &'a Schedule,
    pub homes: &'a [Value],
}

impl Holders<'_> {
    /// Visits the holders that the expression for `value` reads.
    pub fn each_read(&self, value: Value, visit: &mut dyn FnMut(Value)) {
        if !self.schedule.is_inline(self.module, value) || self.homes.contains(&value) {
            return visit(value);
        }
        if !self.module.is_floating(value) {
            for &operand in self.module.operands(value) {
                self.each_read(operand, visit);
            }
        }
    }

    /// The holder whose content `value` is, with nothing done to it.
    pub fn source(&self, value: Value) -> Option<Value> {
        if !self.schedule.is_inline(self.module, value) {
            return Some(value);
        }
        self.loaded_home(value)
    }

    pub fn loaded_home(&self, value: Value) -> Option<Value> {
        let place = (self.module.op(value) == Op::Load).then(|| self.module.operand(value, 0));
        place.filter(|place| self.homes.contains(place))
    }

    /// The home that a statement writes, and whether it writes all of it.
    pub fn stored_home(&self, value: Value) -> Option<(Value, bool)> {
        let Op::Store(mask) = self.module.op(value) else {
            return None;
        };
        let place = self.module.operand(value, 0);
        (self.homes.contains(&place)).then_some((place, mask == Mask::ALL))
    }

    pub fn is_statement(&self, value: Value) -> bool {
        let placement = self.schedule.placement(value);
        matches!(placement, Placement::Variable | Placement::Effect)
    }
}

/// A sorted set of the holders whose contents are still needed.
#[derive(Clone, Default)]
struct Live(Vec<Value>);

impl Live {
    fn insert(&mut self, value: Value) {
        if let Err(position) = self.0.binary_search(&value) {
            self.0.insert(position, value);
        }
    }

    fn remove(&mut self, value: Value) {
        if let Ok(position) = self.0.binary_search(&value) {
            self.0.remove(position);
        }
    }

    fn extend(&mut self, other: &Live) {
        for &value in &other.0 {
            self.insert(value);
        }
    }
}

/// Adds to `neighbours` each pair of holders of one type that interfere.
pub fn find(holders: Holders, body: &Block, neighbours: &mut Table<Value, Vec<Value>>) {
    let mut walk = Walk {
        holders,
        neighbours,
        at_labels: Vec::new(),
    };
    walk.block(body, &Live::default());
}

struct Walk<'a> {
    holders: Holders<'a>,
    neighbours: &'a mut Table<Value, Vec<Value>>,
    /// What is live at each label that can be jumped to, its parameters aside.
    at_labels: Vec<(Label, Live)>,
}

impl Walk<'_> {
    /// What is live on entry.
    fn block(&mut self, block: &Block, next_case: &Live) -> Live {
        let mut live = match block.exit {
            Exit::Jump(edge) => self.edge(edge),
            Exit::FallThrough => next_case.clone(),
            Exit::Return(result) => {
                let mut live = Live::default();
                self.read(self.holders.homes, &mut live);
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

    fn read(&self, values: &[Value], live: &mut Live) {
        for &value in values {
            self.holders.each_read(value, &mut |read| live.insert(read));
        }
    }

    /// A copy leaves both sides equal, so it does not make them interfere.
    fn write(&mut self, holder: Value, copied: Option<Value>, live: &Live) {
        let module = self.holders.module;
        let ty = module.ty(holder);
        for &other in &live.0 {
            if module.ty(other) == ty && other != holder && Some(other) != copied {
                self.neighbours[holder].push(other);
                self.neighbours[other].push(holder);
            }
        }
    }

    fn statement(&mut self, value: Value, live: &mut Live) {
        let module = self.holders.module;
        let mut operands = module.operands(value);
        match self.holders.stored_home(value) {
            Some((home, true)) => {
                self.write(home, self.holders.source(operands[1]), live);
                live.remove(home);
                operands = &operands[1..];
            }
            Some((home, false)) => self.write(home, None, live),
            None => {
                self.write(value, self.holders.loaded_home(value), live);
                // An argument is there from the start of the function.
                if !matches!(module.op(value), Op::Argument(_)) {
                    live.remove(value);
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
            live.insert(param);
        }
        for &param in params {
            live.remove(param);
            self.write(param, None, &live);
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

    /// What is needed after a loop, or comes from outside and is read inside, is live all around it.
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

    fn read_from_outside(&self, construct: &Stmt) -> Live {
        let module = self.holders.module;
        let (mut read, mut inside) = (Live::default(), Vec::new());
        let define_params = |stmt: &Stmt, inside: &mut Vec<Value>| {
            inside.extend(
                stmt.labels()
                    .iter()
                    .flat_map(|&label| &module[label].params),
            );
        };
        define_params(construct, &mut inside);
        for block in construct.blocks() {
            each_block(block, &mut |block| {
                self.read(module.exit_values(&block.exit), &mut read);
                if matches!(block.exit, Exit::Return(_)) {
                    self.read(self.holders.homes, &mut read);
                }
            });
            each_stmt(block, &mut |stmt| match stmt {
                Stmt::Inst(value) if !self.holders.is_statement(*value) => {}
                Stmt::Inst(value) => {
                    inside.push(*value);
                    self.read(module.operands(*value), &mut read);
                }
                _ => {
                    define_params(stmt, &mut inside);
                    self.read(module.direct_uses(stmt), &mut read);
                }
            });
        }
        for value in inside {
            read.remove(value);
        }
        read
    }
}
