//! Whether two runs agree.

use super::{Cell, Cells, Inconclusive, World};
use crate::ir::fold;

const TOLERANCE: f64 = 1e-3;
/// How many differently rounded runs must agree before a difference counts.
const JITTERED_RUNS: u64 = 12;

/// Gives all that can be seen of a run.
pub type Run<'a> = &'a dyn Fn(&World) -> Result<Cells, Inconclusive>;

/// What comparing two runs showed.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They agree.
    Same,
    /// The first run is undefined, or hangs on a rounding.
    Inconclusive,
    /// They do not, as the text says.
    Differs(String),
}

/// With `is_exact`, floats must be equal. Otherwise they must be close, unless a change in the
/// rounding of `before` alone moves its results.
pub fn compare(before: Run, after: Run, seed: u64, is_exact: bool) -> Verdict {
    let world = |jitter| World {
        seed,
        jitter,
        ..World::default()
    };
    let Ok(expected) = before(&world(0)) else {
        return Verdict::Inconclusive;
    };
    let tolerance = if is_exact { 0.0 } else { TOLERANCE };
    let complaint = match after(&world(0)) {
        Ok(actual) => difference(&expected, &actual, tolerance),
        // A select computes both of its values, though only one need be defined.
        Err(Inconclusive::Undefined) => return Verdict::Inconclusive,
        Err(reason) => Some(format!("the run became inconclusive: {reason:?}")),
    };
    let is_steady = |jitter| {
        before(&world(jitter))
            .is_ok_and(|cells| difference(&expected, &cells, TOLERANCE / 16.0).is_none())
    };
    match complaint {
        None => Verdict::Same,
        Some(complaint) if is_exact || (1..=JITTERED_RUNS).all(is_steady) => {
            Verdict::Differs(format!("with seed {seed}, {complaint}"))
        }
        Some(_) => Verdict::Inconclusive,
    }
}

/// What was never written counts as zero.
fn difference(expected: &Cells, actual: &Cells, tolerance: f64) -> Option<String> {
    let number =
        |cell: Option<&Cell>| cell.map_or(0.0, |cell| fold::number(cell.scalar, cell.bits));
    expected.iter().chain(actual).find_map(|(name, cell)| {
        let (old, new) = (number(expected.get(name)), number(actual.get(name)));
        let allowed = if cell.scalar.is_float() {
            tolerance * old.abs().max(1.0)
        } else {
            0.0
        };
        ((old - new).abs() > allowed).then(|| format!("{name} was {old} and is {new}"))
    })
}
