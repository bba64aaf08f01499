//! The evaluator and the verifier, for this project's own tests. Not part of the stable interface.

pub use crate::diagnostic::stopwatch::time_steps;
pub use crate::ir::eval::Verdict;
pub use crate::opt::audit::audit_every_pass;
pub use crate::syntax::testing::{Lexeme, preprocess, tokenize};

use crate::ir::Module;
use crate::ir::eval::{self, Cells, Inconclusive, World};
use crate::{Options, Source, Stage, program};

/// Runs two programs, unoptimized, on the inputs that each of `seeds` makes up. They are the same
/// if some run says so and none says otherwise.
pub fn compare(
    before: &[Source],
    after: &[Source],
    options: &Options,
    seeds: std::ops::Range<u64>,
) -> Verdict {
    let (Some(before), Some(after)) = (
        program::lowered(before, options),
        program::lowered(after, options),
    ) else {
        return Verdict::Inconclusive;
    };
    let (old, new) = (
        |world: &World| run(&before, world, options),
        |world: &World| run(&after, world, options),
    );
    let mut verdict = Verdict::Inconclusive;
    for seed in seeds {
        match eval::compare(&old, &new, seed, options.strict_math) {
            Verdict::Same => verdict = Verdict::Same,
            Verdict::Inconclusive => {}
            differs @ Verdict::Differs(_) => return differs,
        }
    }
    verdict
}

/// Draws one point of one triangle. What counts is what the host or the rasterizer can see.
fn run(stages: &[Module], world: &World, options: &Options) -> Result<Cells, Inconclusive> {
    let (mut seen, mut world) = (Cells::new(), world.clone());
    for (position, module) in stages.iter().enumerate() {
        let stage = module.target.stage;
        if stages.len() > 1 && matches!(stage, Stage::TessControl | Stage::TessEvaluation) {
            return Err(Inconclusive::Unsupported);
        }
        let next = stages.get(position + 1).map(|module| module.target.stage);
        let is_visible = |name: &str| {
            let is_kept = options
                .keep
                .iter()
                .any(|kept| name.split(['[', '.']).next() == Some(kept));
            next.is_none() || is_kept || (name.starts_with("gl_") && next == Some(Stage::Fragment))
        };
        let mut vertices = Vec::new();
        for invocation in 0..if stage == Stage::Vertex { 3 } else { 1 } {
            world.invocation = invocation;
            let trace = eval::evaluate(module, &world)?;
            seen.extend(trace.cells(&format!("{stage} {invocation}"), &is_visible));
            vertices.extend(trace.vertices);
        }
        if vertices.is_empty() {
            break;
        }
        world.vertices = vertices;
    }
    Ok(seen)
}
