//! Warns of a `%` or a built-in function whose arguments always lie where its result is undefined
//! (chapter 8), such as `sqrt` of a negative number.

use super::operands::{in_some_lane, numbers};
use crate::diagnostic::{Lint, Problem};
use crate::ir::{Module, Range, Value};
use crate::language::Math::{self, *};

const NOT_A_NUMBER: &str = "most GPUs give NaN, and some a number, such as zero";

pub fn check(module: &Module, value: Value, math: Math) -> Option<Problem> {
    let first_is = |test: fn(Range) -> bool| in_some_lane(module, value, |[x]| test(x));
    let (fault, note, help) = match math {
        Pow if first_is(is_negative) => (
            "a negative base",
            "some drivers give NaN, and others compute a product or take the absolute value",
            "use `abs(x)` or `max(x, 0.0)` as the base, or write the power as a product",
        ),
        Pow if in_some_lane(module, value, |[x, y]| x.high <= 0.0 && y.high <= 0.0) => (
            "a base of zero, unless the exponent is positive",
            "some GPUs give NaN or infinity, and others zero or one",
            "keep the base above zero with `max`",
        ),
        Rem if in_some_lane(module, value, |[x, y]| is_negative(x) || is_negative(y)) => (
            "a negative operand",
            "some drivers give a negative remainder, and others a positive one",
            "add a multiple of the divisor first, so that both operands are positive",
        ),
        Sqrt if first_is(is_negative) => ("a negative argument", NOT_A_NUMBER, "check its sign"),
        Log | Log2 | InverseSqrt if first_is(|x| x.high <= 0.0) => (
            "an argument that is never positive",
            NOT_A_NUMBER,
            "check its sign",
        ),
        Asin | Acos | Atanh if first_is(|x| x.low > 1.0 || x.high < -1.0) => (
            "an argument outside -1..1",
            NOT_A_NUMBER,
            "scale or clamp it",
        ),
        Atanh if first_is(|x| x.low >= 1.0 || x.high <= -1.0) => (
            "an argument of 1 or -1",
            "some GPUs give infinity, and others the largest number or NaN",
            "keep it inside -1..1",
        ),
        Atan2 if in_some_lane(module, value, |[y, x]| is_only_zero(y) && is_only_zero(x)) => (
            "two zeros",
            "some GPUs give zero, and others NaN or a quarter turn",
            "avoid the call in this case",
        ),
        Acosh if first_is(|x| x.high < 1.0) => {
            ("an argument below 1", NOT_A_NUMBER, "scale or clamp it")
        }
        Normalize if is_zero(module, module.operand(value, 0)) => {
            ("a vector of zeros", NOT_A_NUMBER, "test the length first")
        }
        Clamp if in_some_lane(module, value, |[_, low, high]| low.low > high.high) => (
            "reversed bounds",
            "a GPU gives either bound, depending on whether it applies `min` or `max` first",
            "swap the last two arguments",
        ),
        SmoothStep if has_equal_edges(module, value) => (
            "equal edges",
            "it divides by zero, so some GPUs give a step, and others NaN",
            "write `step(edge, x)`",
        ),
        SmoothStep if has_reversed_edges(module, value) => (
            "a first edge that is not below the second",
            "most drivers give a falling curve, but Metal and some mobile GPUs need not",
            "write `1.0 - smoothstep(low, high, x)`",
        ),
        _ => return None,
    };
    let message = format!("`{}` is undefined for {fault}", math.spelling());
    let warning = Lint::OutOfDomain.warning(message).at(module[value].span);
    Some(warning.note(note).help(help))
}

fn is_negative(range: Range) -> bool {
    range.low < 0.0 && range.high <= 0.0
}

fn is_only_zero(range: Range) -> bool {
    range.low == 0.0 && range.high == 0.0
}

fn is_zero(module: &Module, vector: Value) -> bool {
    module.constant(vector).is_some() && numbers(module, vector).all(|number| number == 0.0)
}

fn has_equal_edges(module: &Module, call: Value) -> bool {
    module.operand(call, 0) == module.operand(call, 1)
}

/// Besides comparing the ranges of the edges, this recognizes `smoothstep(r + 0.1, r, x)` for any
/// `r`.
fn has_reversed_edges(module: &Module, call: Value) -> bool {
    let sums = [0, 1].map(|index| module.as_sum(module.operand(call, index)));
    matches!(sums, [Some((a, first)), Some((b, second))] if a == b && first >= second)
        || in_some_lane(module, call, |[first, second]| first.low >= second.high)
}
