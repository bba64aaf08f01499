//! Marks a value as exact if it reaches an operation that magnifies rounding errors, so that the
//! smallest error can give a quite different result.
//!
//! ```text
//! floor(n * 7.0 / 12.0)       as floor(n * (7.0 / 12.0)), it could give 6 for n = 12
//! v * 0.0 == 0.0              tests for infinity and NaN, so it must not become `true`
//! ```

use super::{BackwardSlice, feeding};
use crate::ir::{Exactness, Module, Op, Value, fold};
use crate::language::{IntrinsicKind, Math, Type};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut seeds = Vec::new();
    for &value in module.instructions() {
        if !module[value].is_exact() && magnifies(module, value) {
            seeds.push(value);
        }
    }
    if seeds.is_empty() {
        return false;
    }
    for value in feeding(module, |module| BackwardSlice::of_values(module, &seeds)) {
        if let Op::Math(_) | Op::Convert | Op::Intrinsic(_) = module.op(value) {
            module[value].exactness = module[value].exactness.max(Exactness::Exact);
        }
    }
    true
}

/// Whether the result of an operation can jump when its operands change in the last bit.
pub fn magnifies(module: &Module, value: Value) -> bool {
    use Math::*;
    let takes_floats = || {
        let operand = module.ty(module.operand(value, 0));
        module.types.contains(operand, &Type::is_float)
    };
    match module[value].op {
        Op::Math(Floor | Ceil | Trunc | Round | RoundEven | Fract | Mod) => true,
        Op::Math(IsNan | IsInf | FloatBitsToInt | FloatBitsToUint) => true,
        Op::Math(Equal | NotEqual | AllEqual | AnyNotEqual) => takes_floats(),
        Op::Math(Less | LessEqual | Greater | GreaterEqual) => {
            let mut operands = module.operands(value).iter();
            takes_floats() && operands.any(|&operand| is_zero_if_finite(module, operand))
        }
        Op::Convert => !module.ty(value).is_float() && takes_floats(),
        Op::Intrinsic(call) => matches!(call.kind, IntrinsicKind::Modf | IntrinsicKind::Truncate),
        _ => false,
    }
}

/// Whether a value is `x * 0.0` or `x - x`, or is the `dot`, `abs` or `length` form of one. Authors
/// use these to detect infinity and NaN.
fn is_zero_if_finite(module: &Module, value: Value) -> bool {
    let is_zero = |&operand: &Value| {
        let scalars = module.constant(operand).unwrap_or(&[1]);
        (scalars.iter()).all(|&bits| fold::number(module.scalar(operand), bits) == 0.0)
    };
    match (module.op(value), module.operands(value)) {
        (Op::Math(Math::Mul | Math::Dot), factors) if factors.iter().any(is_zero) => true,
        (Op::Math(Math::Sub), [first, second]) => first == second,
        (Op::Math(Math::Abs | Math::Length), &[operand]) => is_zero_if_finite(module, operand),
        _ => false,
    }
}
