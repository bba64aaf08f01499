//! CPU time and peak memory.

use std::process::{Command, ExitCode, Stdio};

use rustix::time::{ClockId, clock_gettime};

/// The best of this many runs counts.
const ROUNDS: usize = 5;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// How far the resident size rose.
    pub megabytes: f64,
}

impl Cost {
    pub fn of<T>(job: impl FnOnce() -> T) -> (Cost, T) {
        let (start, resident) = (cpu_seconds(), status_megabytes("VmRSS:"));
        let result = job();
        let cost = Cost {
            seconds: cpu_seconds() - start,
            megabytes: status_megabytes("VmHWM:") - resident,
        };
        (cost, result)
    }

    /// Hands the cost to [`Cost::of_process`].
    pub fn report(self) -> ExitCode {
        println!("{} {}", self.seconds, self.megabytes);
        ExitCode::SUCCESS
    }

    /// Runs this program with `arguments`.
    pub fn of_process(arguments: &[&str]) -> Cost {
        let run = |_| {
            let mut command =
                Command::new(std::env::current_exe().expect("a path to this program"));
            let output = command.args(arguments).stderr(Stdio::inherit()).output();
            let printed =
                String::from_utf8(output.expect("this program runs").stdout).expect("text");
            let (seconds, megabytes) = printed.trim().split_once(' ').expect("a cost");
            Cost {
                seconds: seconds.parse().expect("a time"),
                megabytes: megabytes.parse().expect("a size"),
            }
        };
        let best = |a: Cost, b: Cost| Cost {
            seconds: a.seconds.min(b.seconds),
            megabytes: a.megabytes.min(b.megabytes),
        };
        (0..ROUNDS).map(run).reduce(best).expect("a round")
    }
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

fn status_megabytes(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("memory is measured on Linux");
    let size = status
        .split_whitespace()
        .skip_while(|&word| word != key)
        .nth(1);
    let kibibytes: f64 = size.and_then(|size| size.parse().ok()).expect("a size");
    kibibytes * 1024.0 / 1e6
}
