//! The texts of a program's stages, as a driver gets them.

use std::fs;
use std::path::Path;

use shaderopt_core::{Duty, Precomputed, Stage};

use crate::files_in;

/// One text for each stage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    /// The stages, in any order.
    pub stages: Vec<(Stage, String)>,
    /// The GL calls that the application must make, if this is a translated program.
    pub duties: Vec<Duty>,
    /// The uniforms that the application must compute.
    pub precomputed: Vec<Precomputed>,
}

impl Program {
    /// A program of these stages.
    pub fn new<T: Into<String>>(stages: impl IntoIterator<Item = (Stage, T)>) -> Self {
        let stages = stages.into_iter().map(|(stage, text)| (stage, text.into()));
        Self {
            stages: stages.collect(),
            ..Self::default()
        }
    }

    /// The text of one stage.
    pub fn text(&self, stage: Stage) -> Option<&str> {
        let found = self.stages.iter().find(|(known, _)| *known == stage);
        found.map(|(_, text)| text.as_str())
    }

    /// The program with every text passed through `edit`.
    pub fn map(&self, edit: impl Fn(Stage, &str) -> String) -> Self {
        let stages = self.stages.iter();
        Self {
            duties: self.duties.clone(),
            precomputed: self.precomputed.clone(),
            ..Self::new(stages.map(|(stage, text)| (*stage, edit(*stage, text))))
        }
    }

    /// Whether the program is written in GLSL ES.
    pub fn is_es(&self) -> bool {
        let mut versions = self.stages.iter().filter_map(|(_, text)| version(text));
        versions.any(is_es)
    }
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (stage, text) in &self.stages {
            writeln!(f, "--- {}\n{}", stage.extension(), text.trim_end())?;
        }
        Ok(())
    }
}

/// The programs in `folder` that have a fragment stage. The files of one program differ only in
/// their extension.
pub fn programs_in(folder: &Path) -> Vec<(String, Program)> {
    let mut programs = Vec::new();
    for path in files_in(folder, "frag") {
        let read = |&stage: &Stage| {
            Some((
                stage,
                fs::read_to_string(path.with_extension(stage.extension())).ok()?,
            ))
        };
        let program = Program::new(Stage::ALL.iter().filter_map(read));
        programs.push((path.display().to_string(), program));
    }
    programs
}

/// What follows `#version` in `text`, such as `300 es`.
pub fn version(text: &str) -> Option<&str> {
    text.lines().find_map(|line| {
        let directive = line.trim_start().strip_prefix('#')?;
        let rest = directive.trim_start().strip_prefix("version")?;
        rest.split('/').next().map(str::trim)
    })
}

/// Whether what follows `#version` selects GLSL ES.
pub fn is_es(version: &str) -> bool {
    version == "100" || version.ends_with("es")
}
