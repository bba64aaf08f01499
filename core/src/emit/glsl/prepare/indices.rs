//! Keeps index expressions out of variables, for ES 1.00.
//!
//! Appendix A of that version allows only expressions over constants and loop counters as indices.
//! `a[i + 1]` is valid, but `int k = i + 1; a[k]` is not. So such an expression is repeated at each
//! use, which is legal because it has no effects.

use crate::arena::Table;
use crate::emit::tree::{Hints, Printing};
use crate::ir::visit::each_stmt;
use crate::ir::{Loop, Module, Op, Stmt, Value};
use crate::language::Fact;

pub fn run(module: &mut Module, hints: &mut Hints) -> bool {
    if !module.target.version.has(Fact::OnlyCountedIndices) {
        return false;
    }
    let sizes = module.index_expression_sizes();
    let mut headers = Vec::new();
    let mut indices = Vec::new();
    for function in module.functions_with_loops() {
        each_stmt(&module[function].body, &mut |stmt| match stmt {
            Stmt::Loop(repeat) => {
                for counter in module.counters(repeat) {
                    headers.push(header_of(module, repeat, counter));
                }
            }
            Stmt::Inst(value) => {
                if matches!(module.op(*value), Op::Element | Op::ElementPlace) {
                    indices.push(module.operand(*value, 1));
                }
            }
            _ => {}
        });
    }
    for &index in &indices {
        mark(module, index, &sizes, hints);
    }
    for header in &headers {
        level_precision(module, header);
    }
    !headers.is_empty()
}

fn mark(module: &Module, value: Value, sizes: &Table<Value, u32>, hints: &mut Hints) {
    if sizes[value] > 1 {
        hints[value] = Printing::Repeated;
        for &operand in module.operands(value) {
            mark(module, operand, sizes, hints);
        }
    }
}

/// A counter, with the test and the step that use it.
fn header_of(module: &Module, repeat: &Loop, counter: Value) -> Vec<Value> {
    let steps = repeat.continuing.stmts.iter().filter_map(Stmt::as_inst);
    let test = module.loop_test(repeat).map(|test| test.condition);
    let users = steps.chain(test);
    let users = users.filter(|&user| module.operands(user).contains(&counter));
    users.chain([counter]).collect()
}

/// Gives everything in a loop's header one precision, as it has no room for a variable that
/// converts between them.
fn level_precision(module: &mut Module, header: &[Value]) {
    let highest = header.iter().map(|&value| module[value].precision).max();
    for &value in header {
        module[value].precision = highest.unwrap_or_default();
    }
}
