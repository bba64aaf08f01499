//! Runs shaderopt and glslopt on each of WebRender's programs, and prints ratios and our time by step.
//!
//! Both are timed in this process, in turn. Memory is the peak resident size of a new process that
//! optimizes one program. Slots and operations of both outputs are counted by shaderopt's report.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use bench_webrender::{self as webrender, Program, ShaderVersion};
use glslopt::{Context, ShaderType, Target};
use shaderopt_core::internal::optimize_for_each;
use shaderopt_core::testing::time_steps;
use shaderopt_core::{Options, Output, Source, Stage};

/// The best of this many runs counts.
const ROUNDS: usize = 3;
const FIGURES: [&str; 5] = [
    "time (ms)",
    "peak memory (MB)",
    "bytes",
    "slots",
    "operations",
];

const TARGET_LISTS: [[&str; 4]; 3] = [
    ["460 core", "330 core", "320 es", "300 es"],
    ["vulkan1.3", "vulkan1.1", "vulkan1.0", "wgsl"],
    ["330 core", "300 es", "vulkan1.1", "wgsl"],
];

type Texts = [String; 2];
type Tool = fn(&Program, &Texts) -> Texts;
const TOOLS: [Tool; 2] = [with_shaderopt, with_glslopt];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let programs = webrender::programs();
    if let [folder, program, tool] = arguments.as_slice() {
        let index = |text: &String| text.parse::<usize>().expect("an index");
        let program = &programs[index(program)];
        TOOLS[index(tool)](program, &program.texts(Path::new(folder)));
        return println!("{}", peak_megabytes());
    }

    let folder = webrender::fetch();
    let measure = |index| measure(&folder, &programs, index);
    let rows: Vec<_> = (0..programs.len()).map(measure).collect();
    let profile = if cfg!(debug_assertions) {
        "opt-level 0"
    } else {
        "release"
    };
    println!("{} programs, {profile}\n", rows.len());
    println!("| Figure | shaderopt, mean (most) | glslopt, mean (most) | Ratio, geometric mean |");
    println!("|---|---|---|---|");
    for (figure, name) in FIGURES.iter().enumerate() {
        let [ours, theirs] =
            [0, 1].map(|tool| Vec::from_iter(rows.iter().map(|row| row[tool][figure])));
        let ratio = geometric_mean_ratio(&ours, &theirs);
        println!(
            "| {name} | {} | {} | {ratio:.2} |",
            summary(&ours),
            summary(&theirs)
        );
    }
    print_translation(&folder, &programs);
    for list in TARGET_LISTS {
        print_list(&folder, &programs, list);
    }
    print_steps(&folder, &programs);
}

/// Each program goes to the other family, where it fits.
fn print_translation(folder: &Path, programs: &[Program]) {
    let (mut translated, mut plain) = (Vec::new(), Vec::new());
    for program in programs {
        let sources = sources(program, &program.texts(folder));
        let time = |target: Option<&str>| {
            let mut options = Options::default();
            options.target = target.map(str::to_owned);
            let start = Instant::now();
            shaderopt_core::optimize(&sources, &options).ok()?;
            Some(start.elapsed().as_secs_f64())
        };
        let best = |target| (0..ROUNDS).filter_map(|_| time(target)).reduce(f64::min);
        let target = match program.version {
            ShaderVersion::Gl => "300 es",
            ShaderVersion::Gles => "330 core",
        };
        if let Some((with, without)) = best(Some(target)).zip(best(None)) {
            translated.push(with);
            plain.push(without);
        }
    }
    let (count, ratio) = (plain.len(), geometric_mean_ratio(&translated, &plain));
    println!("\n{count} programs translate between desktop and ES, in {ratio:.2} times the time.");
}

/// Compares the time for a list of targets with the mean time for one of them, on one thread.
fn print_list(folder: &Path, programs: &[Program], list: [&str; 4]) {
    let mut options = Options::default();
    options.all_targets = list.map(str::to_owned).into();
    options.clip_space = vec!["opengl".to_owned()];
    options.offscreen = true;
    let targets = list.map(|target| Some(target.to_owned()));
    let (mut together, mut alone) = (Vec::new(), Vec::new());
    for program in programs {
        let sources = sources(program, &program.texts(folder));
        let time = |targets: &[Option<String>]| {
            let start = Instant::now();
            let results = optimize_for_each(&sources, &options, targets);
            (results.iter().all(Result::is_ok)).then(|| start.elapsed().as_secs_f64())
        };
        let best = |targets| (0..ROUNDS).filter_map(|_| time(targets)).reduce(f64::min);
        if let Some(all) = best(&targets) {
            together.push(all);
            alone.push(targets.chunks(1).filter_map(best).sum::<f64>() / targets.len() as f64);
        }
    }
    let (count, ratio) = (alone.len(), geometric_mean_ratio(&together, &alone));
    println!("{count} programs translate to {list:?}, in {ratio:.2} times the time for one.");
}

fn print_steps(folder: &Path, programs: &[Program]) {
    let mut totals = BTreeMap::<_, Duration>::new();
    for program in programs {
        let texts = program.texts(folder);
        for (step, time) in time_steps(|| drop(optimize(program, &texts))) {
            *totals.entry(step).or_default() += time;
        }
    }
    let all: Duration = totals.values().sum();
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|&(_, time)| Reverse(time));
    println!("\n| Step of shaderopt | Share of its time |\n|---|---|");
    for (step, time) in totals {
        println!("| {step} | {:.1}% |", 100.0 * time.div_duration_f64(all));
    }
}

/// Each of the [`FIGURES`] for each of the [`TOOLS`].
fn measure(folder: &Path, programs: &[Program], index: usize) -> [[f64; 5]; 2] {
    let program = &programs[index];
    let input = program.texts(folder);
    let mut best = [f64::INFINITY; 2];
    let mut outputs = [Texts::default(), Texts::default()];
    for _ in 0..ROUNDS {
        for (tool, run) in TOOLS.iter().enumerate() {
            let start = Instant::now();
            outputs[tool] = run(program, &input);
            best[tool] = best[tool].min(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    [0, 1].map(|tool| {
        let report = optimize(program, &outputs[tool]).report;
        let slots = report.interfaces[0].slots.before;
        let operations: usize = report
            .stages
            .iter()
            .map(|stage| stage.operations.before)
            .sum();
        let bytes = outputs[tool].concat().len();
        let memory = megabytes_of_new_process(folder, index, tool);
        [
            best[tool],
            memory,
            bytes as f64,
            slots as f64,
            operations as f64,
        ]
    })
}

fn sources(program: &Program, [vertex, fragment]: &Texts) -> [Source; 2] {
    [
        Source::text(Stage::Vertex, program.shader, vertex),
        Source::text(Stage::Fragment, program.shader, fragment),
    ]
}

fn optimize(program: &Program, texts: &Texts) -> Output {
    shaderopt_core::optimize(&sources(program, texts), &Options::default()).unwrap()
}

fn with_shaderopt(program: &Program, texts: &Texts) -> Texts {
    let output = optimize(program, texts);
    [0, 1].map(|stage| output.shaders[stage].text.clone())
}

/// WebRender too makes one context for each program.
fn with_glslopt(program: &Program, [vertex, fragment]: &Texts) -> Texts {
    let context = Context::new(match program.version {
        ShaderVersion::Gl => Target::OpenGl,
        ShaderVersion::Gles => Target::OpenGles30,
    });
    [
        (ShaderType::Vertex, vertex),
        (ShaderType::Fragment, fragment),
    ]
    .map(|(stage, text)| {
        let shader = context.optimize(stage, text.clone());
        assert!(shader.get_status(), "{}", shader.get_log());
        shader
            .get_output()
            .expect("output after success")
            .to_owned()
    })
}

fn megabytes_of_new_process(folder: &Path, program: usize, tool: usize) -> f64 {
    let mut command = Command::new(std::env::current_exe().expect("a path to this program"));
    command
        .arg(folder)
        .args([program, tool].map(|index| index.to_string()));
    let printed = command.output().expect("this program runs").stdout;
    String::from_utf8_lossy(&printed)
        .trim()
        .parse()
        .expect("a size")
}

fn peak_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("memory is measured on Linux");
    let mut words = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:");
    let kibibytes: f64 = words
        .nth(1)
        .and_then(|size| size.parse().ok())
        .expect("a peak");
    kibibytes * 1024.0 / 1e6
}

fn summary(values: &[f64]) -> String {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let most = values.iter().copied().fold(0.0, f64::max);
    format!("{mean:.1} ({most:.1})")
}

/// A program in which either count is zero has no ratio.
fn geometric_mean_ratio(ours: &[f64], theirs: &[f64]) -> f64 {
    let logarithms = ours
        .iter()
        .zip(theirs)
        .map(|(ours, theirs)| (ours / theirs).ln());
    let logarithms: Vec<f64> = logarithms.filter(|one| one.is_finite()).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}
