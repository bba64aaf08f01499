//! What a pass is. [`table`] lists them, and [`schedule`] runs them.

#[cfg(feature = "testing")]
pub mod audit;
mod schedule;
mod table;

pub use schedule::{Effort, Schedule};

use crate::Options;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::link::{Boundary, Link, Linker, Modules};
use crate::opt::{Part, Settings};
use table::PASSES;

/// The name under which the IR is dumped before any pass has run.
const LOWER: &str = "lower";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    /// Once, on the IR as `lower` built it.
    Prepare,
    /// Once, with `precompute`, while the code still has the shape of the source.
    Place,
    /// With the next two, it optimizes one stage: at first, and again whenever linking changes it.
    Enter,
    /// These take turns until none changes anything.
    Simplify,
    Leave,
    /// Once, across stages. It spares optimizing what only feeds dead varyings.
    Prune,
    /// Across stages. These take turns until none changes anything.
    Exchange,
    /// Once, with `precompute`. All is then optimized and exchanged again.
    Precompute,
    /// Once, if there is a target. All is then optimized and exchanged again.
    Retarget,
    /// Once, across stages.
    Pack,
    /// Once. They only arrange code, which [`Phase::Simplify`] would undo.
    Finish,
    /// Once, just before the text is printed.
    Legalize,
}

impl Phase {
    fn takes_turns(self) -> bool {
        matches!(self, Phase::Simplify | Phase::Exchange)
    }
}

/// The order in which a pass is given the boundaries between stages. The consumers of each are
/// optimized first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Forwards,
    Backwards,
}

/// Says whether it changed the code.
type StagePass = fn(&mut Module, &Settings) -> bool;

#[derive(Clone, Copy)]
enum Work {
    Stage(StagePass),
    Boundary(Flow, fn(&mut Linker, &Link)),
    Program(fn(&mut Modules, &[Boundary])),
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
    parts: &'static [(&'static str, Part)],
    /// The pass that must stand above this one in the table, and why.
    after: Option<(&'static str, &'static str)>,
}

const fn stage(phase: Phase, name: &'static str, run: StagePass) -> Pass {
    Pass::new(phase, name, Work::Stage(run))
}

const fn boundary(
    phase: Phase,
    name: &'static str,
    flow: Flow,
    run: fn(&mut Linker, &Link),
) -> Pass {
    Pass::new(phase, name, Work::Boundary(flow, run))
}

const fn program(phase: Phase, name: &'static str, run: fn(&mut Modules, &[Boundary])) -> Pass {
    Pass::new(phase, name, Work::Program(run))
}

impl Pass {
    const fn new(phase: Phase, name: &'static str, work: Work) -> Pass {
        Pass {
            phase,
            name,
            work,
            is_required: false,
            is_basic: false,
            is_follow_up: false,
            parts: &[],
            after: None,
        }
    }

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

    const fn with_parts(mut self, parts: &'static [(&'static str, Part)]) -> Pass {
        self.parts = parts;
        self
    }

    const fn after(mut self, earlier: &'static str, reason: &'static str) -> Pass {
        self.after = Some((earlier, reason));
        self
    }

    /// Its own name, and those of its parts.
    fn names(&self) -> impl Iterator<Item = &'static str> {
        let parts = self.parts.iter().map(|&(name, _)| name);
        std::iter::once(self.name).chain(parts)
    }
}

/// The names of the passes that pass `test`, each once.
fn names(test: fn(&&Pass) -> bool) -> Vec<&'static str> {
    let mut names = Vec::new();
    for name in PASSES.iter().filter(test).flat_map(Pass::names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// All that `dump_ir` can name.
pub fn dumpable() -> Vec<&'static str> {
    [vec![LOWER], names(|_| true)].concat()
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
