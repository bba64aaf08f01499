//! The time that each [step](super::step) takes, for the benchmark.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

struct Stopwatch {
    step: &'static str,
    since: Instant,
    totals: BTreeMap<&'static str, Duration>,
}

static STOPWATCH: OnceLock<Mutex<Stopwatch>> = OnceLock::new();

/// Runs `work`, and returns the time spent in each step. No other thread may compile meanwhile.
pub fn time_steps(work: impl FnOnce()) -> BTreeMap<&'static str, Duration> {
    let stopwatch = STOPWATCH.get_or_init(|| {
        Mutex::new(Stopwatch {
            step: "",
            since: Instant::now(),
            totals: BTreeMap::new(),
        })
    });
    let take = || std::mem::take(&mut stopwatch.lock().expect("no lap panics").totals);
    lap("start");
    take();
    work();
    lap("start");
    take()
}

pub(super) fn lap(next: &'static str) {
    let Some(stopwatch) = STOPWATCH.get() else {
        return;
    };
    let stopwatch = &mut *stopwatch.lock().expect("no lap panics");
    *stopwatch.totals.entry(stopwatch.step).or_default() += stopwatch.since.elapsed();
    (stopwatch.step, stopwatch.since) = (next, Instant::now());
}
