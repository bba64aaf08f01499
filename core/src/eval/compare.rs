//! Compares the results of a program before and after a change, for several sets of inputs.
//!
//! A set of inputs is skipped if the *original* has no defined result for it. The changed program
//! gets no such allowance. It may compute an undefined value, as when a branch has become a select
//! that evaluates both sides, but it fails if that value alters a result.

use std::cell::OnceCell;
use std::ops::Range;

use super::{Cell, Cells, Evaluated, Inconclusive, World};
use crate::ir::fold;

const TOLERANCE: f64 = 1e-3;
/// With 16-bit `mediump`, only a gross difference is sure to be a fault.
const HARSH_TOLERANCE: f64 = 0.25;
/// A difference counts only if the original gives the same result in this many runs with random
/// rounding errors.
const JITTERED_RUNS: u64 = 64;

/// Runs a subject, and returns its visible results.
type Run<T> = fn(&T, &World) -> Evaluated<Cells>;

/// The result of comparing two programs.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They agree for at least one set of inputs, and differ for none.
    Same,
    /// For every set of inputs, the original's result is undefined or depends on rounding.
    Inconclusive,
    /// They differ, and the text says how.
    Differs(String),
}

/// A module or a pipeline that can be run, with its cached results for each seed.
pub struct Observed<T> {
    pub subject: T,
    run: Run<T>,
    seeds: Range<u64>,
    /// See [`World::is_harsh`].
    is_harsh: bool,
    results: OnceCell<Vec<Evaluated<Cells>>>,
}

impl<T> Observed<T> {
    pub fn new(subject: T, run: Run<T>, seeds: Range<u64>) -> Self {
        Observed {
            subject,
            run,
            seeds,
            is_harsh: false,
            results: OnceCell::new(),
        }
    }

    /// The same subject, run with 16-bit `mediump` and one vertex far off the screen.
    pub fn harsh(&self) -> Self
    where
        T: Clone,
    {
        Observed {
            is_harsh: true,
            ..Observed::new(self.subject.clone(), self.run, self.seeds.clone())
        }
    }

    fn tolerance(&self) -> f64 {
        if self.is_harsh {
            HARSH_TOLERANCE
        } else {
            TOLERANCE
        }
    }

    /// Runs `subject` with the inputs of `seed`, after `adjust` has changed the world.
    fn run(&self, subject: &T, seed: u64, adjust: &dyn Fn(&mut World)) -> Evaluated<Cells> {
        let mut world = World::default();
        (world.seed, world.is_harsh) = (seed, self.is_harsh);
        adjust(&mut world);
        (self.run)(subject, &world)
    }

    /// With `is_exact`, floats must be equal. Otherwise they must be close, unless rounding errors
    /// alone change the results of the original.
    pub fn compare(&self, after: &T, is_exact: bool) -> Verdict {
        let run = |seed| self.run(&self.subject, seed, &|_| {});
        let results = (self.results).get_or_init(|| self.seeds.clone().map(run).collect());
        let tolerance = if is_exact { 0.0 } else { self.tolerance() };
        let mut verdict = Verdict::Inconclusive;
        for (seed, result) in self.seeds.clone().zip(results) {
            let Ok(expected) = result else { continue };
            let complaint = match self.run(after, seed, &|world| world.undefined_spreads = true) {
                Ok(actual) => difference(expected, &actual, tolerance),
                // A pass may move `items.length()` out of a branch.
                Err(Inconclusive::UnknownLength) => continue,
                Err(reason) => Some(format!("the run ends as {reason:?}")),
            };
            match complaint {
                None => verdict = Verdict::Same,
                Some(complaint) if is_exact || self.is_stable(seed, expected) => {
                    return Verdict::Differs(format!("with seed {seed}, {complaint}"));
                }
                Some(_) => {}
            }
        }
        verdict
    }

    /// Whether the original gives about the same result however its operations are rounded.
    fn is_stable(&self, seed: u64, expected: &Cells) -> bool {
        let is_close = |cells| difference(expected, &cells, self.tolerance() / 16.0).is_none();
        let agrees =
            |adjust: &dyn Fn(&mut World)| self.run(&self.subject, seed, adjust).is_ok_and(is_close);
        agrees(&|world| world.is_wide = true)
            && (1..=JITTERED_RUNS).all(|jitter| agrees(&|world| world.jitter = jitter))
    }
}

/// Describes the first cell that differs. A cell that was never written counts as zero.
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
