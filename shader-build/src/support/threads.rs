//! Runs jobs on as many threads as the build allows.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use super::jobserver::Jobserver;

/// How long a thread waits before it asks for a token again.
const PAUSE: Duration = Duration::from_millis(2);

/// An allowance of threads.
#[derive(Debug)]
pub struct Threads {
    limit: Option<NonZero<usize>>,
    jobserver: Option<Jobserver>,
}

impl Threads {
    /// At most `limit` threads, or one for each core.
    pub fn new(limit: Option<NonZero<usize>>) -> Threads {
        Threads {
            limit,
            jobserver: None,
        }
    }

    /// The threads that Cargo's other jobs leave free.
    pub fn from_cargo() -> Threads {
        let jobs = std::env::var("NUM_JOBS").ok();
        Threads {
            jobserver: Jobserver::from_cargo(),
            ..Threads::new(jobs.and_then(|jobs| jobs.parse().ok()))
        }
    }

    fn count_for(&self, jobs: usize) -> usize {
        // Counting the cores reads several files, which one job can do without.
        if jobs <= 1 {
            return jobs;
        }
        let limit = self.limit.or_else(|| thread::available_parallelism().ok());
        limit.map_or(1, NonZero::get).min(jobs)
    }

    /// The result of `work` on each item, in order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: &(dyn Fn(&T) -> R + Sync)) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let drain = || {
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                match items.get(index) {
                    Some(item) => done.push((index, work(item))),
                    None => return done,
                }
            }
        };
        let help = || {
            let Some(jobserver) = &self.jobserver else {
                return drain();
            };
            while next.load(Ordering::Relaxed) < items.len() {
                match jobserver.try_acquire() {
                    Some(_token) => return drain(),
                    None => thread::sleep(PAUSE),
                }
            }
            Vec::new()
        };
        let mut done = thread::scope(|scope| {
            let helpers = 1..self.count_for(items.len());
            let helpers: Vec<_> = helpers.map(|_| scope.spawn(help)).collect();
            let mut done = drain();
            for helper in helpers {
                done.extend(
                    helper
                        .join()
                        .unwrap_or_else(|e| std::panic::resume_unwind(e)),
                );
            }
            done
        });
        done.sort_unstable_by_key(|&(index, _)| index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
