//! The checks that each generated program goes through.

use std::fmt;

use shaderopt_core::testing::{Meaning, Verdict, audit_every_pass, refusal};
use shaderopt_core::{Diagnostic, Error, Mode, Options, Output, Severity};

use super::position::depth_pass;
use super::{Recipe, program};
use crate::case::{sources, texts};
use crate::configurations::{Configuration, assume_highp};
use crate::program::Program;
use crate::random::Random;

const FLAGS: [&str; 8] = [
    "",
    "",
    "--strict-math",
    "--strict-math",
    "--minify",
    "--minify\n--strict-math",
    "--no-link",
    "--disable inline",
];
/// Each target, and whether it has `uint`, bit operations and flat varyings.
const TARGETS: [(&str, bool); 10] = [
    ("100", false),
    ("100", false),
    ("110", false),
    ("120", false),
    ("130", true),
    ("150", true),
    ("300 es", true),
    ("320 es", true),
    ("330 core", true),
    ("450 core", true),
];
/// How many sets of inputs the evaluator tries.
const INPUTS: u64 = 4;
/// How many configurations of a program with open conditions are checked.
const CONFIGURATIONS: usize = 4;
/// If optimizing an output again makes it longer this many times in a row, it is assumed to grow
/// forever.
const GROWING_RUNS: usize = 8;

/// A generated program, with the options that it is compiled with.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its stages.
    pub program: Program,
    /// The command's flags, one on each line.
    pub flags: String,
    /// The parameters that it was generated with.
    pub recipe: Recipe,
    seed: u64,
}

impl Subject {
    /// The subject of a seed.
    pub fn new(seed: u64, is_drawn: bool) -> Subject {
        Subject::written(seed, Recipe::of(seed, is_drawn, false))
    }

    /// The subject of a seed, with a target. For an old target, most programs use only what it can
    /// express.
    pub fn translated(seed: u64, is_drawn: bool) -> Subject {
        Subject::with_target(seed, is_drawn, |_| {})
    }

    /// The subject of a seed, with a target, and with `mediump` arithmetic even if it is drawn.
    pub fn reduced(seed: u64, is_drawn: bool) -> Subject {
        Subject::with_target(seed, is_drawn, |recipe| {
            let is_old = recipe.version == "100";
            recipe.version = if is_old { "100" } else { "300 es" };
            (recipe.integers_only, recipe.has_mediump) = (false, true);
        })
    }

    /// The subject of a seed, with open conditions. Some have a target too, or `precompute`.
    pub fn open(seed: u64, is_drawn: bool) -> Subject {
        let mut subject = if seed.is_multiple_of(4) {
            Subject::with_target(seed, is_drawn, |recipe| recipe.is_open = true)
        } else {
            Subject::written(
                seed,
                Recipe {
                    is_open: true,
                    ..Recipe::of(seed, is_drawn, false)
                },
            )
        };
        subject.flags += &format!("\n{}", super::open::FLAGS);
        if seed.is_multiple_of(5) {
            subject.flags = subject.flags.replace("--strict-math", "") + "\n--precompute";
        }
        subject
    }

    /// A random sample of its configurations.
    pub(super) fn configurations(&self) -> Vec<Configuration> {
        let mut all = Configuration::all(&self.program, &crate::flags::parse(&self.flags));
        let mut random = Random::named(self.seed, "configurations");
        let count = all.len().min(CONFIGURATIONS);
        (0..count)
            .map(|_| all.swap_remove(random.below(all.len())))
            .collect()
    }

    fn with_target(seed: u64, is_drawn: bool, adjust: fn(&mut Recipe)) -> Subject {
        let mut random = Random::named(seed, "target");
        let (target, is_modern) = random.pick(&TARGETS);
        let mut recipe = Recipe::of(seed, is_drawn, !is_modern && !random.one_in(8));
        adjust(&mut recipe);
        let mut subject = Subject::written(seed, recipe);
        subject.flags += &format!("\n--target {target}");
        subject
    }

    /// The subject of a seed, with `precompute`. One in four also has a target.
    pub fn precomputed(seed: u64, is_drawn: bool) -> Subject {
        let mut subject = if Random::named(seed, "precompute").one_in(4) {
            Subject::translated(seed, is_drawn)
        } else {
            Subject::new(seed, is_drawn)
        };
        subject.flags = subject.flags.replace("--strict-math", "") + "\n--precompute";
        subject
    }

    fn written(seed: u64, recipe: Recipe) -> Subject {
        Subject {
            program: program(seed, recipe),
            flags: Random::named(seed, "flags").pick(&FLAGS).to_owned(),
            recipe,
            seed,
        }
    }

    /// Whether `error` is a legitimate refusal: the program uses something that its target lacks,
    /// or its position cannot be precomputed.
    fn excuses(&self, error: &Error) -> bool {
        let is_lack = |found: &Diagnostic| {
            found.severity != Severity::Error || found.message.contains("cannot be translated")
        };
        let must_fit = self.recipe.is_portable || self.recipe.version == "100";
        let is_invariance = |found: &Diagnostic| {
            found.severity != Severity::Error
                || found.message == "`invariant` cannot be translated to GLSL 1.10"
        };
        let is_conflict = |found: &Diagnostic| {
            found.severity != Severity::Error || found.message.contains("needs it computed exactly")
        };
        !must_fit && error.diagnostics.iter().all(is_lack)
            || error.diagnostics.iter().all(is_invariance)
            || error.diagnostics.iter().all(is_conflict)
    }

    /// Whether it is valid GLSL, which a step of shrinking may have changed.
    pub fn is_valid(&self) -> bool {
        let mut options = crate::flags::parse(&self.flags);
        options.target = None;
        options.mode = Mode::Check;
        let output = optimize(&self.program, &options);
        output.is_ok_and(|output| {
            output
                .warnings
                .iter()
                .all(|warning| !warning.rendered().contains("`#error`"))
        })
    }
}

/// The results for a program that passed.
#[derive(Debug)]
pub struct Checked {
    /// The optimized program.
    pub output: Program,
    /// Its optimized depth pass, if it has one.
    pub depth_output: Option<Program>,
    /// If it has a depth pass, whether the two positions could be compared for some set of inputs.
    pub is_position_proven: Option<bool>,
    /// Whether the results could be compared for some inputs, without depending on rounding or an
    /// overflow.
    pub is_conclusive: bool,
    /// The size in words of the output, and of the output after it is optimized again.
    pub words: [usize; 2],
}

/// The checks, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The program fits its target. A program that does not is counted separately, not as a
    /// failure.
    Refused,
    /// The program compiles, and each pass leaves valid IR that computes the same.
    Passes,
    /// The printed output compiles, and computes the same.
    Output,
    /// glsl-lang parses it as we do.
    Grammar,
    /// The output optimized once more computes the same.
    Again,
    /// Optimizing repeatedly adds no slots, and does not keep making the text longer.
    Growth,
    /// A depth pass gives the same position, bit for bit.
    Position,
    /// glslang accepts the output.
    Glslang,
    /// The driver draws the same.
    Driver,
    /// The test code itself runs without an error.
    Harness,
}

impl Check {
    /// A failure of this check.
    pub fn fault(self, text: String) -> Fault {
        Fault { check: self, text }
    }
}

/// A check that failed.
#[derive(Debug)]
pub struct Fault {
    /// The check.
    pub check: Check,
    /// What went wrong. The first line is a summary.
    pub text: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.check, self.text)
    }
}

/// Makes the checks that need no driver.
pub fn check(subject: &Subject) -> Result<Checked, Fault> {
    audit_every_pass();
    let mut options = crate::flags::parse(&subject.flags);
    assume_highp(&mut options);
    let first = match shaderopt_core::optimize(&sources(&subject.program), &options) {
        Ok(output) => output,
        Err(error) if subject.excuses(&error) => {
            return Err(Check::Refused.fault(error.to_string()));
        }
        Err(error) => return Err(Check::Passes.fault(error.to_string())),
    };
    let output = texts(&first);
    crate::extensions::check(&subject.program, &output, &options)
        .map_err(|text| Check::Output.fault(text))?;
    let meaning = |program: &Program| {
        let meaning = Meaning::of(&sources(program), &options, 0..INPUTS)?;
        Some(meaning.for_host(&program.duties, &program.precomputed))
    };
    // A polyfill may round differently from the function that it replaces.
    let rounds_alike = options.strict_math && first.report.written_out.is_empty();
    let is_exact = rounds_alike || subject.recipe.integers_only;
    if subject.recipe.is_open {
        return check_configurations(subject, &first, &options, is_exact);
    }
    let original = meaning(&subject.program).expect("a program that was just compiled");
    let agrees = |program: &Program| match meaning(program).map(|m| original.compare(&m, is_exact))
    {
        None => Err(format!(
            "{}\n{program}",
            refusal(&sources(program), &options)
        )),
        Some(Verdict::Differs(complaint)) => Err(format!("{complaint}\n{program}")),
        Some(verdict) => Ok(verdict == Verdict::Same),
    };
    let is_conclusive = agrees(&output).map_err(|text| Check::Output.fault(text))?;
    crate::grammar::check(&output, &options).map_err(|text| Check::Grammar.fault(text))?;

    // A precomputed uniform must not become the input of another, so `precompute` is off this time.
    let mut once_more = options.clone();
    once_more.precompute = false;
    let second = optimize(&output, &once_more);
    let second = second.map_err(|error| Check::Again.fault(format!("{error}\n{output}")))?;
    let again = Program {
        stages: texts(&second).stages,
        ..output.clone()
    };
    agrees(&again).map_err(|text| Check::Again.fault(text))?;
    let words = [words(&first), words(&second)];
    stops_growing(first, second, &once_more).map_err(|text| Check::Growth.fault(text))?;
    let depth =
        depth_pass(&subject.program).map(|pass| compare_positions(&output, &pass, &options));
    let (depth_output, is_position_proven) = (depth
        .transpose()
        .map_err(|text| Check::Position.fault(text))?)
    .unzip();
    Ok(Checked {
        depth_output,
        is_position_proven,
        output,
        is_conclusive,
        words,
    })
}

/// Checks the output of a program with open conditions, in a sample of its configurations.
fn check_configurations(
    subject: &Subject,
    first: &Output,
    open: &Options,
    is_exact: bool,
) -> Result<Checked, Fault> {
    let (output, mut is_conclusive) = (texts(first), false);
    for configuration in subject.configurations() {
        let options = configuration.options(open);
        let [before, after] =
            [&subject.program, &output].map(|program| configuration.prepare(program));
        let fault = |check: Check, text: String| {
            check.fault(format!("{text}\nfor {configuration:?}\n{output}"))
        };
        let meaning = |program: &Program, check| {
            let meaning = Meaning::of(&sources(program), &options, 0..INPUTS);
            let meaning =
                meaning.map(|warning| warning.for_host(&program.duties, &program.precomputed));
            meaning.ok_or_else(|| fault(check, refusal(&sources(program), &options)))
        };
        match meaning(&before, Check::Harness)?.compare(&meaning(&after, Check::Output)?, is_exact)
        {
            Verdict::Differs(complaint) => return Err(fault(Check::Output, complaint)),
            verdict => is_conclusive |= verdict == Verdict::Same,
        }
        crate::grammar::check(&after, &options).map_err(|text| fault(Check::Grammar, text))?;
    }
    Ok(Checked {
        output,
        depth_output: None,
        is_position_proven: None,
        is_conclusive,
        words: [words(first); 2],
    })
}

/// Optimizes `depth_pass`, and fails if it then computes another position than `output`. Returns
/// the optimized pass, and whether any run had a defined position to compare.
fn compare_positions(
    output: &Program,
    depth_pass: &Program,
    options: &Options,
) -> Result<(Program, bool), String> {
    let depth_output = texts(&optimize(depth_pass, options)?);
    let position = |program: &Program| {
        let meaning = Meaning::of_position(&sources(program), options, 0..INPUTS);
        let meaning =
            meaning.map(|meaning| meaning.for_host(&program.duties, &program.precomputed));
        meaning.ok_or_else(|| refusal(&sources(program), options))
    };
    match position(output)?.compare(&position(&depth_output)?, true) {
        Verdict::Differs(complaint) => Err(format!("{complaint}\n{output}{depth_output}")),
        verdict => Ok((depth_output, verdict == Verdict::Same)),
    }
}

/// Optimizing again may inline or unroll what was just too large before, and so make the text
/// longer. This checks that the growth stops, and that no run adds varying slots.
fn stops_growing(mut last: Output, mut next: Output, options: &Options) -> Result<(), String> {
    let slots = |output: &Output| -> usize {
        let interfaces = output.report.interfaces.iter();
        interfaces.map(|interface| interface.slots.after).sum()
    };
    for _ in 0..GROWING_RUNS {
        if slots(&next) > slots(&last) {
            return Err(format!(
                "it takes more slots\n{}{}",
                texts(&last),
                texts(&next)
            ));
        }
        if words(&next) <= words(&last) {
            return Ok(());
        }
        last = next;
        next = optimize(&texts(&last), options)?;
    }
    Err(format!(
        "it grows each time that it is optimized\n{}{}",
        texts(&last),
        texts(&next)
    ))
}

/// Counts the names, keywords and runs of digits. That is a size that does not depend on naming or
/// spacing.
fn words(output: &Output) -> usize {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let pieces = output
        .shaders
        .iter()
        .flat_map(|shader| shader.text.split(is_gap));
    pieces.filter(|piece| !piece.is_empty()).count()
}

fn optimize(program: &Program, options: &Options) -> Result<Output, String> {
    shaderopt_core::optimize(&sources(program), options).map_err(|error| error.to_string())
}
