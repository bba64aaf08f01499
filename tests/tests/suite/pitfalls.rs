//! The programs in `pitfalls/`, each of a kind that has broken another GLSL tool.

use std::path::Path;

use shaderopt_core::Options;
use shaderopt_core::testing::{Verdict, audit_every_pass, compare};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::check_all;
use shaderopt_tests::configurations::Configuration;
use shaderopt_tests::program::{Program, programs_in};

pub fn programs() -> Vec<(String, Program)> {
    programs_in(Path::new("pitfalls"))
}

#[test]
fn the_evaluator_finds_each_output_equal_to_its_input() {
    audit_every_pass();
    check_all(programs(), |program| {
        let options = Options::default();
        let output = shaderopt_core::optimize(&sources(&program), &options);
        let output = texts(&output.map_err(|error| error.to_string())?);
        shaderopt_core::optimize(&sources(&output), &options).map_err(|error| error.to_string())?;
        let mut is_proven = false;
        for configuration in Configuration::all(&program, &options) {
            let [before, after] =
                [&program, &output].map(|one| sources(&configuration.prepare(one)));
            match compare(&before, &after, &configuration.options(&options), 0..16) {
                Verdict::Differs(complaint) => return Err(complaint),
                verdict => is_proven |= verdict == Verdict::Same,
            }
        }
        is_proven
            .then_some(())
            .ok_or("no run was conclusive".to_owned())
    });
}
