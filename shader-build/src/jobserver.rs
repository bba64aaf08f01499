//! Runs as many threads as Cargo's jobserver allows, so that we do not compete with Cargo's other
//! jobs.

use std::sync::mpsc;
use std::thread;

use jobserver::Client;
use shaderopt_embed::threads::{Cores, Threads};

pub struct Jobserver {
    limit: Cores,
    /// The connection to the jobserver, or `None` if Cargo did not start this process.
    client: Option<Client>,
}

impl Jobserver {
    pub fn from_cargo() -> Jobserver {
        let jobs = std::env::var("NUM_JOBS").ok();
        #[expect(unsafe_code, reason = "an inherited pipe is known only by its number")]
        // SAFETY: Cargo keeps the pipe that it names open in a build script. Anywhere else, the
        // client checks that the numbers are those of pipes, and it works on copies of them.
        let client = unsafe { Client::from_env_ext(true) }.client.ok();
        Jobserver {
            limit: Cores(jobs.and_then(|jobs| jobs.parse().ok())),
            client,
        }
    }
}

impl Threads for Jobserver {
    fn run(&self, jobs: usize, worker: &(dyn Fn() + Sync)) {
        let helpers = self.limit.helpers_for(jobs);
        let client = self.client.clone().filter(|_| helpers > 0);
        let (sender, tokens) = mpsc::channel();
        let forward = move |token| _ = sender.send(token);
        let Some(Ok(requests)) = client.map(|client| client.into_helper_thread(forward)) else {
            return self.limit.run(jobs, worker);
        };
        for _ in 0..helpers {
            requests.request_token();
        }
        thread::scope(|scope| {
            // The first worker needs no token, as the script already has one. When it runs out of
            // work it drops `requests`, which closes the channel and ends the loop below.
            scope.spawn(move || {
                worker();
                drop(requests);
            });
            for token in tokens.into_iter().flatten() {
                scope.spawn(move || {
                    worker();
                    drop(token);
                });
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn each_free_token_gives_one_more_thread_and_is_returned() {
        for free in [0, 2] {
            let client = Client::new(free).unwrap();
            let jobserver = Jobserver {
                limit: Cores(NonZero::new(8)),
                client: Some(client.clone()),
            };
            let together = Barrier::new(free + 1);
            let started = AtomicUsize::new(0);
            jobserver.run(8, &|| {
                // Only the first threads wait, since a token that is returned may start one more
                // later.
                if started.fetch_add(1, Ordering::Relaxed) <= free {
                    together.wait();
                }
            });
            assert!(free > 0 || started.into_inner() == 1);
            assert_eq!(client.available().unwrap(), free);
        }
    }
}
