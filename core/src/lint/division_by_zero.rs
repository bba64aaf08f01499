//! Warns of a division by a constant zero, whose result GLSL does not specify (section 5.9).

use super::operands::numbers;
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, Value};
use crate::language::Math;

pub fn check(module: &Module, value: Value, math: Math) -> Option<Problem> {
    let divides = matches!(math, Math::Div | Math::Rem | Math::Mod);
    if !divides || numbers(module, module.operand(value, 1)).all(|divisor| divisor != 0.0) {
        return None;
    }
    let (note, help) = if module.ty(value).is_float() {
        (
            "some GPUs give infinity or NaN, and others the largest number or zero",
            "avoid the division in this case, or write a large number where infinity is meant",
        )
    } else {
        (
            "some GPUs give zero, and others a number with all bits set",
            "avoid the division in this case",
        )
    };
    let warning = Lint::DivisionByZero.warning("this divides by zero");
    Some(warning.at(module[value].span).note(note).help(help))
}
