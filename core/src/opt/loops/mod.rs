//! The passes that optimize loops.

pub mod licm;
pub mod simulate;
pub mod unroll;
