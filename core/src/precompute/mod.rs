//! Moves arithmetic on uniforms alone to the host, which does it once and not for each vertex or
//! pixel.
//!
//! ```text
//! uniform vec2 resolution;                    uniform vec2 resolution_1x8kq0;  // 1.0 / resolution
//! uv = gl_FragCoord.xy / resolution;    =>    uv = gl_FragCoord.xy * resolution_1x8kq0;
//! ```
//!
//! It is legal for inexact arithmetic at full precision, as it changes only rounding. What is exact
//! stays, and so does what feeds a sum that cancels. [`position`] has rules of its own.

mod budget;
mod formula;
pub mod gather;
mod moves;
pub mod position;

use std::cmp::Reverse;

use crate::artifacts::Artifacts;
use crate::ir::Module;
use crate::opt::Settings;
use crate::sort::sort_by_key;
use budget::Budget;
use formula::Computable;
use moves::Move;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, settings: &Settings) -> bool {
    let computable = Computable::inexact(module, artifacts);
    let mut moves = moves::worthwhile(&computable, settings);
    sort_by_key(&mut moves, |own| Reverse(own.merit()));
    let budget = Budget::new(module, artifacts, settings);
    moves.truncate(budget.most_moves());
    while !moves.is_empty() && !budget.allows(&moves) {
        moves.pop();
    }
    Move::make_all(module, artifacts, moves)
}
