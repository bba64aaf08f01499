//! Finds what a stage's outputs hold at each *emit point*, where the next stage takes them. That is
//! each `EmitVertex` in a geometry stage, and each return from `main` in any other.

use std::ops::Range;

use crate::arena::SparseTable;
use crate::ir::visit::each_inst_in;
use crate::ir::{Block, Exit, Lane, Mask, Module, Op, Stmt, Value, VariableId};
use crate::language::Stage;
use crate::link::interface::{Access, Leaf, ModuleId, Varying};

/// The value of every component of every varying, in order, or `None` where it is not known.
pub type State = Vec<Option<Lane>>;

/// Where the components of each varying lie in a [`State`].
pub fn ranges(varyings: &[Varying]) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |varying: &Varying| {
        let start = end;
        end += varying.leaves.last().map_or(0, Leaf::end);
        start..end
    };
    varyings.iter().map(range).collect()
}

/// The state at every emit point.
pub fn at_emit_points(module: &Module, id: ModuleId, varyings: &[Varying]) -> Vec<State> {
    let mut tracker = StoreTracker {
        module,
        ranges: SparseTable::default(),
        written: Vec::new(),
        at_return: false,
        found: Vec::new(),
    };
    let (mut at_start, mut at_call) = (State::new(), State::new());
    for (varying, range) in varyings.iter().zip(ranges(varyings)) {
        let port = varying.port(id);
        let is_unwritten = port.is_some_and(|port| !port.usage.is_written);
        at_start.resize(range.end, port.map(|_| Lane::Uninitialized));
        at_call.resize(range.end, is_unwritten.then_some(Lane::Uninitialized));
        if let Some(port) = port.filter(|_| !is_unwritten) {
            tracker.ranges[port.variable] = range.clone();
            tracker.written.push(range);
        }
    }
    for function in module.reachable_functions() {
        let is_main = function == module.main();
        tracker.at_return = is_main && module.target.stage != Stage::Geometry;
        let state = if is_main { &at_start } else { &at_call };
        tracker.block(&module[function].body, state.clone());
    }
    tracker.found
}

struct StoreTracker<'m> {
    module: &'m Module,
    /// The components of each output that is written somewhere.
    ranges: SparseTable<VariableId, Range<usize>>,
    /// The same ranges, as a list.
    written: Vec<Range<usize>>,
    /// Whether a return from the current function is an emit point.
    at_return: bool,
    found: Vec<State>,
}

impl StoreTracker<'_> {
    fn block(&mut self, block: &Block, mut state: State) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Inst(value) if self.module.emits_vertex(*value) => {
                    self.found.push(state.clone())
                }
                Stmt::Inst(value) => self.write(*value, &mut state, true),
                Stmt::If(branch) => {
                    self.block(&branch.then, state.clone());
                    self.block(&branch.otherwise, state.clone());
                    self.forget(stmt, &mut state);
                }
                // One of their blocks may run after another, so nothing that they write is known in
                // any of them.
                Stmt::Loop(_) | Stmt::Switch(_) => {
                    self.forget(stmt, &mut state);
                    for inner in stmt.blocks() {
                        self.block(inner, state.clone());
                    }
                }
            }
        }
        if self.at_return && matches!(block.exit, Exit::Return(_)) {
            self.found.push(state);
        }
    }

    /// Marks every component that the statement may write as unknown.
    fn forget(&self, stmt: &Stmt, state: &mut State) {
        each_inst_in(stmt, &mut |value| self.write(value, state, false));
    }

    fn write(&self, value: Value, state: &mut State, is_certain: bool) {
        let module = self.module;
        match module.op(value) {
            Op::Store(mask) => self.store(value, mask, state, is_certain),
            Op::Call(_) | Op::CallSubroutine => {
                for range in &self.written {
                    state[range.clone()].fill(None);
                }
            }
            Op::Intrinsic(_) => {
                for &operand in module.operands(value) {
                    if module.op(operand).is_place() {
                        state[self.ranges[module.root(operand)].clone()].fill(None);
                    }
                }
            }
            _ => {}
        }
    }

    fn store(&self, store: Value, mask: Mask, state: &mut State, is_certain: bool) {
        let module = self.module;
        let (place, stored) = (module.operand(store, 0), module.operand(store, 1));
        let components = &mut state[self.ranges[module.root(place)].clone()];
        if components.is_empty() {
            return;
        }
        let access = Access::of(module, place);
        if !access.is_fixed {
            return components[access.components].fill(None);
        }
        for (position, component) in access.written(mask).into_iter().enumerate() {
            components[component] = scalar_of(module, stored, position).filter(|_| is_certain);
        }
    }
}

/// Where the scalar at `position` in a value of any type comes from, if that is known.
fn scalar_of(module: &Module, value: Value, mut position: usize) -> Option<Lane> {
    if module.ty(value).width().is_some() {
        return Some(module.lane(value, position as u8));
    }
    if module.op(value) != Op::Construct {
        return Some(Lane::Constant(module.constant(value)?[position]));
    }
    for &part in module.operands(value) {
        let size = module.types.components(module.ty(part))?;
        if position < size {
            return scalar_of(module, part, position);
        }
        position -= size;
    }
    None
}
