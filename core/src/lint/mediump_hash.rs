//! Warns of a hash such as `fract(sin(x) * 43758.5)` at `mediump` or `lowp`. A 16-bit float above
//! 1,024 has no fractional part, so the hash is nearly always zero.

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
    // A factor that does not fit in 16 bits at all is reported by `constant_out_of_range`.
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
