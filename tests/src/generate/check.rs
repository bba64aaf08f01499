//! The checks that each generated program goes through.

use shaderopt_core::testing::{Verdict, audit_every_pass, compare};
use shaderopt_core::{Mode, Options, Output};

use super::{Recipe, VERSIONS, program};
use crate::case::{sources, texts};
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
/// How many sets of inputs the evaluator tries.
const INPUTS: u64 = 4;

/// A generated program, with the options that it is tried under.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its stages.
    pub program: Program,
    /// The command's flags, one a line.
    pub flags: &'static str,
    /// What it was written to.
    pub recipe: Recipe,
}

impl Subject {
    /// The subject of a seed. One that is to be drawn has no `mediump`, so that pictures can agree.
    pub fn new(seed: u64, is_drawn: bool) -> Subject {
        let mut random = Random::named(seed, "recipe");
        let version = random.pick(&VERSIONS);
        let recipe = Recipe {
            version,
            integers_only: version != "100" && random.one_in(3),
            mixes_precisions: !is_drawn,
        };
        Subject {
            program: program(seed, recipe),
            flags: random.pick(&FLAGS),
            recipe,
        }
    }

    /// Whether it is valid GLSL, which a step of shrinking may have changed.
    pub fn is_valid(&self) -> bool {
        let mut options = crate::flags::parse(self.flags);
        options.mode = Mode::Check;
        optimize(&self.program, &options).is_ok()
    }
}

/// What came of a program that passed.
#[derive(Debug)]
pub struct Checked {
    /// The optimized program.
    pub output: Program,
    /// Whether some run of the evaluator was defined from end to end.
    pub is_conclusive: bool,
}

/// Verifies and evaluates the IR around every pass, and the printed text compiled again. Then does
/// the same for a second optimization.
pub fn check(subject: &Subject) -> Result<Checked, String> {
    audit_every_pass();
    let options = crate::flags::parse(subject.flags);
    let agrees = |output: &Output| {
        let (before, after) = (sources(&subject.program), sources(&texts(output)));
        match compare(&before, &after, &options, 0..INPUTS) {
            Verdict::Differs(complaint) => Err(format!("{complaint}\n{}", texts(output))),
            verdict => Ok(verdict == Verdict::Same),
        }
    };
    let first = optimize(&subject.program, &options)?;
    let (output, is_conclusive) = (texts(&first), agrees(&first)?);
    let second = optimize(&output, &options).map_err(|error| format!("{error}\n{output}"))?;
    agrees(&second)?;
    Ok(Checked {
        output,
        is_conclusive,
    })
}

fn optimize(program: &Program, options: &Options) -> Result<Output, String> {
    shaderopt_core::optimize(&sources(program), options).map_err(|error| error.to_string())
}

/// Like [`check`], and then glslang must accept the output and the driver must draw it the same.
#[cfg(feature = "driver")]
pub fn check_and_draw(subject: &Subject) -> Result<Checked, String> {
    use crate::driver::{Evidence, compare_runs, validate};

    let checked = check(subject)?;
    let with_output = |fault: String| format!("{fault}\n{}", checked.output);
    for ((stage, before), (_, after)) in subject.program.stages.iter().zip(&checked.output.stages) {
        let fault = validate(*stage, after).err();
        if let Some(fault) = fault.filter(|_| validate(*stage, before).is_ok()) {
            return Err(with_output(fault));
        }
    }
    let evidence = compare_runs(&subject.program, &checked.output, &[]).map_err(with_output)?;
    Ok(Checked {
        is_conclusive: evidence == Evidence::Drawn,
        ..checked
    })
}
