//! Whether two runs agree.

use std::cell::OnceCell;
use std::ops::Range;

use super::{Cell, Cells, Inconclusive, Outcome, World};
use crate::ir::fold;

const TOLERANCE: f64 = 1e-3;
/// With 16 bits, only a gross difference is sure to be a fault.
const HARSH_TOLERANCE: f64 = 0.25;
/// How many differently rounded runs must agree before a difference counts.
const JITTERED_RUNS: u64 = 64;

/// Gives all that can be seen of a run.
type Run<T> = fn(&T, &World) -> Outcome<Cells>;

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

/// Something that can be run, and what it gave for each seed.
pub struct Observed<T> {
    pub subject: T,
    run: Run<T>,
    seeds: Range<u64>,
    /// All but its seed and its jitter.
    world: World,
    results: OnceCell<Vec<Outcome<Cells>>>,
}

impl<T> Observed<T> {
    pub fn new(subject: T, run: Run<T>, seeds: Range<u64>) -> Self {
        Observed {
            subject,
            run,
            seeds,
            world: World::default(),
            results: OnceCell::new(),
        }
    }

    /// The same in a harsh world. An output may compute an infinity that it then does not use.
    pub fn harsh(&self, overflow_spreads: bool) -> Self
    where
        T: Clone,
    {
        let mut harsh = Observed::new(self.subject.clone(), self.run, self.seeds.clone());
        harsh.world.is_harsh = true;
        harsh.world.overflow_spreads = overflow_spreads;
        harsh
    }

    fn tolerance(&self) -> f64 {
        if self.world.is_harsh {
            HARSH_TOLERANCE
        } else {
            TOLERANCE
        }
    }

    fn run(&self, seed: u64, jitter: u64) -> Outcome<Cells> {
        let world = World {
            seed,
            jitter,
            ..self.world.clone()
        };
        (self.run)(&self.subject, &world)
    }

    fn results(&self) -> &[Outcome<Cells>] {
        let run_all = || self.seeds.clone().map(|seed| self.run(seed, 0)).collect();
        self.results.get_or_init(run_all)
    }

    /// They are the same if some seed says so and none says otherwise. With `is_exact`, floats
    /// must be equal. Otherwise they must be close, unless rounding alone moves those of `self`.
    pub fn compare(&self, after: &Self, is_exact: bool) -> Verdict {
        // An endless loop uses up all its steps, which is slow enough once.
        if self.results().iter().all(Result::is_err) {
            return Verdict::Inconclusive;
        }
        let tolerance = if is_exact { 0.0 } else { self.tolerance() };
        let mut verdict = Verdict::Inconclusive;
        let pairs = self.results().iter().zip(after.results());
        for (seed, pair) in self.seeds.clone().zip(pairs) {
            let (expected, complaint) = match pair {
                // A select computes both of its values, though only one need be defined.
                (Err(_), _) | (_, Err(Inconclusive::Undefined)) => continue,
                (Ok(old), Ok(new)) => (old, difference(old, new, tolerance)),
                (Ok(old), Err(reason)) => (old, Some(format!("the run ends as {reason:?}"))),
            };
            match complaint {
                None => verdict = Verdict::Same,
                Some(complaint) if is_exact || self.is_steady(seed, expected) => {
                    return Verdict::Differs(format!("with seed {seed}, {complaint}"));
                }
                Some(_) => {}
            }
        }
        verdict
    }

    fn is_steady(&self, seed: u64, expected: &Cells) -> bool {
        let is_close = |cells| difference(expected, &cells, self.tolerance() / 16.0).is_none();
        let wide = World {
            seed,
            is_wide: true,
            ..self.world.clone()
        };
        (self.run)(&self.subject, &wide).is_ok_and(is_close)
            && (1..=JITTERED_RUNS).all(|jitter| self.run(seed, jitter).is_ok_and(is_close))
    }
}

/// What was never written counts as zero.
fn difference(expected: &Cells, actual: &Cells, tolerance: f64) -> Option<String> {
    if expected == actual {
        return None;
    }
    let number =
        |cell: Option<&Cell>| cell.map_or(0.0, |cell| fold::number(cell.scalar, cell.bits));
    expected.iter().chain(actual).find_map(|(name, cell)| {
        let (old, new) = (number(expected.get(name)), number(actual.get(name)));
        let allowed = if cell.scalar.is_float() {
            tolerance * old.abs().max(1.0)
        } else {
            0.0
        };
        let differs = (old - new).abs() > allowed || (new.is_nan() && !old.is_nan());
        differs.then(|| format!("{name} was {old} and is {new}"))
    })
}
