//! The *footprint* of a variable: when it is written, and when its content is needed. Two variables
//! can be one if neither is written while the other is needed.
//!
//! A time is a position in the function's sequence of writes. Unlike an interference graph,
//! footprints take no memory for each pair of variables.

use std::collections::VecDeque;
use std::ops::Range;

pub type Time = u32;

#[derive(Default)]
pub struct Footprint {
    /// The times at which it is written, in order.
    writes: VecDeque<Time>,
    /// The ranges in which it is needed, in order and without overlap.
    needed: VecDeque<Range<Time>>,
}

impl Footprint {
    pub fn size(&self) -> usize {
        self.writes.len() + self.needed.len()
    }

    /// Adds a write that is later than all others.
    pub fn push_write(&mut self, time: Time) {
        self.writes.push_back(time);
    }

    /// Begins a range in which the content is needed, or ends the one that has begun.
    pub fn toggle_need(&mut self, time: Time) {
        match self.needed.back_mut() {
            Some(last) if last.end == Time::MAX => last.end = time,
            _ => self.needed.push_back(time..Time::MAX),
        }
    }

    /// Whether one is written while the other is needed. The cost depends only on the size of
    /// `small`.
    pub fn clashes_with(&self, small: &Footprint) -> bool {
        let is_needed_at = |&time: &Time| {
            let next = self.needed.partition_point(|stretch| stretch.end <= time);
            self.needed
                .get(next)
                .is_some_and(|stretch| stretch.start <= time)
        };
        let is_written_in = |stretch: &Range<Time>| {
            let next = self.writes.partition_point(|&time| time < stretch.start);
            self.writes
                .get(next)
                .is_some_and(|&time| time < stretch.end)
        };
        small.writes.iter().any(is_needed_at) || small.needed.iter().any(is_written_in)
    }

    pub fn absorb(&mut self, small: Footprint) {
        for time in small.writes {
            let position = self.writes.partition_point(|&other| other < time);
            self.writes.insert(position, time);
        }
        for mut stretch in small.needed {
            let position = self
                .needed
                .partition_point(|other| other.end < stretch.start);
            while let Some(other) = self.needed.get(position)
                && other.start <= stretch.end
            {
                stretch = stretch.start.min(other.start)..stretch.end.max(other.end);
                self.needed.remove(position);
            }
            self.needed.insert(position, stretch);
        }
    }
}
