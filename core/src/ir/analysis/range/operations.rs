//! The transfer functions: the range of an operation's result, given the ranges of its operands.

use super::interval::{Range, SLACK};
use crate::ir::{Module, Value};
use crate::language::Math::{self, *};
use crate::language::Scalar;

const INT_MAX: f64 = i32::MAX as f64;
/// A factor that covers the error of `exp2` and `sqrt` at any precision.
const APPROXIMATION: f64 = 1.0625;

/// Gives the range of the operand at a position. Operands that are not asked for are not analyzed.
type Operands<'a> = &'a dyn Fn(usize) -> Range;

pub fn of_floats(module: &Module, value: Value, math: Math, of: Operands) -> Range {
    let count = module.operand_count(value);
    let is_square = || module.operand(value, 0) == module.operand(value, 1);
    let unless_nan = |range: Range| range.escaping_if((0..count).any(|i| of(i).may_escape));
    match math {
        Neg => of(0).negated(),
        Abs => of(0).abs(),
        Add => of(0).plus(of(1)).rounded(),
        Sub => of(0).plus(of(1).negated()).rounded(),
        Mul if is_square() => of(0).abs().times(of(0).abs()).rounded(),
        Mul => of(0).times(of(1)).rounded(),
        // A quotient may be off by 2.5 units in the last place, even where it is a whole number.
        Div if of(1).abs().low > 0.0 => of(0)
            .over(of(1))
            .rounded()
            .widened(&|size| 2.0 * SLACK * size),
        // On every GPU, these give the other operand if one is NaN.
        Min | Max | Clamp => {
            let (likely, certain) = (limited(math, of), limited(math, &|i| of(i).certain()));
            // `max(sqrt(x), 3.0)` has an upper bound only as long as `sqrt` is defined.
            if likely.high.is_finite() && !certain.high.is_finite() {
                return likely.escaping_if(true);
            }
            certain.escaping_if(math != Clamp && of(0).may_escape && of(1).may_escape)
        }
        Mix => mixed(of(0), of(1), of(2)),
        Floor => of(0).with_bounds(of(0).low.floor(), of(0).high.floor()),
        Ceil => of(0).with_bounds(of(0).low.ceil(), of(0).high.ceil()),
        Round | RoundEven | Trunc => of(0).with_bounds(of(0).low.floor(), of(0).high.ceil()),
        Step => Range::UNIT,
        Fract | SmoothStep => unless_nan(Range::UNIT),
        Sign => unless_nan(Range::new(-1.0, 1.0)),
        Sin | Cos => unless_nan(Range::new(-1.0 - SLACK, 1.0 + SLACK)),
        Exp | Length | Distance => unless_nan(Range::NOT_NEGATIVE),
        // GPUs only approximate the next four, and the last three are undefined for some operands.
        Exp2 => of(0).with_bounds(0.0, APPROXIMATION * libm::exp2(of(0).high.max(0.0))),
        Sqrt => Range::new(0.0, APPROXIMATION * of(0).high.max(1.0).sqrt()).escaping_if(true),
        Mod if of(1).low > 0.0 => Range::new(0.0, of(1).high).rounded().escaping_if(true),
        Normalize => Range::new(-1.0, 1.0)
            .widened(&|_| 4.0 * SLACK)
            .escaping_if(true),
        Dot if is_square() => unless_nan(Range::NOT_NEGATIVE),

        _ => Range::UNKNOWN,
    }
}

pub fn of_integers(scalar: Scalar, math: Math, of: Operands) -> Range {
    let unbounded = match math {
        Min | Max | Clamp => {
            let (range, certain) = (limited(math, of), limited(math, &|i| of(i).certain()));
            // In `clamp(3 * n, 1, 9)`, it makes no difference whether the product wraps around.
            let is_certain = range.is_within(certain.low, certain.high)
                && certain.is_within(range.low, range.high);
            return if is_certain { certain } else { range };
        }
        BitAnd => {
            let masks = [of(0).certain(), of(1).certain()].into_iter();
            let highest = masks.filter(|mask| mask.low >= 0.0).map(|mask| mask.high);
            return (highest.reduce(f64::min)).map_or(Range::ANY, |high| Range::new(0.0, high));
        }
        Neg => of(0).negated(),
        Abs => of(0).abs(),
        Add => of(0).plus(of(1)),
        Sub => of(0).plus(of(1).negated()),
        Mul => of(0).times(of(1)),
        Div => integer_quotient(of(0), of(1)),
        Rem => {
            let largest = of(1).abs().high - 1.0;
            let is_defined = of(0).certain().low >= 0.0 && of(1).certain().low > 0.0;
            let lowest = if of(0).low >= 0.0 { 0.0 } else { -largest };
            Range::new(lowest, largest.max(lowest)).escaping_if(!is_defined)
        }
        Shr if of(0).low >= 0.0 && of(1).certain().is_within(0.0, 31.0) => {
            of(0).with_bounds(0.0, libm::ldexp(of(0).high, -of(1).low as i32).floor())
        }
        _ => Range::ANY,
    };
    wrapped(scalar, unbounded)
}

/// The range of a conversion to `scalar` from a value that has the range `source`.
pub fn converted(scalar: Scalar, source: Range) -> Range {
    if scalar.is_float() {
        return source.rounded();
    }
    wrapped(
        scalar,
        source.with_bounds(source.low.trunc(), source.high.trunc()),
    )
}

/// The range of a 32-bit integer that would have the range `unbounded` if it could not overflow.
pub fn wrapped(scalar: Scalar, unbounded: Range) -> Range {
    match scalar {
        Scalar::Int => unbounded.escaping_if(!unbounded.is_within(-INT_MAX, INT_MAX)),
        // Authors let unsigned integers wrap on purpose, so the bounds are then worth nothing.
        _ if unbounded.is_within(0.0, INT_MAX) => unbounded,
        _ => Range::ANY,
    }
}

/// The range of `min`, `max` or `clamp`.
fn limited(math: Math, of: Operands) -> Range {
    match math {
        Min => of(0).min(of(1)),
        Max => of(0).max(of(1)),
        _ => of(0).max(of(1)).min(of(2)),
    }
}

/// Drivers compute `mix` as `a * (1 - t) + b * t` or as `a + t * (b - a)`. In either form, the
/// rounding error is relative to the larger of `a` and `b`, and not to the result.
fn mixed(a: Range, b: Range, t: Range) -> Range {
    let exact = if t.is_within(0.0, 1.0) {
        a.union(b).escaping_if(t.may_escape)
    } else {
        // The error grows with `t`, which the allowance below leaves out.
        let extrapolated = a.plus(t.times(b.plus(a.negated())));
        extrapolated.escaping_if(extrapolated.has_bound())
    };
    let largest = a.union(b).abs().high;
    exact.widened(&|size| 4.0 * SLACK * size.max(largest))
}

/// GLSL does not say which way a negative quotient rounds, so the range allows for both.
fn integer_quotient(dividend: Range, divisor: Range) -> Range {
    let by_positive =
        dividend.over(divisor.with_bounds(divisor.low.max(1.0), divisor.high.max(1.0)));
    let exact = if divisor.low >= 0.0 {
        by_positive
    } else {
        dividend.times(Range::new(-1.0, 1.0))
    };
    let rounded = exact.with_bounds(exact.low.floor(), exact.high.trunc());
    rounded.escaping_if(divisor.certain().low <= 0.0)
}
