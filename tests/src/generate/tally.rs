//! Sums up a run over many programs.

use std::fmt;

use super::Checked;

/// The total size is checked only from this many programs on. With fewer, one loop that is unrolled
/// only by the second optimization could make the total grow.
const ENOUGH: usize = 400;

/// The results of the programs so far.
#[derive(Debug, Default)]
pub struct Tally {
    /// How many failed a check.
    pub failed: usize,
    /// How many were refused because they use a feature that their target lacks.
    pub refused: usize,
    passed: usize,
    conclusive: usize,
    /// How many had a depth pass, and for how many of those the positions could be compared.
    depth_passes: usize,
    proven_positions: usize,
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
        self.depth_passes += usize::from(checked.is_position_proven.is_some());
        self.proven_positions += usize::from(checked.is_position_proven == Some(true));
        self.longer += usize::from(second > first);
        self.words = [self.words[0] + first, self.words[1] + second];
    }

    /// Whether no program failed, at least three in four comparisons of each kind were conclusive,
    /// and optimizing again did not make the outputs longer in total.
    pub fn is_success(&self) -> bool {
        let proves = 4 * self.conclusive >= 3 * self.passed
            && 4 * self.proven_positions >= 3 * self.depth_passes;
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
            depth_passes,
            proven_positions,
            longer,
            words: [first, second],
        } = *self;
        let change = 100.0 * (second as f64 - first as f64) / first.max(1) as f64;
        write!(
            f,
            "{passed} passed ({conclusive} conclusively), {refused} refused, {failed} failed; "
        )?;
        write!(f, "{proven_positions} of {depth_passes} positions proven; ")?;
        write!(f, "optimized again, {change:+.1}% words ({longer} longer)")
    }
}
