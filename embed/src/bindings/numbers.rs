//! Hands out locations or binding points.

use std::ops::Range;

pub struct Numbers {
    taken: Vec<Range<u32>>,
}

impl Numbers {
    pub fn except(taken: Vec<Range<u32>>) -> Numbers {
        Numbers { taken }
    }

    /// The first of the lowest `count` in a row that are free.
    pub fn take(&mut self, count: u32) -> u32 {
        self.taken.sort_by_key(|taken| taken.start);
        let mut first = 0_u32;
        for taken in &self.taken {
            if taken.start < first.saturating_add(count) {
                first = first.max(taken.end);
            }
        }
        self.taken.push(first..first.saturating_add(count));
        first
    }
}
