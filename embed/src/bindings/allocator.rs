//! Hands out free locations or binding points.

use std::ops::Range;

use shaderopt_core::internal::sort_by_key;

/// The ranges of numbers that are in use.
#[derive(Default)]
pub struct Allocator(pub Vec<Range<u32>>);

impl Allocator {
    /// Takes `number` if it is free, and returns whether it was.
    pub fn try_take(&mut self, number: u32) -> bool {
        let is_free = !self.0.iter().any(|taken| taken.contains(&number));
        self.0.push(number..number + 1);
        is_free
    }

    /// Takes the lowest `count` consecutive numbers that are free, and returns the first of them.
    pub fn take(&mut self, count: u32) -> u32 {
        sort_by_key(&mut self.0, |taken| taken.start);
        let mut first = 0_u32;
        for taken in &self.0 {
            if taken.start < first.saturating_add(count) {
                first = first.max(taken.end);
            }
        }
        self.0.push(first..first.saturating_add(count));
        first
    }
}
