//! Precomputes the arithmetic on uniforms that feeds `gl_Position`, such as `projection * view *
//! model`.
//!
//! Two programs that draw one mesh, say for depth and for colour, give the same position only if
//! the same arithmetic moves to the application in both. So the choice must not depend on anything
//! else that a stage computes. This pass therefore runs before the optimizer, and ignores the
//! budget for uniforms. If the result turns out to be unusable, [`check`] fails the build.

use super::budget::Budget;
use super::formula::Computable;
use super::moves::{self, Move};
use super::obstacle::Obstacle;
use crate::artifacts::Artifacts;
use crate::diagnostic::Problem;
use crate::ir::{Module, Value, VariableId};
use crate::opt::Settings;
use crate::opt::exactness::cancel::feeding_cancelling_sums;
use crate::opt::exactness::rounding::magnifies;
use crate::opt::exactness::{BackwardSlice, Follow, declared_exact, feeding_position, positions};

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
    let is_protected = BackwardSlice::of_values(module, &sensitive(module, &feeders)).values;
    let feeds = BackwardSlice::of_variables(module, &positions, Follow::Data).values;
    let computable = Computable::new(module, artifacts, settings, &|value| {
        let may_move = feeds[value] && !is_protected[value] && !cancels[value];
        (!may_move).then_some(Obstacle::Exact)
    });
    let mut moves = moves::worthwhile(&computable);
    moves.retain(|candidate| feeds[candidate.value]);
    Move::make_all(module, artifacts, moves)
}

/// Those of `values` that are `precise`, or that would magnify a rounding error in an operand, as `floor` does.
fn sensitive(module: &Module, values: &[Value]) -> Vec<Value> {
    let is_sensitive = |&value: &Value| module.is_precise(value) || magnifies(module, value);
    values.iter().copied().filter(is_sensitive).collect()
}

/// Reports a move that changes an exact result, or that takes the stage over its budget. It runs
/// after dead code has been removed, so that only what the output computes counts.
pub fn check(module: &Module, artifacts: &Artifacts, settings: &Settings) -> Option<Problem> {
    let moved = artifacts.precomputed.iter().map(|&(id, _)| id);
    let moved: Vec<VariableId> = moved.filter(|&id| module.is_used(id)).collect();
    let first = *moved.first()?;
    if let Some(id) = needed_exactly(module, &moved) {
        let message = "`precompute` must move this to the application for `gl_Position`, but another result needs it computed exactly";
        return Some(Problem::error(message).at(module[id].span).help(WAY_OUT));
    }
    let budget = Budget::new(module, artifacts, settings);
    let (used, guaranteed) = (budget.used(), budget.guaranteed);
    (used > guaranteed && budget.authors <= guaranteed).then(|| {
        let version = settings.final_version(module).title();
        let message = format!(
            "with `precompute`, this stage needs {used} uniform vectors, and {version} guarantees {guaranteed}"
        );
        let note = "all arithmetic on uniforms that feeds `gl_Position` is precomputed, so that programs which share it agree";
        Problem::error(message).at(module[first].span).note(note).help(WAY_OUT)
    })
}

/// A new uniform that also feeds an exact result.
fn needed_exactly(module: &Module, moved: &[VariableId]) -> Option<VariableId> {
    let magnified = BackwardSlice::of_values(module, &sensitive(module, module.instructions()));
    let declared = BackwardSlice::of_variables(module, &declared_exact(module), Follow::Data);
    let mut moved = moved.iter().copied();
    moved.find(|&id| magnified.variables[id] || declared.variables[id])
}
