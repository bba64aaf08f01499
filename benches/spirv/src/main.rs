//! Compiles the programs of each folder that is given to SPIR-V with shaderopt, shaderc and naga,
//! and prints their CPU times, and our time by step.
//!
//! All tools run in this process, so no time is spent on starting one or on reading files.

mod tools;

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use shaderc::{Compiler, OptimizationLevel};
use shaderopt_core::testing::time_steps;
use shaderopt_embed::disk::find_programs;
use shaderopt_embed::stages;
use tools::{File, with_naga, with_shaderc, with_shaderopt};

/// The best of this many runs counts.
const ROUNDS: usize = 3;
/// A tool that has spent this many milliseconds on a program is not run on it again. Noise and cold
/// caches matter little in such a long run.
const ENOUGH: f64 = 300.0;

type Program = Vec<File>;
type Tool<'a> = &'a dyn Fn(&[File]) -> Option<()>;

fn main() -> Result<(), String> {
    let folders: Vec<String> = std::env::args().skip(1).collect();
    if folders.is_empty() {
        return Err("name one or more folders of shaders for Vulkan".to_owned());
    }
    // This is made once, as it keeps glslang's tables of built-in functions from run to run.
    let compiler = Compiler::new().map_err(|error| error.to_string())?;
    let plain = |files: &[File]| with_shaderc(&compiler, OptimizationLevel::Zero, files);
    let optimizing =
        |files: &[File]| with_shaderc(&compiler, OptimizationLevel::Performance, files);
    let peers: [(&str, Tool); 3] = [
        ("shaderc", &plain),
        ("shaderc, optimizing", &optimizing),
        ("naga", &with_naga),
    ];
    let profile = if cfg!(debug_assertions) {
        "opt-level 0"
    } else {
        "release"
    };
    for folder in folders {
        let programs = read_programs(Path::new(&folder))?;
        let times = |tool| Vec::from_iter(programs.iter().map(|files| best_time(tool, files)));
        let ours = times(&to_spirv);
        let (all, accepted) = (programs.len(), ours.iter().flatten().count());
        println!("\n{folder}, {profile}: shaderopt accepts {accepted} of {all} programs\n");
        println!(
            "| Peer | Programs that both accept | shaderopt | The peer | Ratio of the means | Mean ratio |"
        );
        println!("|---|---|---|---|---|---|");
        for (name, peer) in peers {
            println!("| {name} | {} |", comparison(&ours, &times(peer)));
        }
        let [wgsl, glsl] = ["wgsl", "460"].map(|target| {
            let tool = |files: &[File]| with_shaderopt(target, files);
            Vec::from_iter(programs.iter().map(|files| best_time(&tool, files)))
        });
        println!("| shaderopt, to GLSL 4.60 | {} |", comparison(&ours, &glsl));
        println!(
            "| Our WGSL beside our GLSL 4.60 | {} |",
            comparison(&wgsl, &glsl)
        );
        print_steps(&programs);
    }
    Ok(())
}

fn to_spirv(files: &[File]) -> Option<()> {
    with_shaderopt("vulkan1.2", files)
}

fn read_programs(folder: &Path) -> Result<Vec<Program>, String> {
    let mut programs = Vec::new();
    for found in find_programs(folder, None)? {
        let mut files = Vec::new();
        for path in found.files {
            let name = path.display().to_string();
            let bytes = std::fs::read(&path).map_err(|error| format!("{name}: {error}"))?;
            let text = String::from_utf8_lossy(&bytes).into_owned();
            files.extend(stages::of_file(&path).map(|(_, stage)| File { stage, name, text }));
        }
        programs.push(files);
    }
    Ok(programs)
}

/// The milliseconds of CPU time that a tool takes, unless it refuses the program or panics.
fn best_time(tool: Tool, files: &[File]) -> Option<f64> {
    let mut times = Vec::new();
    while times.len() < ROUNDS && times.iter().sum::<f64>() < ENOUGH {
        let start = cpu_milliseconds();
        catch_unwind(AssertUnwindSafe(|| tool(files))).ok()??;
        times.push(cpu_milliseconds() - start);
    }
    times.into_iter().reduce(f64::min)
}

/// The time of the whole process, as shaderopt compiles on a thread of its own.
fn cpu_milliseconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// The cells of a row: the programs that have both times, both means and their ratio, and the
/// geometric mean of the ratios of single programs.
fn comparison(ours: &[Option<f64>], theirs: &[Option<f64>]) -> String {
    let both = ours.iter().zip(theirs);
    let pairs: Vec<(f64, f64)> = both
        .filter_map(|(ours, &theirs)| ours.zip(theirs))
        .collect();
    if pairs.is_empty() {
        return "0 | | | |".to_owned();
    }
    let count = pairs.len();
    let mean = |of: fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / count as f64;
    let (ours, theirs) = (mean(|pair| pair.0), mean(|pair| pair.1));
    let ratio = mean(|(ours, theirs)| (ours / theirs).ln()).exp();
    format!(
        "{count} | {ours:.2} ms | {theirs:.2} ms | {:.3} | {ratio:.3}",
        ours / theirs
    )
}

/// Lists the steps that take at least 1% of our time. This is time on the clock, so it needs an idle
/// machine.
fn print_steps(programs: &[Program]) {
    let steps = time_steps(|| programs.iter().for_each(|files| _ = to_spirv(files)));
    let all: Duration = steps.values().sum();
    let mut steps = Vec::from_iter(steps);
    steps.retain(|&(_, time)| time * 100 >= all);
    steps.sort_by_key(|&(_, time)| Reverse(time));
    println!("\n| Step of shaderopt | Share of its time |\n|---|---|");
    for (step, time) in steps {
        println!("| {step} | {:.1}% |", 100.0 * time.div_duration_f64(all));
    }
}
