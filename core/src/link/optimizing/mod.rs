//! The second step: optimizes across stages. `hoist` asks `packing` what a move would cost.

mod builtins;
pub mod dead;
pub mod exact;
pub mod hoist;
pub mod propagate;
pub mod removal_log;
pub mod uniforms;
mod written;
