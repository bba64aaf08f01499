//! What a pass is. [`table`] lists them, and [`schedule`] runs them.

#[cfg(feature = "testing")]
pub mod audit;
mod schedule;
mod table;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use schedule::{Effort, Optimized, Schedule};

use crate::Options;
use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::emit::tree::Hints;
use crate::ir::Module;
use crate::language::{Api, Stage};
use crate::link::{Boundary, Link, Linker, ModuleId, Modules};
use crate::opt::{Part, Settings};
use crate::program::request::Request;
use table::PASSES;

/// The name under which the IR is dumped before any pass has run.
const LOWER: &str = "lower";

/// A phase runs once, unless its comment says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    /// Right after `lower`.
    Read,
    /// Only if a source in Vulkan's dialect is translated to OpenGL. The stages are matched with
    /// each other after this.
    ToOpenGl,
    /// Applies the options that change what the program means.
    Configure,
    /// The last phase that sees the code as the author wrote it.
    Prepare,
    /// Only with `precompute`.
    Position,
    /// This phase and the next two optimize one stage. They run again whenever a pass across
    /// stages has changed that stage.
    Enter,
    /// Its passes are repeated until none changes anything.
    Simplify,
    Leave,
    /// Removes dead varyings early, so that the code behind them need not be optimized.
    Prune,
    /// Optimizes across stages. Its passes are repeated until none changes anything.
    Exchange,
    /// Reports problems in the optimized code. It runs here if `Precompute` or `Retarget` will replace
    /// the author's operations, and otherwise just before `Finish`.
    Diagnose,
    /// Only with `precompute`. The phases from `Enter` to `Exchange` then run again.
    Precompute,
    /// Only for the second program that `usually` makes. The phases from `Enter` to `Exchange` then run
    /// again.
    Specialize,
    /// Only with a target. The phases from `Enter` to `Exchange` then run again.
    Retarget,
    /// Only with a target.
    Verify,
    Pack,
    /// Arranges code in ways that `Simplify` would undo.
    Finish,
    /// Just before the text is printed.
    Legalize,
    /// In place of `Legalize`, just before SPIR-V is encoded.
    Encode,
    /// In place of `Legalize`, just before WGSL is printed.
    ToWgsl,
}

impl Phase {
    /// The evaluator does not know WGSL's entry points, textures and stored types. It also does not give
    /// uniforms their usual values.
    #[cfg(feature = "testing")]
    fn can_be_evaluated(self) -> bool {
        !matches!(self, Phase::Specialize | Phase::ToWgsl)
    }

    /// Its rows of the table, which follow each other.
    fn passes(self) -> &'static [Pass] {
        let start = |phase: u8| PASSES.partition_point(|pass| (pass.phase as u8) < phase);
        &PASSES[start(self as u8)..start(self as u8 + 1)]
    }

    fn repeats(self) -> bool {
        matches!(self, Phase::Simplify | Phase::Exchange)
    }
}

/// The order in which a pass is given the boundaries between stages. The consumers at a boundary
/// are optimized before the pass sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Forwards,
    Backwards,
}

/// Why a module cannot be translated.
pub type Refusal = (ModuleId, Problem);

#[derive(Clone, Default)]
pub struct Problems {
    pub warnings: Vec<Problem>,
    /// Errors that belong to no one module.
    pub errors: Vec<Problem>,
    pub refusals: Vec<Refusal>,
}

/// What a pass is given if it needs the options, or can report a problem.
pub struct Program<'a> {
    pub modules: &'a mut Modules,
    pub boundaries: &'a [Boundary],
    pub request: &'a Request<'a>,
    pub settings: &'a Settings,
    pub problems: &'a mut Problems,
    unoptimized: &'a [Stage],
}

impl Program<'_> {
    pub fn is_optimized(&self, module: &Module) -> bool {
        !self.unoptimized.contains(&module.target.stage)
    }
}

/// The function of a pass. The first three work on one stage, and return whether they changed it.
#[derive(Clone, Copy)]
enum Work {
    Stage(fn(&mut Module, &Settings) -> bool),
    /// It also reads or writes what is kept beside the module.
    Noting(fn(&mut Module, &mut Artifacts, &Settings) -> bool),
    /// It may tell the printer how to write a value.
    Hinting(fn(&mut Module, &mut Hints) -> bool),
    /// It works on two neighbouring stages.
    Across(Order, fn(&mut Linker, &Link)),
    /// It works on all stages together.
    AllStages(fn(&mut Modules, &[Boundary])),
    /// The same, with access to the options, and it may fail.
    Fallible(fn(&mut Program)),
    /// It only reports problems.
    Check(fn(&mut Program)),
}

#[derive(Clone, Copy)]
struct Pass {
    phase: Phase,
    name: &'static str,
    work: Work,
    /// The output would be wrong without it, so it cannot be disabled.
    is_required: bool,
    /// Translation relies on it, so it also runs with [`Effort::Least`].
    is_basic: bool,
    /// It runs only if the pass before it has changed something.
    is_follow_up: bool,
    /// The only API whose targets it runs for. Without a target, the API is OpenGL.
    only_for: Option<Api>,
    parts: &'static [(&'static str, Part)],
    /// The pass that must stand above this one in the table, and why.
    after: Option<(&'static str, &'static str)>,
}

const fn pass(phase: Phase, name: &'static str, work: Work) -> Pass {
    Pass {
        phase,
        name,
        work,
        is_required: matches!(work, Work::Fallible(_) | Work::Check(_)),
        is_basic: false,
        is_follow_up: false,
        only_for: None,
        parts: &[],
        after: None,
    }
}

impl Pass {
    const fn required(mut self) -> Pass {
        self.is_required = true;
        self
    }

    const fn basic(mut self) -> Pass {
        self.is_basic = true;
        self
    }

    const fn follows_up(mut self) -> Pass {
        self.is_follow_up = true;
        self
    }

    const fn only(mut self, api: Api) -> Pass {
        self.only_for = Some(api);
        // Such a pass can never run in this build. Without its function, rustc generates no code for it.
        if matches!(api, Api::Vulkan) && !cfg!(feature = "pipeline") {
            self.work = Work::Check(|_| unreachable!("the target has been refused"));
        }
        self
    }

    const fn with_parts(mut self, parts: &'static [(&'static str, Part)]) -> Pass {
        self.parts = parts;
        self
    }

    const fn after(mut self, earlier: &'static str, reason: &'static str) -> Pass {
        self.after = Some((earlier, reason));
        self
    }

    /// The name of the pass, and the names of its parts.
    fn names(&self) -> impl Iterator<Item = &'static str> {
        let parts = self.parts.iter().map(|&(name, _)| name);
        std::iter::once(self.name).chain(parts)
    }
}

/// The names of the passes for which `test` is true, each once.
fn names(test: fn(&&Pass) -> bool) -> Vec<&'static str> {
    let mut names = Vec::new();
    for name in PASSES.iter().filter(test).flat_map(Pass::names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The names that `dump_ir` accepts.
pub fn dumpable() -> Vec<&'static str> {
    [
        vec![LOWER],
        names(|pass| !matches!(pass.work, Work::Check(_))),
    ]
    .concat()
}

/// Checks the names in `disable` and `dump_ir`.
pub fn check_names(options: &Options) -> Result<(), Problem> {
    let is_unknown = |name: &&String, known: &[&str]| !known.contains(&name.as_str());
    let optional = || names(|pass| !pass.is_required);
    let mut all = options.disable.iter().chain(&options.dump_ir);
    if let Some(name) = all.find(|name| is_unknown(name, &dumpable())) {
        let problem = Problem::error(format!("there is no pass `{name}`"));
        return Err(problem.help(format!("the passes are {}", dumpable().join(", "))));
    }
    if let Some(name) = (options.disable.iter()).find(|name| is_unknown(name, &optional())) {
        let problem = Problem::error(format!("the output needs the pass `{name}`"));
        return Err(problem.help(format!("these can be disabled: {}", optional().join(", "))));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pass_stands_below_what_it_must_come_after() {
        assert!(PASSES.is_sorted_by_key(|pass| pass.phase));
        for (position, pass) in PASSES.iter().enumerate() {
            if let Some((earlier, reason)) = pass.after {
                let is_above = PASSES[..position].iter().any(|above| above.name == earlier);
                assert!(is_above, "`{}` follows `{earlier}`: {reason}", pass.name);
            }
        }
    }
}
