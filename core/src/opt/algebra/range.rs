//! Removes a `clamp`, `min`, `max`, `abs`, bit mask or comparison if the ranges of its operands
//! decide it.
//!
//! Authors also use these operations to get rid of a NaN, so they stay wherever an operand may be
//! NaN.

use super::{broadcast, math};
use crate::ir::{Range, Ranges, Rewriter, Value};
use crate::language::Math;

pub fn simplify(r: &mut Rewriter, ranges: &Ranges, op: Math, value: Value) -> Option<Value> {
    use Math::*;
    if !matches!(
        op,
        Abs | Min | Max | Clamp | BitAnd | Less | LessEqual | Greater | GreaterEqual
    ) {
        return None;
    }
    let operands = r.operands(value).to_vec();
    let is_float = r.ty(operands[0]).is_float();
    if is_float && r[value].is_exact() {
        return None;
    }
    let found = [0, 1, 2].map(|i| {
        operands
            .get(i)
            .map_or(Range::ANY, |&operand| ranges.of(r, operand))
    });
    if is_float && found.iter().any(|range| range.may_escape) {
        return None;
    }
    let [a, b, c] = found.map(Range::certain);
    let (ty, precision) = (r.ty(value), r[value].precision);
    let kept = match op {
        Abs if a.low >= 0.0 => operands[0],
        Min if a.high <= b.low => operands[0],
        Min if b.high <= a.low => operands[1],
        Max if a.low >= b.high => operands[0],
        Max if b.low >= a.high => operands[1],
        Clamp if a.low >= b.high && a.high <= c.low => operands[0],
        // Clamping to 0..1 is free on most GPUs, which `min` and `max` alone are not.
        Clamp if b.low == 0.0 && c.high == 1.0 && is_float => return None,
        Clamp if a.low >= b.high => math(r, Min, &[operands[0], operands[2]], precision),
        Clamp if a.high <= c.low => math(r, Max, &operands[..2], precision),
        BitAnd if is_low_mask(b) && a.low >= 0.0 && a.high <= b.low => operands[0],
        Less | LessEqual | Greater | GreaterEqual => {
            let holds = match op {
                Less | GreaterEqual => is_less(a, b)? == (op == Less),
                _ => is_less(b, a)? == (op == Greater),
            };
            // A comparison that is true for every number is probably there to detect NaN.
            if holds && is_float {
                return None;
            }
            r.number(ty, holds.into())
        }
        _ => return None,
    };
    Some(broadcast(r, kept, ty))
}

/// The result of `a < b`, if the ranges decide it.
fn is_less(a: Range, b: Range) -> Option<bool> {
    (a.high < b.low || a.low >= b.high).then_some(a.high < b.low)
}

/// Whether a range is one number whose set bits are the lowest ones, such as 255.
fn is_low_mask(range: Range) -> bool {
    range.low == range.high && range.low >= 0.0 && (range.low as u64 + 1).is_power_of_two()
}
