//! The evaluator and the verifier, for this project's own tests. Not part of the stable interface.

pub use crate::diagnostic::stopwatch::time_steps;
pub use crate::ir::eval::Verdict;
pub use crate::ir::eval::formula::evaluate as evaluate_formula;
pub use crate::language::testing::builtins;
pub use crate::program::instructions_made;
pub use crate::program::passes::audit::audit_every_pass;
pub use crate::program::passes::dumpable;
pub use crate::syntax::testing::{Lexeme, Outline, outline, preprocess, tokenize};

use std::ops::Range;

use crate::artifacts::Artifacts;
use crate::diagnostic::Lint;
use crate::ir::Module;
use crate::ir::eval::{self, Cells, Inconclusive, Observed, World};
use crate::{Duty, Options, Precomputed, Source, Stage, program};
use std::rc::Rc;

/// The names of all lints.
pub fn lints() -> Vec<&'static str> {
    Lint::ALL.iter().map(|lint| lint.name()).collect()
}

/// What a program computes, unoptimized, from the inputs that each of some seeds makes up.
pub struct Meaning(Observed<Pipeline>);

#[derive(Clone)]
struct Pipeline {
    stages: Vec<Module>,
    artifacts: Vec<Rc<Artifacts>>,
    options: Options,
}

impl Meaning {
    /// A program has none if it is not valid, or has several outcomes.
    pub fn of(sources: &[Source], options: &Options, seeds: Range<u64>) -> Option<Meaning> {
        let pipeline = Pipeline::new(sources, options)?;
        Some(Meaning(Observed::new(pipeline, run, seeds)))
    }

    /// Only the `gl_Position` of its first stage.
    pub fn of_position(
        sources: &[Source],
        options: &Options,
        seeds: Range<u64>,
    ) -> Option<Meaning> {
        let pipeline = Pipeline::new(sources, options)?;
        Some(Meaning(Observed::new(pipeline, position, seeds)))
    }

    /// What it computes for a host that does the duties of its translation, and sets these uniforms.
    pub fn for_host(mut self, duties: &[Duty], precomputed: &[Precomputed]) -> Meaning {
        let Pipeline {
            stages, artifacts, ..
        } = &mut self.0.subject;
        for (stage, artifacts) in stages.iter().zip(artifacts) {
            let artifacts = Rc::make_mut(artifacts);
            artifacts.duties = duties.to_vec();
            for (id, variable) in stage.variables.iter() {
                let uniform = precomputed
                    .iter()
                    .find(|uniform| variable.name == uniform.name);
                artifacts
                    .precomputed
                    .extend(uniform.map(|uniform| (id, uniform.clone())));
            }
        }
        self
    }

    /// The two are the same if some run says so and none says otherwise. With `is_exact`, no
    /// rounding excuses a difference.
    ///
    /// ES programs are also run with 16 bits for `mediump`, and a vertex far off the screen.
    pub fn compare(&self, after: &Meaning, is_exact: bool) -> Verdict {
        let verdict = self.0.compare(&after.0, is_exact);
        if verdict != Verdict::Same || !self.0.subject.stages[0].target.version.is_es() {
            return verdict;
        }
        match self.0.harsh(false).compare(&after.0.harsh(true), false) {
            Verdict::Differs(complaint) => Verdict::Differs(format!("in 16 bits, {complaint}")),
            _ => verdict,
        }
    }
}

/// Compares the meanings of two programs. If the first has one, the second must have one too.
pub fn compare(
    before: &[Source],
    after: &[Source],
    options: &Options,
    seeds: Range<u64>,
) -> Verdict {
    compare_for_host(before, after, &[], &[], options, seeds)
}

/// The same for a host that does `duties` and sets `precomputed` for the second.
pub fn compare_for_host(
    before: &[Source],
    after: &[Source],
    duties: &[Duty],
    precomputed: &[Precomputed],
    options: &Options,
    seeds: Range<u64>,
) -> Verdict {
    let meaning = |sources| Meaning::of(sources, options, seeds.clone());
    match (meaning(before), meaning(after)) {
        (Some(before), Some(after)) => {
            before.compare(&after.for_host(duties, precomputed), options.strict_math)
        }
        (Some(_), None) => Verdict::Differs(refusal(after, options)),
        (None, _) => Verdict::Inconclusive,
    }
}

/// Why a program has no [`Meaning`].
pub fn refusal(sources: &[Source], options: &Options) -> String {
    match crate::optimize(sources, options) {
        Ok(_) => "it has several outcomes".to_owned(),
        Err(error) => error.to_string(),
    }
}

impl Pipeline {
    fn new(sources: &[Source], options: &Options) -> Option<Pipeline> {
        let stages = program::lowered(sources, options)?;
        Some(Pipeline {
            artifacts: vec![Rc::default(); stages.len()],
            stages,
            options: options.clone(),
        })
    }

    /// Whether the host or a fixed function can see the output `name` of the stage at `position`.
    fn shows(&self, position: usize, name: &str) -> bool {
        let variable = name.split(['[', '.']).next().unwrap_or(name);
        let stage = |position| self.stages.get(position).map(|m: &Module| m.target.stage);
        let is_seen = match stage(position + 1) {
            // These are its shared variables, which the shortest text renames.
            None if stage(position) == Some(Stage::Compute) => !self.options.minify,
            None => true,
            // A translation has ordinary varyings in their place.
            Some(Stage::Fragment) if self.options.target.is_some() => {
                let legacy = ["gl_Front", "gl_Back", "gl_TexCoord", "gl_Fog"];
                name.starts_with("gl_") && !legacy.iter().any(|own| name.starts_with(own))
            }
            Some(Stage::Fragment) => name.starts_with("gl_"),
            Some(_) => name.starts_with("gl_TessLevel"),
        };
        is_seen || self.options.keep.iter().any(|kept| kept == variable)
    }
}

/// Draws one point of one triangle, or runs one work group.
fn run(pipeline: &Pipeline, world: &World) -> Result<Cells, Inconclusive> {
    let mut seen = Cells::new();
    let mut world = world.clone();
    for (position, module) in pipeline.stages.iter().enumerate() {
        world.artifacts = pipeline.artifacts[position].clone();
        let stage = module.target.stage;
        let is_visible = |name: &str| pipeline.shows(position, name);
        let is_per_vertex = matches!(stage, Stage::Vertex | Stage::TessEvaluation);
        let mut vertices = Vec::new();
        for invocation in 0..if is_per_vertex { 3 } else { 1 } {
            world.invocation = invocation;
            let trace = eval::evaluate(module, &world)?;
            seen.extend(trace.cells(&format!("{stage} {invocation}"), &is_visible));
            vertices.extend(trace.vertices);
        }
        if vertices.is_empty() {
            break;
        }
        world.patch = (stage == Stage::TessControl).then(|| vertices[0].clone());
        world.vertices = vertices;
    }
    Ok(seen)
}

fn position(pipeline: &Pipeline, world: &World) -> Result<Cells, Inconclusive> {
    let world = World {
        artifacts: pipeline.artifacts[0].clone(),
        ..world.clone()
    };
    let trace = eval::evaluate(&pipeline.stages[0], &world)?;
    Ok(trace.cells("", &|name| name.starts_with("gl_Position")))
}
