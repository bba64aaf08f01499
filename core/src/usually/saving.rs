//! Counts the operations that specializing saves.
//!
//! The body of a loop counts once for each iteration, if their number is known. If it counted once,
//! unrolling `for (int i = 0; i < taps; i++)` for the usual `taps` would look like a loss.

use crate::arena::Table;
use crate::ir::visit::each_stmt;
use crate::ir::{Label, Loop, Module, Stmt};
use crate::link::Modules;
use crate::opt::loops::simulate;
use crate::opt::weighted_operation_count;
use crate::report::Change;

/// A longer loop counts as this many iterations.
const MAX_ITERATIONS: usize = 64;

/// Counts the operations of the `general` stage. Each loop is weighted by its number of iterations in
/// `specialized`, as that is how often it runs with the usual values.
pub(super) fn before(general: &Module, specialized: &Module) -> Change {
    let mut usual: Table<Label, Option<usize>> = Table::default();
    for function in specialized.functions_with_loops() {
        each_stmt(&specialized[function].body, &mut |stmt| {
            if let Stmt::Loop(repeat) = stmt {
                usual[repeat.header] = Some(iterations(specialized, repeat));
            }
        });
    }
    let before = weighted_operation_count(general, &|repeat| {
        usual[repeat.header].unwrap_or_else(|| iterations(general, repeat))
    });
    Change {
        before,
        after: before,
    }
}

/// Counts the operations again, once the optimizer has made use of the constants.
pub fn note_after(modules: &mut Modules) {
    for id in modules.handles() {
        let (module, artifacts) = modules.edit(id);
        if let Some(operations) = &mut artifacts.usual.operations {
            operations.after = weighted_operation_count(module, &|it| iterations(module, it));
        }
    }
}

/// How often the body of a loop runs at most, or 1 if that is not known.
fn iterations(module: &Module, repeat: &Loop) -> usize {
    let (mut header, mut may_break) = (simulate::entry(module, repeat), false);
    if header.iter().all(Option::is_none) {
        return 1;
    }
    for count in 0..MAX_ITERATIONS {
        let iteration = simulate::iteration(module, repeat, &header);
        may_break |= iteration.may_break;
        match iteration.next {
            Some(next) => header = next,
            None => return count.max(1),
        }
    }
    if may_break { 1 } else { MAX_ITERATIONS }
}
