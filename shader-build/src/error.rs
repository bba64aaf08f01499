//! Why a build failed.

use std::fmt;

use shaderopt_core::Diagnostic;

/// Every error of every program. It displays as rustc would print them.
#[derive(Clone, Default)]
pub struct Error {
    pub(crate) rendered: Vec<String>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Error {
        Error {
            rendered: vec![format!("error: {message}")],
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn append(&mut self, mut other: Error) {
        self.rendered.append(&mut other.rendered);
        self.diagnostics.append(&mut other.diagnostics);
    }

    /// The errors that are about shaders, with their files, lines and columns.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.rendered.join("\n\n"))
    }
}

// `unwrap`, and `?` in a build script's `main`, print the `Debug` form, so it must be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
