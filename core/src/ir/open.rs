//! Code under open conditions: `#if`s that are decided only at run time.

use super::{Block, If, Module, Op, Stmt};
use crate::conditions::Condition;

impl Module {
    /// What an `if` tests, if it stands for an `#if`.
    pub fn open_test(&self, branch: &If) -> Option<Condition> {
        match self.op(branch.condition) {
            Op::Open(test) => Some(test),
            _ => None,
        }
    }

    /// Visits every statement in a block, together with the open condition under which it is
    /// compiled. `path` is the condition of the block itself.
    pub fn each_stmt_with_path(
        &self,
        block: &Block,
        path: Condition,
        visit: &mut dyn FnMut(&Stmt, Condition),
    ) {
        let conditions = &self.configurations.conditions;
        for stmt in &block.stmts {
            visit(stmt, path);
            for (index, inner) in stmt.blocks().enumerate() {
                let test = match stmt {
                    Stmt::If(branch) => self.open_test(branch),
                    _ => None,
                };
                let path = test.map_or(path, |test| conditions.arm(path, test, index == 0));
                self.each_stmt_with_path(inner, path, visit);
            }
        }
    }
}
