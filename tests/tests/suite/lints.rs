//! The manual documents every lint, each with an example that gets exactly that warning.

use std::fs;

use shaderopt_core::testing::lints;
use shaderopt_core::{Diagnostic, Options, Severity, Source, Stage, optimize};
use shaderopt_embed::{Axis, Combination, Recipe, messages};
use shaderopt_tests::case::sources;
use shaderopt_tests::program::Program;
use shaderopt_tests::{check_all, flags};

const MARK: &str = "// here";

/// Each lint with the stages of its example. The last one is the fragment stage.
fn examples() -> Vec<(String, (String, Program))> {
    let page = fs::read_to_string("../docs/lints.md").unwrap();
    let example = |section: &str| {
        let name = section.split('`').next().unwrap().to_owned();
        let texts = section.split("```glsl\n").skip(1);
        let texts: Vec<&str> = texts
            .map(|rest| rest.split("```").next().unwrap())
            .collect();
        let stages = [Stage::Fragment, Stage::Vertex].into_iter();
        (
            name.clone(),
            (name, Program::new(stages.zip(texts.into_iter().rev()))),
        )
    };
    let page = page.replace("\r\n", "\n");
    page.split("\n### `").skip(1).map(example).collect()
}

/// The first line of an example may have a flag as its comment.
fn diagnostics(program: &Program, more_flags: &str) -> Vec<Diagnostic> {
    let first_line = program.stages[0].1.lines().next().unwrap();
    let flag = first_line.split_once("// ").map_or("", |(_, flag)| flag);
    match optimize(
        &sources(program),
        &flags::parse(&format!("{flag}\n{more_flags}")),
    ) {
        Ok(output) => output.warnings,
        Err(error) => error.diagnostics,
    }
}

#[test]
fn the_manual_has_every_lint() {
    let names: Vec<String> = examples().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, lints());
}

#[test]
fn each_example_has_its_warning_at_the_marked_line() {
    check_all(examples(), |(name, program)| {
        let mut lines = program.stages[0].1.lines();
        let line = lines.position(|line| line.ends_with(MARK)).unwrap() as u32 + 1;
        for (flag, severity) in [
            ("", Severity::Warning),
            ("--deny-warnings", Severity::Error),
        ] {
            match &diagnostics(&program, flag)[..] {
                [found]
                    if found.lint == Some(&name)
                        && found.line == Some(line)
                        && found.severity == severity => {}
                others => return Err(others.iter().map(Diagnostic::rendered).collect()),
            }
        }
        Ok(())
    });
}

#[test]
fn the_option_and_the_pragma_silence_each_lint() {
    check_all(examples(), |(name, program)| {
        let with_pragma = program.map(|_, text| {
            let line = |line: &str| {
                if line.ends_with(MARK) {
                    return format!("#pragma shaderopt allow({name})\n{line}\n");
                }
                format!("{line}\n")
            };
            text.lines().map(line).collect()
        });
        let mut left = diagnostics(&program, &format!("--deny-warnings\n--allow {name}"));
        left.extend(diagnostics(&with_pragma, "--deny-warnings"));
        left.first().map_or(Ok(()), |found| Err(found.to_string()))
    });
}

#[test]
fn variants_that_differ_in_a_number_share_one_warning() {
    let text = "#version 100
        precision highp float; uniform vec4 lights[COUNT];
        void main() { gl_FragColor = lights[COUNT - 1]; }";
    let recipe = Recipe {
        sources: vec![Source::text(Stage::Fragment, "a.frag", text)],
        axes: vec![Axis {
            name: "COUNT".to_owned(),
            values: ["4", "20", "30"].map(String::from).to_vec(),
        }],
        ..Recipe::default()
    };
    let combinations = recipe.combinations(&Options::default()).unwrap();
    let compile = |one: &Combination| optimize(&recipe.sources, &one.options);
    let results: Vec<_> = combinations.iter().map(compile).collect();
    let told = messages(&combinations, &results);
    let variants: Vec<_> = told
        .iter()
        .filter_map(|message| message.variants())
        .collect();
    assert_eq!(variants, ["variants `COUNT=20`, `COUNT=30`"]);
}

/// This compiles only if the first module causes a rustc warning, and the second does not.
#[deny(unfulfilled_lint_expectations, deprecated)]
mod through_rustc {
    shaderopt::shader! {
        #[expect(deprecated)]
        mod warned { fragment = source("void main() { vec4 c; gl_FragColor = c; }") }

        mod allowed { fragment = source("void main() { vec4 c; gl_FragColor = c; }"), allow = "unset_read" }
    }
}

#[test]
fn the_pragma_accepts_a_loss_that_is_otherwise_an_error() {
    let translate = |pragma: &str| {
        let text = format!(
            "#version 410\nin vec4 position;\n{pragma}\n\
             layout(location = 0) out vec2 near;\nlayout(location = 1) out vec2 far;\n\
             void main() {{ near = position.xy; far = position.zw; gl_Position = position; }}"
        );
        let sources = [Source::text(Stage::Vertex, "a.vert", &text)];
        optimize(&sources, &flags::parse("--target 330 core"))
    };
    let error = translate("").unwrap_err().to_string();
    assert!(error.contains("lost_in_translation"), "{error}");
    let output = translate("#pragma shaderopt allow(lost_in_translation)").unwrap();
    let text = &output.shaders[0].text;
    assert!(text.contains("\nout vec2 near;\nout vec2 far;"), "{text}");
}
