//! Liveness analysis: finds the components of each value that an output or a side effect depends
//! on. It walks each function backwards, and repeats a loop's body until no further component
//! becomes live.

use crate::arena::Table;
use crate::ir::visit::{each_block, each_inst};
use crate::ir::{Block, Edge, Exit, Label, Loop, Mask, Module, Op, Stmt, Value, VariableId};
use crate::language::{Direction, Storage};
use crate::sort::sort;

/// Each pass over a loop follows a value back through one iteration. After this many, all
/// parameters of its header count as live.
const MAX_PASSES: usize = 32;

/// The live components of each value. For a matrix, the mask lists columns. For a struct or an
/// array, it is either empty or full.
#[derive(Default)]
pub struct Liveness {
    masks: Table<Value, Mask>,
    /// The constructs that must stay, each identified by its merge: the label just after it.
    needed: Table<Label, bool>,
    is_read: Table<VariableId, bool>,
}

/// What follows the `if` or `switch` that a block is part of.
#[derive(Clone, Copy, Default)]
struct After {
    merge: Option<Label>,
    /// Whether all that follows is a `return` without a value.
    returns: bool,
}

impl Liveness {
    pub fn of(module: &Module) -> Liveness {
        let mut liveness = Liveness::default();
        for &user in module.instructions() {
            liveness.note_reads(module, user);
        }
        for function in module.reachable_functions() {
            liveness.block(module, &module[function].body, After::default());
        }
        liveness
    }

    #[inline(always)]
    pub fn mask(&self, value: Value) -> Mask {
        self.masks[value]
    }

    pub fn is_needed(&self, merge: Label) -> bool {
        self.needed[merge]
    }

    fn note_reads(&mut self, module: &Module, user: Value) {
        if let Op::Load | Op::Call(_) | Op::CallSubroutine | Op::Intrinsic(_) = module.op(user) {
            for &operand in module.operands(user) {
                if module.op(operand).is_place() {
                    self.is_read[module.root(operand)] = true;
                }
            }
        }
    }

    /// Whether an instruction must run even if nothing uses its value.
    fn is_root(&self, module: &Module, value: Value) -> bool {
        match module.op(value) {
            Op::Store(_) => {
                let variable = module.root(module.operand(value, 0));
                match module[variable].storage {
                    Storage::Local | Storage::Parameter(Direction::In) => self.is_read[variable],
                    Storage::Private => self.is_read[variable] || module.has_external_calls(),
                    _ => true,
                }
            }
            Op::Load | Op::Call(_) | Op::CallSubroutine | Op::Intrinsic(_) => {
                module.effects(value).is_observable()
            }
            _ => false,
        }
    }

    /// Marks what a block needs. Says whether the block has any effect, or leaves for another place
    /// than the one that follows its construct.
    fn block(&mut self, module: &Module, block: &Block, after: After) -> bool {
        let (mut is_needed, mut returns) = match block.exit {
            Exit::Jump(edge) => {
                let is_needed = self.edge(module, edge) || Some(module[edge].target) != after.merge;
                (is_needed, after.returns && !is_needed)
            }
            Exit::Return(None) => (!after.returns, true),
            Exit::Return(Some(result)) => {
                self.mark_all(&[result]);
                (true, false)
            }
            exit => (exit != Exit::FallThrough, false),
        };
        for stmt in block.stmts.iter().rev() {
            let does_something = match stmt {
                Stmt::Inst(value) => self.inst(module, *value),
                Stmt::Loop(repeat) => self.repeat(module, repeat),
                _ => self.choice(module, stmt, returns),
            };
            is_needed |= does_something;
            returns &= !does_something;
        }
        is_needed
    }

    /// Marks the arguments of the live parameters, and says whether there are any.
    fn edge(&mut self, module: &Module, edge: Edge) -> bool {
        let mut is_live = false;
        for (&param, &arg) in module.passed_by(edge) {
            let mask = self.masks[param];
            self.masks[arg] |= mask;
            is_live |= !mask.is_empty();
        }
        is_live
    }

    /// Marks what an `if` or a `switch` needs, and says whether it must stay.
    fn choice(&mut self, module: &Module, stmt: &Stmt, returns: bool) -> bool {
        let (merge, mut is_needed) = (stmt.merge(), false);
        for inner in stmt.blocks() {
            is_needed |= self.block(module, inner, After { merge, returns });
        }
        if let Some(merge) = merge.filter(|_| is_needed) {
            self.needed[merge] = true;
            self.mark_all(module.direct_uses(stmt));
        }
        is_needed
    }

    /// Marks what a loop needs, and says whether it must stay.
    fn repeat(&mut self, module: &Module, repeat: &Loop) -> bool {
        if !self.needed[repeat.merge] && !self.has_purpose(module, repeat) {
            return false;
        }
        self.needed[repeat.merge] = true;
        let carried = |liveness: &Liveness| -> Vec<Mask> {
            let params = module[repeat.header].params.iter();
            params.map(|&param| liveness.masks[param]).collect()
        };
        let mut passes = 0;
        loop {
            passes += 1;
            if passes == MAX_PASSES {
                self.mark_all(&module[repeat.header].params);
            }
            let before = carried(self);
            self.block(module, &repeat.continuing, After::default());
            self.block(module, &repeat.body, After::default());
            if !self.widen_results(module, repeat) && carried(self) == before {
                self.edge(module, repeat.entry);
                return true;
            }
        }
    }

    /// Keeps each result of a loop as wide as the value that the loop's test passes for it.
    /// Narrowing it would put a swizzle into the test, which then would not fit in the header of a
    /// `for`. Says whether any component became live.
    fn widen_results(&mut self, module: &Module, repeat: &Loop) -> bool {
        let Some(test) = module.loop_test(repeat) else {
            return false;
        };
        let mut carried = module[repeat.header].params.clone();
        sort(&mut carried);
        let mut has_grown = false;
        let results = &module[repeat.merge].params;
        for (&result, &arg) in results.iter().zip(&module[test.exit].args) {
            let wanted = (carried.binary_search(&arg)).map_or(Mask::ALL, |_| self.masks[arg]);
            let mask = self.masks[result];
            if !mask.is_empty() && !module.is_floating(arg) && !mask.covers(wanted) {
                self.masks[result] |= wanted;
                has_grown = true;
            }
        }
        has_grown
    }

    /// Whether a loop must stay: it never ends, has a live result or a side effect, or reads
    /// memory, in which case it may be waiting for another invocation.
    fn has_purpose(&self, module: &Module, repeat: &Loop) -> bool {
        let mut has_purpose = module.edges_to(repeat.merge).is_empty()
            || (module[repeat.merge].params.iter()).any(|&param| !self.masks[param].is_empty());
        for part in [&repeat.body, &repeat.continuing] {
            each_inst(part, &mut |value| {
                has_purpose = has_purpose
                    || self.is_root(module, value)
                    || module.effects(value).reads_memory();
            });
            each_block(part, &mut |block| {
                has_purpose |= matches!(block.exit, Exit::Return(_) | Exit::Discard);
            });
        }
        has_purpose
    }

    fn mark_all(&mut self, values: &[Value]) {
        for &value in values {
            self.masks[value] = Mask::ALL;
        }
    }

    /// Marks the operands that a live instruction needs, and says whether it is live.
    fn inst(&mut self, module: &Module, value: Value) -> bool {
        if self.is_root(module, value) {
            self.masks[value] = Mask::ALL;
        }
        let (mask, operands) = (self.masks[value], module.operands(value));
        if mask.is_empty() {
            return false;
        }
        let ty = module.ty(value);
        match module.op(value) {
            Op::Swizzle(swizzle) => {
                let read = swizzle.then((mask & Mask::first(swizzle.width())).swizzle());
                self.masks[operands[0]] |= read.mask();
            }
            Op::Construct if !ty.is_aggregate() && operands.len() > 1 => {
                self.parts(module, value, mask);
            }
            Op::Element if module.ty(operands[0]).is_matrix() => match module.fixed_index(value) {
                Some(column) => self.masks[operands[0]] |= Mask::lane(column as u8),
                None => self.mark_all(operands),
            },
            op if ty.is_vector() && op.is_componentwise() => {
                for &operand in operands {
                    let is_vector = module.ty(operand).is_vector();
                    self.masks[operand] |= if is_vector { mask } else { Mask::ALL };
                }
            }
            _ => self.mark_all(operands),
        }
        true
    }

    /// Marks the components of a constructor's operands that end up in `mask`.
    fn parts(&mut self, module: &Module, construct: Value, mask: Mask) {
        // The mask of a matrix has one bit for each column, and so for each operand.
        let is_matrix = module.ty(construct).is_matrix();
        let mut position = 0;
        for &part in module.operands(construct) {
            for lane in 0..if is_matrix { 1 } else { module.width(part) } {
                if mask.has(position) && is_matrix {
                    self.masks[part] = Mask::ALL;
                } else if mask.has(position) {
                    self.masks[part] |= Mask::lane(lane);
                }
                position += 1;
            }
        }
    }
}
