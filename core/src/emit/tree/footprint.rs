//! When a variable is written and when its content is needed, which tells whether two can be one.
//!
//! Time counts the writes of a function. That takes no room for each pair of variables, as a graph
//! of interference would.

use std::collections::VecDeque;
use std::ops::Range;

pub type Time = u32;

#[derive(Default)]
pub struct Footprint {
    /// In order.
    writes: VecDeque<Time>,
    /// In order, and apart from each other.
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

    /// Begins or ends the last stretch in which the content is needed.
    pub fn toggle_need(&mut self, time: Time) {
        match self.needed.back_mut() {
            Some(last) if last.end == Time::MAX => last.end = time,
            _ => self.needed.push_back(time..Time::MAX),
        }
    }

    /// Whether one is written while the other is needed. It takes time for the size of `small` only.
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
