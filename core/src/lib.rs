//! Checks, links and optimizes GLSL shaders.

mod arena;
mod diagnostic;
mod ir;
mod language;
mod limits;
mod source;

pub use diagnostic::{Diagnostic, Severity};
pub use language::Stage;
