//! The programs in `pitfalls/`, each of a kind that has broken another GLSL tool.

use std::fs;
use std::path::Path;

use shaderopt_core::testing::{Verdict, audit_every_pass, compare};
use shaderopt_core::{Options, Stage};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::program::Program;
use shaderopt_tests::{check_all, files_in};

pub fn programs() -> Vec<(String, Program)> {
    programs_in(Path::new("pitfalls"))
}

/// The programs that have a fragment stage. Their files differ only in the extension.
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

#[test]
fn the_evaluator_finds_each_output_equal_to_its_input() {
    audit_every_pass();
    check_all(programs(), |program| {
        let (before, options) = (sources(&program), Options::default());
        let output = shaderopt_core::optimize(&before, &options).map_err(|e| e.to_string())?;
        let after = sources(&texts(&output));
        shaderopt_core::optimize(&after, &options).map_err(|error| error.to_string())?;
        let has_outcomes = program
            .stages
            .iter()
            .any(|(_, text)| text.contains("#ifdef"));
        match compare(&before, &after, &options, 0..16) {
            Verdict::Same => Ok(()),
            Verdict::Inconclusive if has_outcomes => Ok(()),
            other => Err(format!("{other:?}")),
        }
    });
}
