//! Precomputes what feeds `gl_Position`, such as `projection * view * model`.
//!
//! A depth pass and a colour pass agree only if the same arithmetic moves in both. So this runs
//! before any pass that weighs one part of a stage against another, and it moves all that it can.
//! Where that turns out to be too much, the build fails.

use super::budget::Budget;
use super::formula::Computable;
use super::moves::{self, Move};
use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::{Module, Value, VariableId};
use crate::opt::Settings;
use crate::opt::exactness::cancel::feeding_cancelling_sums;
use crate::opt::exactness::rounding::magnifies;
use crate::opt::exactness::{Flow, declared_exact, feeding_position, positions};

const WAY_OUT: &str = "with `invariant gl_Position;` in each program that shares this position, \
    its arithmetic stays in the shader";

pub fn run(module: &mut Module, artifacts: &mut Artifacts, settings: &Settings) -> bool {
    let (positions, exact) = (positions(module), declared_exact(module));
    if settings.strict_math || positions.iter().all(|id| exact.contains(id)) {
        return false;
    }
    let decides = feeding_position(module);
    let mut feeders = module.instructions().to_vec();
    feeders.retain(|&value| decides[value]);
    let cancels = feeding_cancelling_sums(module, &feeders);
    let is_protected = Flow::into_values(module, &sensitive(module, &feeders)).values;
    let feeds = Flow::into_contents(module, &positions).values;
    let computable = Computable::new(module, artifacts, &|value| {
        feeds[value] && !is_protected[value] && !cancels[value]
    });
    let mut moves = moves::worthwhile(&computable, settings);
    moves.retain(|own| feeds[own.value]);
    Move::make_all(module, artifacts, moves)
}

/// Those of `values` that want their operands exact.
fn sensitive(module: &Module, values: &[Value]) -> Vec<Value> {
    let values = values.iter().copied();
    values
        .filter(|&value| module.is_precise(value) || magnifies(module, value))
        .collect()
}

/// What is wrong with the moves, now that the dead code is gone.
pub fn check(module: &Module, artifacts: &Artifacts, settings: &Settings) -> Option<Problem> {
    let moved = artifacts.precomputed.iter().map(|&(id, _)| id);
    let moved: Vec<VariableId> = moved.filter(|&id| module.is_used(id)).collect();
    let first = *moved.first()?;
    if let Some(id) = needed_exactly(module, &moved) {
        let message =
            "`precompute` must move this for `gl_Position`, and another result needs it exactly";
        return Some(Problem::error(message).at(module[id].span).help(WAY_OUT));
    }
    let budget = Budget::new(module, artifacts, settings);
    let (used, guaranteed) = (budget.used(), budget.guaranteed);
    (used > guaranteed && budget.authors <= guaranteed).then(|| {
        let version = settings.final_version(module).title();
        let message = format!(
            "with `precompute`, this stage needs {used} uniform vectors, and {version} guarantees {guaranteed}"
        );
        let note = "what feeds `gl_Position` moves in every program, so that their positions agree";
        Problem::error(message).at(module[first].span).note(note).help(WAY_OUT)
    })
}

fn needed_exactly(module: &Module, moved: &[VariableId]) -> Option<VariableId> {
    let magnified = Flow::into_values(module, &sensitive(module, module.instructions()));
    let declared = Flow::into_contents(module, &declared_exact(module));
    let mut moved = moved.iter().copied();
    moved.find(|&id| magnified.variables[id] || declared.variables[id])
}
