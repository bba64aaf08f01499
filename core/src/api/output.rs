//! The result of a compilation.

use std::fmt;
use std::path::PathBuf;

use super::{Pipeline, Reflection, Specialized};
use crate::{Diagnostic, Report, Stage};

/// A compiled program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The code of each stage, in pipeline order.
    pub shaders: Vec<Shader>,
    /// The uniforms, attributes, outputs and blocks that the application can set and bind.
    pub reflection: Reflection,
    /// What is needed to build a pipeline, if the target is Vulkan or WGSL.
    pub pipeline: Option<Pipeline>,
    /// A second program for the values in [`Options::usually`](super::Options::usually). If there is
    /// none, the report says why.
    pub specialized: Option<Specialized>,
    /// What the optimizer did.
    pub report: Report,
    /// Problems that do not stop the build.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read, once each.
    pub files: Vec<PathBuf>,
    /// The paths at which `#include` looked for a file and found none. A new file at one of them
    /// would change the output.
    pub absent_files: Vec<PathBuf>,
    /// The dumps that [`Options::dump_ir`](super::Options::dump_ir) asked for.
    pub ir: String,
}

impl Output {
    /// The text of one stage, if the program has it.
    pub fn text(&self, stage: Stage) -> Option<&str> {
        let shader = self.shaders.iter().find(|shader| shader.stage == stage)?;
        Some(&shader.text)
    }

    /// The SPIR-V of one stage, if the program has it.
    pub fn words(&self, stage: Stage) -> Option<&[u32]> {
        let shader = self.shaders.iter().find(|shader| shader.stage == stage)?;
        Some(&shader.words)
    }
}

/// One compiled stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The stage.
    pub stage: Stage,
    /// Its GLSL, ready for `glShaderSource`, or its WGSL. It is empty for a Vulkan target.
    pub text: String,
    /// Its SPIR-V, ready for `vkCreateShaderModule`. It is empty for any other target.
    pub words: Vec<u32>,
}

impl Shader {
    /// The contents of a file that holds the stage: its text, or its SPIR-V in little-endian order.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.text.as_bytes().to_vec();
        for word in &self.words {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        bytes
    }
}

/// Why a program was refused. It displays as its rendered diagnostics.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    /// At least one error, and any warnings found on the way.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, once each.
    pub files: Vec<PathBuf>,
    /// The paths at which `#include` looked for a file and found none.
    pub absent_files: Vec<PathBuf>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\n\n" };
            write!(f, "{separator}{diagnostic}")?;
        }
        Ok(())
    }
}

// `unwrap`, and `?` in a build script's `main`, print the `Debug` form, so it must be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
