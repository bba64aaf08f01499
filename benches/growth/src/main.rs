//! Checks that cost grows with the work, and that input past a limit is dealt with quickly.
//!
//! An argument picks the rows whose name holds it, and the variable `GROWTH_TARGET` sets a target.
//! Each run is a new process, so that its peak memory is its own.

mod cost;
#[path = "../../../tests/src/oversized.rs"]
mod oversized;
mod shapes;

use std::process::ExitCode;

use cost::Cost;
use shaderopt_core::{Options, Output};
use shapes::{SHAPES, Shape};

const FACTOR: usize = 10;
const MOST_GROWTH: f64 = 15.0;
const MOST: Cost = Cost {
    seconds: 2.0,
    megabytes: 512.0,
};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let filter = match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--shape", name, size] => return run_shape(name, size.parse().expect("a size")),
        ["--case", name] => return run_case(name),
        [filter] => filter,
        _ => "",
    };
    let passed = [growth_table(filter), limit_table(filter)].concat();
    match !passed.is_empty() && !passed.contains(&false) {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    }
}

/// Whether each row is within its bounds.
fn growth_table(filter: &str) -> Vec<bool> {
    println!("| Shape | N | Time at 10 N | Ratio | Memory at 10 N | Ratio |");
    println!("|---|---|---|---|---|---|");
    let row = |&Shape { name, size, .. }: &Shape| {
        // WGSL takes at most 255 inputs.
        let size = if name == "varyings" && target().as_deref() == Some("wgsl") {
            25
        } else {
            size
        };
        let [small, large] = [size, FACTOR * size]
            .map(|size| Cost::of_process(&["--shape", name, &size.to_string()]));
        let (time, memory) = (
            large.seconds / small.seconds,
            large.megabytes / small.megabytes,
        );
        let passes = time <= MOST_GROWTH && memory <= MOST_GROWTH;
        println!(
            "| {name} | {size} | {:.2} s | {time:.1} | {:.0} MB | {memory:.1} |{}",
            large.seconds,
            large.megabytes,
            verdict(passes)
        );
        passes
    };
    let shapes = SHAPES.iter().filter(|shape| shape.name.contains(filter));
    shapes.map(row).collect()
}

fn limit_table(filter: &str) -> Vec<bool> {
    println!("\n| Input | Result | Time | Memory |");
    println!("|---|---|---|---|");
    let row = |case: &oversized::Case| {
        let Cost { seconds, megabytes } = Cost::of_process(&["--case", case.name]);
        let passes = seconds <= MOST.seconds && megabytes <= MOST.megabytes;
        let result = case.refusal.map_or("compiles", |_| "refused");
        println!(
            "| {} | {result} | {seconds:.2} s | {megabytes:.0} MB |{}",
            case.name,
            verdict(passes)
        );
        passes
    };
    let cases = oversized::CASES
        .iter()
        .filter(|case| case.name.contains(filter));
    cases.map(row).collect()
}

fn target() -> Option<String> {
    std::env::var("GROWTH_TARGET").ok()
}

fn verdict(passes: bool) -> &'static str {
    if passes { "" } else { " TOO MUCH" }
}

fn run_shape(name: &str, size: usize) -> ExitCode {
    let shape = SHAPES.iter().find(|shape| shape.name == name);
    let program = shape.expect("a known shape").program;
    let mut options = Options::default();
    options.target = target();
    let optimize = |sources: &[_]| -> Output {
        shaderopt_core::optimize(sources, &options).unwrap_or_else(|error| panic!("{error}"))
    };
    // The first run brings the compiler's own code into memory.
    optimize(&program(4));
    let sources = program(size);
    let (cost, output) = Cost::of(|| optimize(&sources));
    let left: usize = output.shaders.iter().map(shapes::work_in).sum();
    assert!(
        left >= size,
        "only {left} of {size} {name} are left in the output"
    );
    cost.report()
}

fn run_case(name: &str) -> ExitCode {
    let case = oversized::CASES.iter().find(|case| case.name == name);
    let job = case.expect("a known case").prepare(target().as_deref());
    let (cost, result) = Cost::of(job);
    result.unwrap_or_else(|fault| panic!("{name}: {fault}"));
    cost.report()
}
