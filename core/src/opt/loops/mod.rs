//! Passes over loops.

pub mod constants;
pub mod invariants;
mod simulate;
pub mod unroll;

use crate::ir::visit::each_stmt;
use crate::ir::{FunctionId, Loop, Module, Stmt};

/// The functions that have a loop which passes `test`.
fn functions_with(module: &Module, test: &dyn Fn(&Loop) -> bool) -> Vec<FunctionId> {
    let mut functions = module.reachable_functions();
    functions.retain(|&function| {
        let mut found = false;
        each_stmt(&module[function].body, &mut |stmt| {
            found = found || matches!(stmt, Stmt::Loop(repeat) if test(repeat));
        });
        found
    });
    functions
}
