//! The pipeline from sources to output.

use crate::diagnostic::Problem;
use crate::source::Sources;
use crate::{Error, Options, Output, Source};

/// Checks, links and optimizes one program. It prints nothing, and any thread may call it.
///
/// # Errors
/// If a source cannot be read or is not valid GLSL, or if the stages do not fit together.
pub fn optimize(_sources: &[Source], _options: &Options) -> Result<Output, Error> {
    let problem = Problem::error("the compiler is not connected yet");
    Err(Error {
        diagnostics: vec![problem.render(&Sources::new())],
        files: Vec::new(),
    })
}
