//! Refuses a function that is past the limits of WGSL, which Chrome enforces.

use crate::diagnostic::Problem;
use crate::emit::tree::{Function, Stmt};
use crate::ir::Module;
use crate::limits;

pub fn check(module: &Module, function: &Function) -> Result<(), Problem> {
    let source = &module[function.id];
    let (message, help) = if function.params.len() > limits::WGSL_PARAMETERS {
        let limit = limits::WGSL_PARAMETERS;
        let help = if function.id == module.main() {
            "each location of an input is a parameter, so use fewer inputs"
        } else {
            "pass them in a struct"
        };
        (
            format!("has more than the {limit} parameters that WGSL allows"),
            help,
        )
    } else if depth(&function.body) > limits::WGSL_NESTING {
        let limit = limits::WGSL_NESTING;
        let help = "split the function, or use a `switch` in place of a long chain of `else if`";
        (
            format!("nests deeper than the {limit} levels that WGSL allows"),
            help,
        )
    } else {
        return Ok(());
    };
    let problem = Problem::error(format!("`{}` {message}", source.name)).at(source.span);
    Err(problem.help(help))
}

/// The depth of a block as Chrome counts it: one level for each block, statement and case. So an `if`
/// takes two levels, and an `else if` one more.
fn depth(block: &[Stmt]) -> usize {
    1 + block.iter().map(stmt_depth).max().unwrap_or(0)
}

fn stmt_depth(stmt: &Stmt) -> usize {
    1 + match stmt {
        Stmt::If(_, then, otherwise) => match &otherwise[..] {
            [chained @ Stmt::If(..)] => depth(then).max(stmt_depth(chained)),
            _ => depth(then).max(depth(otherwise)),
        },
        // A loop that does not fit into a `for` has a block around it, and one for its step.
        Stmt::Loop(repeat) if repeat.step.len() > 1 => 1 + depth(&repeat.body).max(3),
        Stmt::Loop(repeat) => depth(&repeat.body),
        Stmt::Switch(_, cases) => {
            1 + cases
                .iter()
                .map(|case| depth(&case.body))
                .max()
                .unwrap_or(0)
        }
        _ => 0,
    }
}
