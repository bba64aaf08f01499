//! Interval arithmetic, and the allowances that it makes for rounding.

use crate::ir::fold::LARGEST_HALF;
use crate::language::Precision;

/// The relative error of one operation in 16 bits, and far more than that of one in 32.
pub(super) const SLACK: f64 = 1.0 / 1024.0;
const INFINITY: f64 = f64::INFINITY;

/// The numbers from `low` to `high`, both included. An infinite bound is no bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// The bounds hold only if no NaN arises and no integer wraps around, and one of those may
    /// happen. Such a range can bound a loop or support a warning, but it cannot justify a rewrite.
    pub may_escape: bool,
}

impl Range {
    /// Any number, but not NaN.
    pub const ANY: Range = Range::new(-INFINITY, INFINITY);
    /// Any number, or NaN.
    pub(super) const UNKNOWN: Range = Range::ANY.escaping_if(true);
    pub(super) const NOT_NEGATIVE: Range = Range::new(0.0, INFINITY);
    pub(super) const UNIT: Range = Range::new(0.0, 1.0);

    pub const fn new(low: f64, high: f64) -> Range {
        Range {
            low,
            high,
            may_escape: false,
        }
    }

    pub const fn only(number: f64) -> Range {
        Range::new(number, number)
    }

    pub(super) const fn escaping_if(mut self, may_escape: bool) -> Range {
        self.may_escape |= may_escape;
        self
    }

    /// A range that holds every number which the value can be, even after it has wrapped around.
    pub fn certain(self) -> Range {
        if self.may_escape { Range::ANY } else { self }
    }

    /// The range of a result that is computed from `self` alone.
    pub(super) fn with_bounds(self, low: f64, high: f64) -> Range {
        Range { low, high, ..self }
    }

    /// The range of a result that is computed from both `self` and `other`.
    fn combined(self, other: Range, low: f64, high: f64) -> Range {
        self.with_bounds(low, high).escaping_if(other.may_escape)
    }

    pub(super) fn is_within(self, low: f64, high: f64) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn has_bound(self) -> bool {
        self.low > -INFINITY || self.high < INFINITY
    }

    pub fn union(self, other: Range) -> Range {
        self.combined(other, self.low.min(other.low), self.high.max(other.high))
    }

    pub(super) fn min(self, other: Range) -> Range {
        self.combined(other, self.low.min(other.low), self.high.min(other.high))
    }

    pub(super) fn max(self, other: Range) -> Range {
        self.combined(other, self.low.max(other.low), self.high.max(other.high))
    }

    pub(super) fn negated(self) -> Range {
        self.with_bounds(-self.high, -self.low)
    }

    pub(super) fn abs(self) -> Range {
        self.with_bounds(self.low.max(-self.high).max(0.0), self.high.max(-self.low))
    }

    pub fn plus(self, other: Range) -> Range {
        self.combined(other, self.low + other.low, self.high + other.high)
    }

    pub fn times(self, other: Range) -> Range {
        self.at_corners(other, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
    }

    /// The divisor's range must not hold zero.
    pub(super) fn over(self, divisor: Range) -> Range {
        self.at_corners(divisor, |a, b| if b.is_infinite() { 0.0 } else { a / b })
    }

    /// The range of an operation whose extremes lie at the bounds of its operands.
    fn at_corners(self, other: Range, operation: fn(f64, f64) -> f64) -> Range {
        let (a, b) = (
            operation(self.low, other.low),
            operation(self.low, other.high),
        );
        let (c, d) = (
            operation(self.high, other.low),
            operation(self.high, other.high),
        );
        self.combined(other, a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// Moves each bound outwards by the `error` for its magnitude.
    pub(super) fn widened(self, error: &dyn Fn(f64) -> f64) -> Range {
        // A result beyond the largest float becomes either that float or infinity.
        let raise = |bound: f64| match bound + error(bound.abs().min(f64::MAX)) {
            raised if raised > f32::MAX.into() => INFINITY,
            raised => raised.max(f32::MIN.into()),
        };
        self.with_bounds(-raise(-self.low), raise(self.high))
    }

    /// Allows for the rounding of a sum, a product or a conversion. Every precision can hold the
    /// small whole numbers, so rounding never carries a result past one of them.
    pub(super) fn rounded(self) -> Range {
        self.widened(&|size| match size {
            _ if size.fract() == 0.0 && size <= 1024.0 => 0.0,
            // A tiny result may be flushed to zero.
            _ if size < SLACK => size,
            _ => size * SLACK,
        })
    }

    /// What is left of a float's range when a `mediump` or `lowp` value holds it. Each bound moves
    /// outwards to the next number that the precision is sure to have: ES 3.00, section 4.5.1.
    pub(super) fn reduced_to(self, precision: Precision) -> Range {
        let (finest_exponent, reach) = match precision {
            Precision::Low => (-8, 2.0),
            _ => (-14, 16384.0),
        };
        let raise = |bound: f64| {
            let bound = bound.max(-reach);
            if bound > LARGEST_HALF {
                return INFINITY;
            }
            let exponent = libm::ilogb(bound).saturating_sub(10).max(finest_exponent);
            let spacing = libm::ldexp(1.0, exponent);
            (bound / spacing).ceil() * spacing
        };
        self.with_bounds(-raise(-self.low), raise(self.high))
    }
}
