//! Linked and packed programs on the driver.

use shaderopt_core::{Options, Stage, optimize};
use shaderopt_tests::case::sources;
use shaderopt_tests::driver::{Evidence, Gpu, compare, compare_runs};
use shaderopt_tests::interfaces::Values;
use shaderopt_tests::program::Program;
use shaderopt_tests::{check_all, flags};

use super::compile;
use crate::packing::programs;

#[test]
fn generated_interfaces_draw_the_same() {
    let all = programs(Values::Distinct, 20).chain(programs(Values::Redundant, 20));
    let mut variants = ["", "", "--minify", "", "--no-pack", "", "--disable inline"]
        .into_iter()
        .cycle();
    check_all(all, |generated| {
        let before = generated.program;
        let after = compile(&before, &flags::parse(variants.next().unwrap_or_default()))?;
        match compare_runs(&before, &after, &[]) {
            Ok(Evidence::Drawn) => Ok(()),
            Ok(_) => Err(format!("nothing was drawn\n{before}")),
            Err(fault) => Err(format!("{fault}\n{before}\n{after}")),
        }
    });
}

#[test]
fn transform_feedback_captures_the_same_kept_values() {
    let vertex = "#version 330
        in vec4 position, data;
        out float age;
        out vec2 speed;
        out Trail { vec2 start; float length; } trail;
        out float shade;
        void main() {
            gl_Position = position;
            age = data.x + 1.0;
            speed = data.yz * 2.0;
            trail.start = speed;
            trail.length = 4.0;
            shade = data.w;
        }";
    let fragment = "#version 330
        in vec2 speed;
        in float shade;
        out vec4 color;
        void main() { color = vec4(speed.x * shade); }";
    let before = Program::new([(Stage::Vertex, vertex), (Stage::Fragment, fragment)]);
    let names = ["age", "speed", "Trail.start", "Trail.length"];
    let mut options = Options::default();
    options.keep = names.map(String::from).to_vec();
    let after = compile(&before, &options).unwrap();

    let gpu = Gpu::new(false);
    let captured = |program| {
        gpu.observe(program, &names, 1)
            .map(|mut runs| runs.remove(0).buffers)
    };
    let expected = captured(&before).unwrap();
    assert_eq!(expected[5], 4.0);
    assert_eq!(captured(&after).unwrap(), expected);

    let unkept = compile(&before, &Options::default()).unwrap();
    assert!(
        captured(&unkept).is_err(),
        "without `keep`, unread outputs go"
    );
}

/// An ES 1.00 program with `count` varyings of three components.
fn three_wide(count: usize) -> Program {
    let (mut declarations, mut writes, mut reads) = (String::new(), String::new(), String::new());
    for n in 0..count {
        declarations += &format!("varying vec3 v{n};\n");
        writes += &format!("v{n} = sin(position.xyw * {n}.5);\n");
        reads += &format!("sum += sin(v{n} * gl_FragCoord.x / 16.0 + {n}.0);\n");
    }
    let start = format!("#version 100\nprecision highp float;\n{declarations}");
    let vertex = format!(
        "{start}attribute vec4 position;\nvoid main() {{\n{writes}gl_Position = position;\n}}\n"
    );
    let fragment = format!(
        "{start}void main() {{\nvec3 sum = vec3(0.0);\n{reads}gl_FragColor = vec4(sum, 1.0);\n}}\n"
    );
    Program::new([(Stage::Vertex, vertex), (Stage::Fragment, fragment)])
}

/// ES 1.00's algorithm gives each `vec3` a row of its own, and guarantees eight rows.
#[test]
fn ten_vec3_fit_the_eight_rows_of_es_100() {
    let before = three_wide(10);
    let warnings = |options: &Options| optimize(&sources(&before), options).unwrap().warnings;
    let as_written = warnings(&flags::parse("--no-pack"));
    assert!(as_written[0].message.ends_with("need 10 slots"));
    assert_eq!(warnings(&Options::default()), []);

    let after = compile(&before, &Options::default()).unwrap();
    assert_eq!(
        after
            .text(Stage::Fragment)
            .unwrap()
            .matches("varying ")
            .count(),
        8
    );
    assert_eq!(compare(&before, &after, &[]), Ok(Evidence::Drawn));
}

/// Without `keep`, a varying may be narrowed or removed. Its name must then be gone, so that the
/// application gets an error and not half of the values.
#[test]
fn a_varying_is_captured_whole_or_not_at_all() {
    let vertex = "in vec4 position; out vec4 state, whole;
        void main() { gl_Position = position; state = position * 2.0; whole = position.wzyx + 1.0; }";
    let fragment = "precision highp float; in vec4 state, whole; out vec4 color;
        void main() { color = state.xyxy * whole; }";
    for version in ["330 core", "300 es"] {
        let before = Program::new([(Stage::Vertex, vertex), (Stage::Fragment, fragment)])
            .map(|_, text| format!("#version {version}\n{text}"));
        let gpu = Gpu::new(before.is_es());
        let captured = |program: &Program, name| {
            let runs = gpu.observe(program, &[name], 1);
            runs.ok().map(|mut runs| runs.remove(0).buffers)
        };
        for (flags, is_kept) in [("", false), ("--keep state", true)] {
            let after = compile(&before, &flags::parse(flags)).unwrap();
            let expected = captured(&before, "state").expect("the source links");
            assert_eq!(captured(&after, "state"), is_kept.then_some(expected));
        }
    }
}
