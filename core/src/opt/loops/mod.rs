//! Passes over loops.

pub mod licm;
pub mod simulate;
pub mod unroll;
