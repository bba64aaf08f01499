//! Checks, links and optimizes GLSL shaders.

mod diagnostic;
mod limits;
mod source;

pub use diagnostic::{Diagnostic, Severity};
