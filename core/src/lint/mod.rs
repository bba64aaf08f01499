//! Warns of code that is legal GLSL but behaves differently from one driver to another. Each lint
//! has its own file.
//!
//! A lint reports only code that affects the result. Most lints therefore read the optimized stage.
//! Those about uninitialized values read it as it was written, because the optimizer may turn such a
//! value into zero, and they follow each value to see whether it affects the result.
//!
//! Some lints report a certain fault, such as a division by a constant zero. Others can be wrong,
//! because they do not know which paths really run or what the application binds. For example,
//! `missing_return` reports an `else if` chain even if its conditions cover every case.

mod beyond_limits;
mod constant_out_of_range;
mod divergent_derivative;
mod division_by_zero;
mod mediump_frag_coord;
mod mediump_hash;
mod missing_return;
mod operands;
mod out_of_domain;
mod reachable;
mod shift_out_of_range;
mod uninitialized;
mod unset_output;
mod unset_read;
mod unset_varying;
mod unwritten_builtin;
mod webgl_index;
mod webgl_loop;

pub use uninitialized::{Port, Wire};
pub use unwritten_builtin::check as unwritten_builtins;

use crate::conditions::Configuration;
use crate::diagnostic::Problem;
use crate::ir::{Module, Op, Value};
use crate::language::Math;

type OfOperation = fn(&Module, Value, Math) -> Option<Problem>;

/// Reports the uninitialized values in one configuration of a program. The `modules` must be as
/// `lower` built them, and `wires` lists the varyings between them.
pub fn as_written(
    modules: &[&Module],
    wires: &[Wire],
    configuration: &Configuration,
) -> Vec<Problem> {
    let checks = [
        unset_read::check,
        unset_varying::check,
        unset_output::check,
        missing_return::check,
    ];
    let mut findings = Vec::new();
    for usage in uninitialized::uses(modules, wires, configuration) {
        findings.extend(checks.iter().filter_map(|check| check(&usage)));
    }
    findings
}

/// Reports the operations of an optimized stage whose result is undefined in every version. It looks only at the code that one of `configurations` runs.
pub fn undefined(module: &Module, configurations: &[Configuration]) -> Vec<Problem> {
    let checks = [
        out_of_domain::check,
        division_by_zero::check,
        shift_out_of_range::check,
    ];
    let mut findings = of_operations(
        module,
        &reachable::computations(module, configurations),
        &checks,
    );
    findings.extend(divergent_derivative::check(module));
    findings
}

/// Reports what an optimized stage needs and some drivers of its version lack, such as precision.
pub fn unfit(module: &Module) -> Vec<Problem> {
    let mut findings = Vec::new();
    if module.target.version.is_es() {
        let checks = [
            constant_out_of_range::check,
            mediump_frag_coord::check,
            mediump_hash::check,
        ];
        findings = of_operations(module, module.instructions(), &checks);
        findings.extend(constant_out_of_range::check_variables(module));
    }
    findings.extend(webgl_loop::check(module));
    findings.extend(webgl_index::check(module));
    findings.extend(beyond_limits::check(module));
    findings
}

fn of_operations(module: &Module, values: &[Value], checks: &[OfOperation]) -> Vec<Problem> {
    let mut findings = Vec::new();
    for &value in values {
        if let Op::Math(math) = module.op(value) {
            findings.extend(checks.iter().filter_map(|check| check(module, value, math)));
        }
    }
    findings
}
