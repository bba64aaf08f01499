//! `fract(sin(x) * 43758.5)` in 16 bits, where a number past 1,024 has no fraction.

use super::operands::numbers;
use crate::diagnostic::{Lint, Problem};
use crate::ir::fold::LARGEST_HALF;
use crate::ir::{Module, Op, Value};
use crate::language::Math;

const FIRST_WITHOUT_FRACTION: f64 = 1024.0;

pub fn check(module: &Module, value: Value, math: Math) -> Option<Problem> {
    if !matches!(math, Math::Fract) {
        return None;
    }
    let product = module.operand(value, 0);
    let (Op::Math(Math::Mul), &[a, b]) = (module.op(product), module.operands(product)) else {
        return None;
    };
    // A larger factor is a finding already.
    let is_large = |factor: f64| (FIRST_WITHOUT_FRACTION..=LARGEST_HALF).contains(&factor.abs());
    let is_hash = |wave, factor| {
        matches!(module.op(wave), Op::Math(Math::Sin | Math::Cos))
            && numbers(module, factor).any(is_large)
    };
    if !module[product].precision.is_reduced() || !(is_hash(a, b) || is_hash(b, a)) {
        return None;
    }
    let precision = module[product].precision.keyword()?;
    let warning = Lint::MediumpHash.warning(format!("this hash is computed at `{precision}`"));
    let note = "desktop GPUs ignore precisions, but most mobile ones give zero nearly everywhere";
    let help = "declare its argument `highp`";
    Some(warning.at(module[value].span).note(note).help(help))
}
