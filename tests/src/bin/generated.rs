//! The long run over generated programs: `generated FIRST COUNT [--draw]`.
//!
//! Each failure is shrunk, and written as a golden case to `target/generated/SEED.txt`.

use std::process::ExitCode;
use std::{env, fs};

use shaderopt_tests::generate::{Checked, Subject, check, shrink};

/// Shrinking is slow, and the first failures are enough to work on.
const MAX_FAILURES: u64 = 3;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let number = |position: usize| arguments.get(position)?.parse::<u64>().ok();
    let (Some(first), Some(count)) = (number(0), number(1)) else {
        eprintln!("usage: generated FIRST COUNT [--draw]");
        return ExitCode::from(2);
    };
    let draws = arguments.iter().any(|argument| argument == "--draw");
    let run = |subject: &Subject| {
        if draws {
            check_and_draw(subject)
        } else {
            check(subject)
        }
    };
    // The message of an internal error holds that of its panic.
    std::panic::set_hook(Box::new(|_| {}));
    let (mut passed, mut conclusive, mut failed) = (0, 0, 0);
    for seed in first..first + count {
        let subject = Subject::new(seed, draws);
        match run(&subject) {
            Ok(checked) => {
                (passed, conclusive) = (passed + 1, conclusive + u64::from(checked.is_conclusive))
            }
            Err(fault) => {
                report(seed, subject, fault, &run);
                failed += 1;
            }
        }
        if failed == MAX_FAILURES {
            break;
        }
    }
    println!("generated: {passed} passed ({conclusive} conclusively), {failed} failed");
    ExitCode::from(u8::from(failed > 0))
}

fn report(
    seed: u64,
    mut subject: Subject,
    first_fault: String,
    run: &dyn Fn(&Subject) -> Result<Checked, String>,
) {
    if subject.is_valid() {
        subject = shrink(subject, &|smaller| run(smaller).is_err());
    }
    let fault = run(&subject).err().unwrap_or(first_fault);
    let headline = fault.lines().next().unwrap_or_default();
    let (path, Subject { flags, program, .. }) = (format!("target/generated/{seed}.txt"), subject);
    let case = format!("{headline}\n--- options\n{flags}\n{program}=== fault\n{fault}\n");
    let written = fs::create_dir_all("target/generated").and_then(|()| fs::write(&path, case));
    written.expect("a writable target folder");
    println!("{path}: {headline}");
}

#[cfg(feature = "driver")]
fn check_and_draw(subject: &Subject) -> Result<Checked, String> {
    shaderopt_tests::generate::check_and_draw(subject)
}

#[cfg(not(feature = "driver"))]
fn check_and_draw(_: &Subject) -> Result<Checked, String> {
    eprintln!("`--draw` needs the `driver` feature");
    std::process::exit(2)
}
