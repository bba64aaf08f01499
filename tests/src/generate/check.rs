//! The checks that each generated program goes through.

use std::fmt;

use shaderopt_core::testing::{Meaning, Verdict, audit_every_pass, refusal};
use shaderopt_core::{Diagnostic, Error, Mode, Options, Output, Severity};

use super::position::depth_pass;
use super::{Recipe, VERSIONS, program};
use crate::case::{sources, texts};
use crate::hosts::Host;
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
/// Each with whether it has `uint`, operations on bits and flat varyings.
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
/// How many hosts a program with open conditions is tried for.
const HOSTS: usize = 4;
/// An output that grows so many times in a row is taken to grow for good.
const GROWING_ROUNDS: usize = 8;

/// A generated program, with the options that it is tried under.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its stages.
    pub program: Program,
    /// The command's flags, one a line.
    pub flags: String,
    /// What it was written to.
    pub recipe: Recipe,
    seed: u64,
}

impl Subject {
    /// The subject of a seed.
    pub fn new(seed: u64, is_drawn: bool) -> Subject {
        Subject::written(seed, is_drawn, false, false)
    }

    /// The subject of a seed, with a target. Most of those for an old one can be translated to it.
    pub fn translated(seed: u64, is_drawn: bool) -> Subject {
        Subject::with_target(seed, is_drawn, false)
    }

    /// The subject of a seed, with open conditions. Some have a target too, or `precompute`.
    pub fn open(seed: u64, is_drawn: bool) -> Subject {
        let mut subject = if seed.is_multiple_of(4) {
            Subject::with_target(seed, is_drawn, true)
        } else {
            Subject::written(seed, is_drawn, false, true)
        };
        subject.flags += &format!("\n{}", super::open::FLAGS);
        if seed.is_multiple_of(5) {
            subject.flags = subject.flags.replace("--strict-math", "") + "\n--precompute";
        }
        subject
    }

    /// A few of the hosts that its open conditions allow for.
    pub(super) fn hosts(&self) -> Vec<Host> {
        let mut all = Host::all(&self.program, &crate::flags::parse(&self.flags));
        let mut random = Random::named(self.seed, "hosts");
        let count = all.len().min(HOSTS);
        (0..count)
            .map(|_| all.swap_remove(random.below(all.len())))
            .collect()
    }

    fn with_target(seed: u64, is_drawn: bool, is_open: bool) -> Subject {
        let mut random = Random::named(seed, "target");
        let (target, is_modern) = random.pick(&TARGETS);
        let mut subject =
            Subject::written(seed, is_drawn, !is_modern && !random.one_in(8), is_open);
        subject.flags += &format!("\n--target {target}");
        subject
    }

    /// The subject of a seed with `precompute`, and now and then a target.
    pub fn precomputed(seed: u64, is_drawn: bool) -> Subject {
        let mut subject = if Random::named(seed, "precompute").one_in(4) {
            Subject::translated(seed, is_drawn)
        } else {
            Subject::new(seed, is_drawn)
        };
        subject.flags = subject.flags.replace("--strict-math", "") + "\n--precompute";
        subject
    }

    fn written(seed: u64, is_drawn: bool, is_portable: bool, is_open: bool) -> Subject {
        let mut random = Random::named(seed, "recipe");
        let version = random.pick(&VERSIONS);
        let integers_only = version != "100" && !is_portable && random.one_in(3);
        let recipe = Recipe {
            version,
            integers_only,
            is_drawn,
            shares_position: !integers_only && random.one_in(3),
            is_portable,
            is_open,
        };
        Subject {
            program: program(seed, recipe),
            flags: random.pick(&FLAGS).to_owned(),
            recipe,
            seed,
        }
    }

    /// Whether it may have what its target lacks, and `error` speaks of nothing else.
    fn excuses(&self, error: &Error) -> bool {
        let is_lack = |own: &Diagnostic| {
            own.severity != Severity::Error || own.message.contains("cannot be translated")
        };
        let must_fit = self.recipe.is_portable || self.recipe.version == "100";
        let is_invariance = |own: &Diagnostic| {
            own.severity != Severity::Error
                || own.message == "`invariant` cannot be translated to GLSL 1.10"
        };
        let is_conflict = |own: &Diagnostic| {
            own.severity != Severity::Error || own.message.contains("needs it exactly")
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
                .all(|own| !own.rendered().contains("`#error`"))
        })
    }
}

/// What came of a program that passed.
#[derive(Debug)]
pub struct Checked {
    /// The optimized program.
    pub output: Program,
    /// Its optimized depth pass, if it has one.
    pub depth_output: Option<Program>,
    /// If it has a depth pass, whether the two positions could be compared for some set of inputs.
    pub is_position_proven: Option<bool>,
    /// Whether the comparison proved something, and did not hang on a rounding or an overflow.
    pub is_conclusive: bool,
    /// The words of the output, and of the output optimized again.
    pub words: [usize; 2],
}

/// The checks, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The target has all that the program uses. It is no fault if not.
    Refused,
    /// The program compiles, and each pass leaves valid IR that computes the same.
    Passes,
    /// The printed output compiles, and computes the same.
    Output,
    /// glsl-lang parses it as we do.
    Grammar,
    /// The output optimized once more computes the same.
    Again,
    /// Further rounds take no more slots, and do not keep lengthening the text.
    Growth,
    /// A depth pass gives the same position, bit for bit.
    Position,
    /// glslang accepts the output.
    Glslang,
    /// The driver draws the same.
    Driver,
    /// The checks themselves run to their end.
    Harness,
}

impl Check {
    /// The fault of failing this check.
    pub fn fault(self, text: String) -> Fault {
        Fault { check: self, text }
    }
}

/// A check that failed.
#[derive(Debug)]
pub struct Fault {
    /// Which one.
    pub check: Check,
    /// How. The first line sums it up.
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
    let options = crate::flags::parse(&subject.flags);
    let first = match shaderopt_core::optimize(&sources(&subject.program), &options) {
        Ok(output) => output,
        Err(error) if subject.excuses(&error) => {
            return Err(Check::Refused.fault(error.to_string()));
        }
        Err(error) => return Err(Check::Passes.fault(error.to_string())),
    };
    let output = texts(&first);
    let meaning = |program: &Program| {
        let meaning = Meaning::of(&sources(program), &options, 0..INPUTS)?;
        Some(meaning.for_host(&program.duties, &program.precomputed))
    };
    // A function that is written out may round otherwise.
    let rounds_alike = options.strict_math && first.report.written_out.is_empty();
    let is_exact = rounds_alike || subject.recipe.integers_only;
    if subject.recipe.is_open {
        return check_hosts(subject, &first, &options, is_exact);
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

    // The host could not compute a uniform from one that is precomputed itself.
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
    settles(first, second, &once_more).map_err(|text| Check::Growth.fault(text))?;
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

/// The checks of the output, for each of some hosts.
fn check_hosts(
    subject: &Subject,
    first: &Output,
    open: &Options,
    is_exact: bool,
) -> Result<Checked, Fault> {
    let (output, mut is_conclusive) = (texts(first), false);
    for host in subject.hosts() {
        let options = host.options(open);
        let [before, after] = [&subject.program, &output].map(|program| host.prepare(program));
        let fault =
            |check: Check, text: String| check.fault(format!("{text}\nfor {host:?}\n{output}"));
        let meaning = |program: &Program, check| {
            let meaning = Meaning::of(&sources(program), &options, 0..INPUTS);
            let meaning = meaning.map(|own| own.for_host(&program.duties, &program.precomputed));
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

/// Optimizes `depth_pass`, and fails if it then computes another position than `output`. Returns the
/// optimized pass, and whether any run had a defined position to compare.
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

/// One more round may inline or unroll what was just too large before, and so lengthen the text.
/// That must come to an end, and no round may take more varying slots.
fn settles(mut last: Output, mut next: Output, options: &Options) -> Result<(), String> {
    let slots = |output: &Output| -> usize {
        let interfaces = output.report.interfaces.iter();
        interfaces.map(|interface| interface.slots.after).sum()
    };
    for _ in 0..GROWING_ROUNDS {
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
        "it grows in every round\n{}{}",
        texts(&last),
        texts(&next)
    ))
}

/// The names, keywords and runs of digits: a size that no choice of names or spaces changes.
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
