//! Walks that only look. To change code, use the rewriter.

use super::{Block, Exit, FunctionId, FunctionKind, Module, Op, Stmt, Value, VariableId};
use crate::arena::Table;

/// Visits every statement at any depth, a construct before what is inside it.
pub fn each_stmt<'a>(block: &'a Block, visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in &block.stmts {
        visit(stmt);
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks() {
                each_stmt(inner, visit);
            }
        }
    }
}

/// Visits every instruction at any depth, in the order of the text.
pub fn each_inst(block: &Block, visit: &mut dyn FnMut(Value)) {
    for stmt in &block.stmts {
        each_inst_in(stmt, visit);
    }
}

#[inline(always)]
pub fn each_inst_in(stmt: &Stmt, visit: &mut dyn FnMut(Value)) {
    match stmt {
        Stmt::Inst(value) => visit(*value),
        _ => {
            for inner in stmt.blocks() {
                each_inst(inner, visit);
            }
        }
    }
}

/// Visits `block` and every block inside it, outer ones first.
pub fn each_block<'a>(block: &'a Block, visit: &mut dyn FnMut(&'a Block)) {
    visit(block);
    for stmt in &block.stmts {
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks() {
                each_block(inner, visit);
            }
        }
    }
}

/// Like [`each_block`], for passes that rearrange blocks without changing what they compute.
pub fn each_block_mut(block: &mut Block, visit: &mut dyn FnMut(&mut Block)) {
    visit(block);
    for stmt in &mut block.stmts {
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks_mut() {
                each_block_mut(inner, visit);
            }
        }
    }
}

impl Module {
    /// Visits every use of a value at any depth: operands, tests, arguments and results.
    pub fn each_use(&self, block: &Block, visit: &mut dyn FnMut(Value)) {
        for stmt in &block.stmts {
            self.each_use_in(stmt, visit);
        }
        for &value in self.exit_values(&block.exit) {
            visit(value);
        }
    }

    pub fn each_use_in(&self, stmt: &Stmt, visit: &mut dyn FnMut(Value)) {
        let (direct, mut index) = (self.direct_uses(stmt), 0);
        while index < direct.len() {
            visit(direct[index]);
            index += 1;
        }
        if !matches!(stmt, Stmt::Inst(_)) {
            for inner in stmt.blocks() {
                self.each_use(inner, visit);
            }
        }
    }

    /// What a statement uses before it enters any block of its own.
    #[inline(always)]
    pub fn direct_uses<'a>(&'a self, stmt: &'a Stmt) -> &'a [Value] {
        match stmt {
            Stmt::Inst(value) => self.operands(*value),
            Stmt::If(branch) => std::slice::from_ref(&branch.condition),
            Stmt::Switch(switch) => std::slice::from_ref(&switch.selector),
            Stmt::Loop(repeat) => &self[repeat.entry].args,
        }
    }

    /// The arguments of a jump, or the result of a return.
    pub fn exit_values<'a>(&'a self, exit: &'a Exit) -> &'a [Value] {
        match exit {
            Exit::Jump(edge) => &self[*edge].args,
            Exit::Return(result) => result.as_slice(),
            _ => &[],
        }
    }

    /// How often each value is used in the functions that can run.
    pub fn use_counts(&self) -> Table<Value, u32> {
        let mut counts = Table::default();
        for function in self.reachable_functions() {
            self.each_use(&self[function].body, &mut |value| counts[value] += 1);
        }
        counts
    }

    /// The variables that the functions that can run mention.
    pub fn used_variables(&self) -> Table<VariableId, bool> {
        let mut used = Table::default();
        for function in self.reachable_functions() {
            self.each_use(&self[function].body, &mut |value| {
                if let Op::Variable(variable) = self.op(value) {
                    used[variable] = true;
                }
            });
        }
        used
    }

    /// Whether `functions` call into another compilation unit, which may use any global.
    pub fn is_open(&self, functions: &[FunctionId]) -> bool {
        (functions.iter()).any(|&id| self[id].kind == FunctionKind::External)
    }

    /// The functions that can run, each after those that it calls, with `main` last.
    ///
    /// Code in another compilation unit may call any function, so a call of it reaches them all.
    pub fn reachable_functions(&self) -> Vec<FunctionId> {
        if self.functions.len() == 1 {
            return vec![self.main()];
        }
        let (mut order, mut seen) = (Vec::new(), Table::default());
        seen[self.main()] = true;
        self.reach_callees(self.main(), &mut order, &mut seen);
        let is_open = self.is_open(&order);
        for (id, function) in self.functions.iter() {
            let is_root = match function.kind {
                FunctionKind::Defined => is_open,
                FunctionKind::External => false,
                FunctionKind::SubroutineType(_) | FunctionKind::Subroutine(..) => true,
            };
            if is_root {
                self.reach(id, &mut order, &mut seen);
            }
        }
        order.push(self.main());
        order
    }

    fn reach(
        &self,
        id: FunctionId,
        order: &mut Vec<FunctionId>,
        seen: &mut Table<FunctionId, bool>,
    ) {
        if !std::mem::replace(&mut seen[id], true) {
            self.reach_callees(id, order, seen);
            order.push(id);
        }
    }

    fn reach_callees(
        &self,
        caller: FunctionId,
        order: &mut Vec<FunctionId>,
        seen: &mut Table<FunctionId, bool>,
    ) {
        each_inst(&self[caller].body, &mut |value| {
            if let Op::Call(callee) = self.op(value) {
                self.reach(callee, order, seen);
            }
        });
    }
}
