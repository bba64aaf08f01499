//! The kinds of generated program, each with the options that it is compiled with.

use shaderopt_core::{Diagnostic, Error, Mode, Severity, optimize};

use super::{Api, Recipe, program};
use crate::case::sources;
use crate::configurations::Configuration;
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
/// How many configurations of a program with open conditions are checked.
const CONFIGURATIONS: usize = 4;

/// A generated program, with the options that it is compiled with.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its stages.
    pub program: Program,
    /// The command's flags, one on each line.
    pub flags: String,
    /// The parameters that it was generated with.
    pub recipe: Recipe,
    /// Whether to run the evaluator after each pass. Once that is on, it stays on for the process.
    pub is_audited: bool,
    pub(super) seed: u64,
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
        // Stages that are not linked may lose `invariant` on their varyings.
        if subject.flags.contains("--no-link") {
            subject.flags += "\n--allow lost_in_translation";
        }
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

    /// The subject of a seed, with its uniforms in blocks and with `precompute_blocks`. One in four
    /// also has a target.
    pub fn precomputed_blocks(seed: u64, is_drawn: bool) -> Subject {
        let mut subject = if Random::named(seed, "precompute").one_in(4) {
            Subject::with_target(seed, is_drawn, |recipe| recipe.has_blocks = true)
        } else {
            let mut recipe = Recipe::of(seed, is_drawn, false);
            recipe.has_blocks = true;
            Subject::written(seed, recipe)
        };
        subject.flags = subject.flags.replace("--strict-math", "") + "\n--precompute-blocks";
        subject
    }

    /// The subject of a seed, with a Vulkan target.
    pub fn vulkan(seed: u64, is_drawn: bool) -> Subject {
        Subject::for_api(seed, is_drawn, Api::Vulkan)
    }

    /// The subject of a seed, with the target `wgsl`. It is told to store the same rows as OpenGL does.
    pub fn wgsl(seed: u64, is_drawn: bool) -> Subject {
        Subject::for_api(seed, is_drawn, Api::WebGpu)
    }

    /// Half of these subjects are written in Vulkan's dialect, and a quarter are not optimized.
    fn for_api(seed: u64, is_drawn: bool, api: Api) -> Subject {
        let mut random = Random::named(seed, "vulkan");
        let mut recipe = Recipe::of(seed, is_drawn, false);
        recipe.api = api;
        if random.one_in(2) {
            (recipe.version, recipe.has_vulkan_dialect) = ("450", true);
        }
        let mut subject = Subject::written(seed, recipe);
        if random.one_in(4) {
            subject.flags = "SHADEROPT=off".to_owned();
        }
        // A stage that is compiled alone must say where its varyings are.
        if !recipe.has_vulkan_dialect {
            subject.flags = subject.flags.replace("--no-link", "");
        }
        subject.flags += &match api {
            Api::WebGpu => "\n--target wgsl\n--clip-space opengl\n--offscreen".to_owned(),
            _ => format!("\n--target vulkan1.{}", random.below(5)),
        };
        if random.one_in(4) && !subject.flags.contains("--no-link") {
            subject.flags += "\n--precompute-blocks";
        }
        subject
    }

    fn written(seed: u64, recipe: Recipe) -> Subject {
        Subject {
            program: program(seed, recipe),
            flags: Random::named(seed, "flags").pick(&FLAGS).to_owned(),
            recipe,
            is_audited: true,
            seed,
        }
    }

    /// Whether `error` is a legitimate refusal: the program uses something that its target lacks,
    /// or its position cannot be precomputed.
    pub(super) fn excuses(&self, error: &Error) -> bool {
        let is_lack = |found: &Diagnostic| {
            found.severity != Severity::Error || found.message.contains("cannot be translated")
        };
        let must_fit = self.recipe.is_portable
            || self.recipe.version == "100"
            || self.recipe.api != Api::OpenGl;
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
        options.target.take_if(|_| self.recipe.api == Api::OpenGl);
        options.mode = Mode::Check;
        let output = optimize(&sources(&self.program), &options);
        output.is_ok_and(|output| {
            output
                .warnings
                .iter()
                .all(|warning| !warning.rendered().contains("`#error`"))
        })
    }
}
