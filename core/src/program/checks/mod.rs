//! The rows of the pass table that change nothing, and only report warnings or errors.

pub mod duties;
pub mod lints;
pub mod refusals;
mod samples;
