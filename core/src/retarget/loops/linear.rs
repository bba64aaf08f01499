//! Writes a number as a linear combination of other values, so that common terms can cancel. The
//! distance from `first` to `first + 3` is 3, although nothing is known about `first`.

use crate::ir::{Lane, Module, Op, Range, Ranges, Value, fold};
use crate::language::{Math, Scalar};

/// How many levels of operations are taken apart.
const DEPTH: u32 = 6;

/// One component of a value that is not taken apart further.
pub type Term = (Value, u8);

/// `offset`, plus each term times its factor.
#[derive(Clone, Default)]
pub struct Linear {
    pub terms: Vec<(Term, f64)>,
    offset: f64,
}

impl Linear {
    /// One component of a value. For floats, only the outermost sum or product is taken apart, so
    /// the result differs from the value by one rounding.
    pub fn of(module: &Module, value: Value, lane: u8) -> Linear {
        let mut sum = Linear::default();
        sum.expand(module, (value, lane), 1.0, DEPTH);
        sum
    }

    fn expand(&mut self, module: &Module, (value, lane): Term, factor: f64, depth: u32) {
        let scalar = module.scalar(value);
        let (value, lane) = match module.lane(value, lane) {
            Lane::Constant(bits) => return self.offset += factor * fold::number(scalar, bits),
            Lane::Of(source, lane) => (source, lane),
            _ => (value, lane),
        };
        let constant = |operand| match module.lane(operand, lane) {
            Lane::Constant(bits) => Some(fold::number(scalar, bits)),
            _ => None,
        };
        let is_exact = scalar == Scalar::Int;
        let parts = match (module.op(value), module.operands(value)) {
            _ if depth == 0 => None,
            (Op::Convert, &[a]) if module.scalar(a) == Scalar::Int => Some(vec![(a, 1.0)]),
            _ if !is_exact && depth < DEPTH => None,
            (Op::Math(Math::Neg), &[a]) => Some(vec![(a, -1.0)]),
            (Op::Math(Math::Add), &[a, b]) => Some(vec![(a, 1.0), (b, 1.0)]),
            (Op::Math(Math::Sub), &[a, b]) => Some(vec![(a, 1.0), (b, -1.0)]),
            (Op::Math(Math::Mul), &[a, b]) => {
                let scaled = Some(a).zip(constant(b)).or(Some(b).zip(constant(a)));
                scaled.map(|part| vec![part])
            }
            _ => None,
        };
        let Some(parts) = parts else {
            return self.add_term((value, lane), factor);
        };
        for (operand, scale) in parts {
            self.expand(module, (operand, lane), factor * scale, depth - 1);
        }
    }

    pub fn add_term(&mut self, term: Term, factor: f64) {
        match self.terms.iter_mut().find(|(other, _)| *other == term) {
            Some((_, total)) => *total += factor,
            None => self.terms.push((term, factor)),
        }
        self.terms.retain(|&(_, total)| total != 0.0);
    }

    /// Adds `other` times `factor`.
    pub fn add(&mut self, other: &Linear, factor: f64) {
        self.offset += factor * other.offset;
        for &(term, scale) in &other.terms {
            self.add_term(term, factor * scale);
        }
    }

    /// The ranges of the offset and of each term with its factor.
    pub fn summands(&self, module: &Module, ranges: &Ranges) -> impl Iterator<Item = Range> {
        let of_term = |&((value, lane), factor): &(Term, f64)| {
            Range::only(factor).times(ranges.of_lane(module, value, lane))
        };
        let terms = self.terms.iter().map(of_term);
        terms.chain([Range::only(self.offset)])
    }

    pub fn range(&self, module: &Module, ranges: &Ranges) -> Range {
        let summands = self.summands(module, ranges);
        summands.fold(Range::only(0.0), Range::plus)
    }
}
