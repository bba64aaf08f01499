//! The crate that `src/bin/precomputed.rs` completes with `programs.rs`, and runs.

use std::cell::Cell;
use std::process::{Command, ExitCode, Stdio};
use std::rc::Rc;

use shaderopt::Shader;
use shaderopt::glow::{Program, Setup};
use shaderopt_core::{Options, Stage};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::driver::Evidence;
use shaderopt_tests::driver::bound::{BeforeLink, Bind, compare, fill, fill_each};

include!("programs.rs");

/// Checks the programs from the position `first` on. It prints each program's name and then, as the
/// check goes on, lines with a verdict and a remark. The last of those counts.
struct Checker {
    first: usize,
    position: usize,
}

const NAME: &str = "name";
const SAME: &str = "same";
/// The same, with both a general and a specialized program.
const SWITCHED: &str = "switched";
const ONLY_AS_OUTPUT: &str = "only as output";
const NOT_DRAWN: &str = "not drawn";
const DIFFERENT: &str = "different";

impl Checker {
    fn check<S>(
        &mut self,
        name: &str,
        stages: &[(Stage, &str)],
        (precomputes, with_blocks): (bool, bool),
        uniforms: fn(u64) -> S::Uniforms,
    ) where
        S: Shader<Key = ()>,
    {
        self.position += 1;
        if self.position <= self.first {
            return;
        }
        println!("{NAME}\t{name}");
        println!("{NOT_DRAWN}\tthe driver crashes on the original");
        // Whether the general program has drawn, and whether the specialized one has.
        let used = Rc::new([Cell::new(false), Cell::new(false)]);
        let link = |gl: &_, before_link: BeforeLink| {
            println!("{DIFFERENT}\tthe driver crashes on the output");
            let setup = Setup {
                before_link,
                ..Setup::default()
            };
            let mut program = Program::<S>::with_setup(gl, (), setup).map_err(|e| e.to_string())?;
            let raw = program.raw();
            let used = used.clone();
            let bind: Bind = Box::new(move |gl, seed| {
                program.bind(gl, &uniforms(seed));
                used[usize::from(program.is_specialized())].set(true);
                program
                    .raw_specialized()
                    .filter(|_| program.is_specialized())
                    .unwrap_or(raw)
            });
            Ok((raw, bind))
        };
        let original = shaderopt_tests::program::Program::new(stages.iter().copied());
        let mut options = Options::default();
        (options.precompute, options.precompute_blocks) = (precomputes, with_blocks);
        let output = || texts(&shaderopt_core::optimize(&sources(&original), &options).unwrap());
        let (verdict, remark) = match compare(&original, &link) {
            Ok(Evidence::None) => (NOT_DRAWN, "the driver refuses it".to_owned()),
            Ok(_) if S::VARIANTS[0].specialized.is_some() && !used[1].get() => {
                (DIFFERENT, "the second program was never chosen".to_owned())
            }
            Ok(_) if used.iter().all(Cell::get) => (SWITCHED, String::new()),
            Ok(_) => (SAME, String::new()),
            Err(fault) if compare(&output(), &link).is_ok() => {
                (ONLY_AS_OUTPUT, format!("not by the Rust: {fault}"))
            }
            Err(fault) => (DIFFERENT, fault),
        };
        println!("{verdict}\t{}", remark.replace('\n', " "));
    }
}

/// The verdict on each program. The programs are drawn in another process, and if the driver crashes, a
/// new one goes on with the next program.
fn verdicts() -> Vec<String> {
    let mut results: Vec<[String; 3]> = Vec::new();
    loop {
        let done = results.len();
        let mut drawer = Command::new(std::env::current_exe().unwrap());
        let output = drawer
            .arg(done.to_string())
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            match (line.split_once('\t'), results.last_mut()) {
                (Some((NAME, name)), _) => results.push([name, "", ""].map(str::to_owned)),
                (Some((verdict, remark)), Some(last)) => {
                    [last[1], last[2]] = [verdict, remark].map(str::to_owned)
                }
                _ => println!("{line}"),
            }
        }
        if output.status.success() {
            break;
        }
        // A signal gives no exit code. Any other failure is a panic of ours.
        assert!(
            output.status.code().is_none() && results.len() > done,
            "the checks have failed"
        );
    }
    for [name, _, remark] in results.iter().filter(|[_, _, remark]| !remark.is_empty()) {
        println!("{name}: {remark}");
    }
    results.into_iter().map(|[_, verdict, _]| verdict).collect()
}

fn main() -> ExitCode {
    if let Some(first) = std::env::args().nth(1) {
        check_all(&mut Checker {
            first: first.parse().unwrap(),
            position: 0,
        });
        return ExitCode::SUCCESS;
    }
    let verdicts = verdicts();
    let count = |verdict| verdicts.iter().filter(|&it| it == verdict).count();
    let (same, different) = (count(SAME) + count(SWITCHED), count(DIFFERENT));
    println!(
        "precomputed: {same} the same as the original, {} only as the output with the evaluator's \
         uniforms, {} not drawn, {different} different",
        count(ONLY_AS_OUTPUT),
        count(NOT_DRAWN),
    );
    if count(SWITCHED) > 0 {
        println!(
            "usually: {} drew both on and off their usual values",
            count(SWITCHED)
        );
    }
    ExitCode::from(u8::from(different > 0 || same == 0))
}
