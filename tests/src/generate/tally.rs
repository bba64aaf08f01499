//! Sums up a run over many programs.

use std::fmt;

use super::Checked;

/// Below this many programs, one loop that only the second round unrolls can decide a sum.
const ENOUGH: usize = 400;

/// What came of the programs so far.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many failed a check.
    pub failed: usize,
    /// How many had what their target lacks.
    pub refused: usize,
    passed: usize,
    conclusive: usize,
    /// How many had a longer output when that was optimized again.
    longer: usize,
    /// The sums of [`Checked::words`].
    words: [usize; 2],
}

impl Tally {
    /// Counts a program that passed.
    pub fn add(&mut self, checked: &Checked) {
        let [first, second] = checked.words;
        self.passed += 1;
        self.conclusive += usize::from(checked.is_conclusive);
        self.longer += usize::from(second > first);
        self.words = [self.words[0] + first, self.words[1] + second];
    }

    /// None failed, most proved something, and the outputs together did not grow.
    pub fn is_success(&self) -> bool {
        let proves = 4 * self.conclusive >= 3 * self.passed;
        let grows = self.passed >= ENOUGH && self.words[1] > self.words[0];
        self.failed == 0 && proves && !grows
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally {
            failed,
            refused,
            passed,
            conclusive,
            longer,
            words: [first, second],
        } = *self;
        let change = 100.0 * (second as f64 - first as f64) / first.max(1) as f64;
        write!(
            f,
            "{passed} passed ({conclusive} conclusively), {refused} refused, {failed} failed; "
        )?;
        write!(f, "optimized again, {change:+.1}% words ({longer} longer)")
    }
}
