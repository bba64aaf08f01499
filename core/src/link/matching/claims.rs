//! Finds declarations that ask for the same location, offset or binding.

use std::ops::Range;

use super::conformance::Conformance;
use crate::diagnostic::Problem;
use crate::language::{Name, Version};
use crate::limits;
use crate::sort::sort_by_key;
use crate::source::Span;

/// The numbers that one declaration takes.
pub struct Claim {
    pub name: Name,
    pub span: Span,
    /// Claims in different spaces never meet, as with the offsets in two buffers.
    pub space: i64,
    pub range: Range<i64>,
}

impl AsRef<Claim> for Claim {
    fn as_ref(&self) -> &Claim {
        self
    }
}

impl Claim {
    /// The error for two claims that meet. `unit` is what they count: "location".
    pub fn clash(&self, later: &Claim, unit: &str) -> Problem {
        let first = self.range.start.max(later.range.start);
        let message = format!(
            "`{}` and `{}` both take {unit} {first}",
            self.name, later.name
        );
        let problem = Problem::error(message).at(later.span);
        if self.span == later.span {
            return problem;
        }
        problem.label(self.span, "the other one")
    }
}

/// Asks `judge` about claims that meet, the earlier one first. Each gets at most one problem.
pub fn overlaps<C: AsRef<Claim>>(
    claims: &[C],
    judge: impl Fn(&C, &C) -> Option<Problem>,
) -> Vec<Problem> {
    let claim = |position: usize| claims[position].as_ref();
    let mut order: Vec<usize> = (0..claims.len()).collect();
    sort_by_key(&mut order, |&position| {
        (claim(position).space, claim(position).range.start)
    });
    let first_problem = |(rank, &low): (usize, &usize)| {
        let meets = |&&high: &&usize| {
            claim(high).space == claim(low).space && claim(high).range.start < claim(low).range.end
        };
        let mut met = order[rank + 1..].iter().take_while(meets);
        met.find_map(|&high| judge(&claims[low.min(high)], &claims[low.max(high)]))
    };
    let problems = order.iter().enumerate().filter_map(first_problem);
    problems.take(limits::ERRORS).collect()
}

/// The same for claims that only declarations of one name may share.
pub fn clashes(
    claims: &[Claim],
    unit: &str,
    conformance: Conformance,
    version: Version,
) -> Vec<Problem> {
    overlaps(claims, |a, b| {
        let conformance = conformance.when(a.name != b.name);
        conformance.apply(version, a.clash(b, unit))
    })
}
