//! Runs jobs on several threads.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// A policy for how many threads may run: a fixed number, or as many as Cargo's jobserver allows.
pub trait Threads {
    /// Calls `worker` once on each of up to `jobs` threads, and waits for all of them. At least one
    /// thread runs.
    fn run(&self, jobs: usize, worker: &(dyn Fn() + Sync));

    /// Calls `work` on each item in parallel, and returns the results in the order of the items.
    fn map<T: Sync, R: Send>(&self, items: &[T], work: &(dyn Fn(&T) -> R + Sync)) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let results: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
        self.run(items.len(), &|| {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { break };
                *results[index].lock().expect("each is locked once") = Some(work(item));
            }
        });
        let done = |result: Mutex<Option<R>>| result.into_inner().ok().flatten();
        results.into_iter().filter_map(done).collect()
    }
}

/// Runs at most this many threads, or one for each core if the number is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cores(pub Option<NonZero<usize>>);

impl Cores {
    /// The number of threads to start for this many `jobs`, in addition to the calling thread.
    pub fn helpers_for(self, jobs: usize) -> usize {
        // Counting the cores reads several files, so skip it when there is only one job.
        if jobs <= 1 {
            return 0;
        }
        let limit = self.0.or_else(|| thread::available_parallelism().ok());
        limit.map_or(1, NonZero::get).min(jobs) - 1
    }
}

impl Threads for Cores {
    fn run(&self, jobs: usize, worker: &(dyn Fn() + Sync)) {
        thread::scope(|scope| {
            for _ in 0..self.helpers_for(jobs) {
                scope.spawn(worker);
            }
            worker();
        });
    }
}
