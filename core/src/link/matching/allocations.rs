//! Finds declarations that ask for the same location, offset or binding.

use std::ops::Range;

use super::conformance::Conformance;
use crate::diagnostic::Problem;
use crate::language::{Name, Version};
use crate::limits;
use crate::sort::sort_by_key;
use crate::source::Span;

/// The range of locations, offsets or bindings that one declaration occupies.
pub struct Allocation {
    pub name: Name,
    pub span: Span,
    /// Ranges can overlap only if this is equal. For offsets, for example, it identifies the
    /// buffer.
    pub space: i64,
    pub range: Range<i64>,
}

impl AsRef<Allocation> for Allocation {
    fn as_ref(&self) -> &Allocation {
        self
    }
}

impl Allocation {
    /// The error for two overlapping ranges. `unit` names what they count, such as "location".
    pub fn clash(&self, later: &Allocation, unit: &str) -> Problem {
        let first = self.range.start.max(later.range.start);
        let (a, b) = (&self.name, &later.name);
        let message = format!("`{a}` and `{b}` both take {unit} {first}");
        let problem = Problem::error(message).at(later.span);
        if self.span == later.span {
            return problem;
        }
        problem.label(self.span, "the other one")
    }
}

/// Calls `judge(earlier, later)` for each pair of overlapping ranges, in the order of declaration.
/// Each range gets at most one problem.
pub fn overlaps<C: AsRef<Allocation>>(
    allocations: &[C],
    judge: impl Fn(&C, &C) -> Option<Problem>,
) -> Vec<Problem> {
    let allocation = |position: usize| allocations[position].as_ref();
    let mut order: Vec<usize> = (0..allocations.len()).collect();
    sort_by_key(&mut order, |&position| {
        (allocation(position).space, allocation(position).range.start)
    });
    let first_problem = |(rank, &low): (usize, &usize)| {
        let meets = |&&high: &&usize| {
            allocation(high).space == allocation(low).space
                && allocation(high).range.start < allocation(low).range.end
        };
        let mut met = order[rank + 1..].iter().take_while(meets);
        met.find_map(|&high| judge(&allocations[low.min(high)], &allocations[low.max(high)]))
    };
    let problems = order.iter().enumerate().filter_map(first_problem);
    problems.take(limits::ERRORS).collect()
}

/// Reports the overlaps between declarations that have different names.
pub fn clashes(
    allocations: &[Allocation],
    unit: &str,
    conformance: Conformance,
    version: Version,
) -> Vec<Problem> {
    overlaps(allocations, |a, b| {
        let conformance = conformance.when(a.name != b.name);
        conformance.apply(version, a.clash(b, unit))
    })
}
