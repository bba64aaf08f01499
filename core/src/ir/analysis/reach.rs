//! Finds the code that can run, and counts the uses of each value, in one walk from `main`.

use std::ops::Range;

use crate::arena::{SparseTable, Table};
use crate::ir::{Block, FunctionId, FunctionKind, Module, Op, Stmt, Value};

#[derive(Debug, Default)]
pub struct Reach {
    pub functions: Vec<FunctionId>,
    pub has_external_calls: bool,
    pub instructions: Vec<Value>,
    /// The range of `instructions` that belongs to each function.
    pub extents: SparseTable<FunctionId, Range<usize>>,
    pub has_loop: Table<FunctionId, bool>,
    pub uses: Table<Value, u32>,
    is_reached: Table<FunctionId, bool>,
}

impl Reach {
    pub fn of(module: &Module) -> Reach {
        let mut reach = Reach::default();
        reach.function(module, module.main());
        let main = reach.functions.pop();
        let has_external_calls = reach.has_external_calls;
        for (id, function) in module.functions.iter() {
            let is_called_from_outside = match function.kind {
                FunctionKind::Defined => has_external_calls,
                FunctionKind::External => false,
                FunctionKind::SubroutineType(_) | FunctionKind::Subroutine(..) => true,
            };
            if is_called_from_outside {
                reach.function(module, id);
            }
        }
        reach.functions.extend(main);
        reach
    }

    fn function(&mut self, module: &Module, function: FunctionId) {
        if std::mem::replace(&mut self.is_reached[function], true) {
            return;
        }
        self.has_external_calls |= module[function].kind == FunctionKind::External;
        let start = self.instructions.len();
        let mut callees = Vec::new();
        self.block(module, function, &module[function].body, &mut callees);
        self.extents[function] = start..self.instructions.len();
        for callee in callees {
            self.function(module, callee);
        }
        self.functions.push(function);
    }

    fn block(
        &mut self,
        module: &Module,
        function: FunctionId,
        block: &Block,
        callees: &mut Vec<FunctionId>,
    ) {
        for stmt in &block.stmts {
            self.count(module.direct_uses(stmt));
            if let Stmt::Inst(value) = *stmt {
                self.instructions.push(value);
                if let Op::Call(callee) = module[value].op {
                    callees.push(callee);
                }
                continue;
            }
            self.has_loop[function] |= matches!(stmt, Stmt::Loop(_));
            for inner in stmt.blocks() {
                self.block(module, function, inner, callees);
            }
        }
        self.count(module.exit_values(&block.exit));
    }

    #[inline(always)]
    fn count(&mut self, mut used: &[Value]) {
        while let [value, rest @ ..] = used {
            self.uses[*value] += 1;
            used = rest;
        }
    }
}
