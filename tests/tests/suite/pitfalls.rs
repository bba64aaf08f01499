//! The programs in `pitfalls/`, each of a kind that has broken another GLSL tool.

use std::fs;
use std::path::Path;

use shaderopt_core::{Options, Stage};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::program::Program;
use shaderopt_tests::{check_all, files_in};

pub fn programs() -> Vec<(String, Program)> {
    let mut programs = Vec::new();
    for path in files_in(Path::new("pitfalls"), "frag") {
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
fn their_output_compiles_again() {
    check_all(programs(), |program| {
        let compile = |program: &Program| {
            let output = shaderopt_core::optimize(&sources(program), &Options::default());
            output
                .map(|output| texts(&output))
                .map_err(|error| format!("{error}\n{program}"))
        };
        compile(&compile(&program)?).map(drop)
    });
}
