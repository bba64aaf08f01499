//! For each version, which mismatches between stages are errors, which are warnings and which are
//! allowed. `golden/link/errors` shows the messages.

use shaderopt_core::Stage::{
    self, Compute, Fragment, Geometry, TessControl, TessEvaluation, Vertex,
};
use shaderopt_core::{Mode, Options, Source};

use Verdict::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Quiet,
    /// A warning that says that the specification forbids it.
    Tolerated,
    /// A warning that names who refuses it.
    Mesa,
    WebGl,
    /// Any other warning.
    Warned,
    Refused,
}

/// A stage's declarations, and then after a `|` the body of its `main`.
fn source(version: &str, (stage, text): (Stage, &str)) -> Source {
    let (globals, body) = text.split_once('|').unwrap_or((text, ""));
    let is_es = version.ends_with("es") || version == "100";
    let precision = if is_es { "precision highp float;" } else { "" };
    let (layout, position) = match stage {
        Vertex => ("", "gl_Position = vec4(0);"),
        TessControl => ("layout(vertices = 3) out;", ""),
        TessEvaluation => ("layout(triangles) in;", ""),
        Geometry => (
            "layout(points) in; layout(points, max_vertices = 1) out;",
            "",
        ),
        _ => ("", ""),
    };
    let head = format!("#version {version}\n{precision}\n{globals}\n{layout}");
    Source::text(
        stage,
        "a",
        format!("{head}\nvoid main() {{ {position} {body} }}\n"),
    )
}

/// Checks that each version gives the expected verdict, in one message that contains `part`.
#[track_caller]
fn check(stages: &[(Stage, &str)], part: &str, verdicts: &[(&str, Verdict)]) {
    let mut options = Options::default();
    options.mode = Mode::Check;
    for &(version, expected) in verdicts {
        let sources: Vec<Source> = stages.iter().map(|&stage| source(version, stage)).collect();
        let (is_refused, diagnostics) = match shaderopt_core::optimize(&sources, &options) {
            Ok(output) => (false, output.warnings),
            Err(error) => (true, error.diagnostics),
        };
        let text: String = diagnostics.iter().map(|found| found.rendered()).collect();
        let notes = [
            ("Mesa", Mesa),
            ("WebGL", WebGl),
            ("many drivers accept it", Tolerated),
        ];
        let verdict = match notes.iter().find(|(note, _)| text.contains(note)) {
            _ if is_refused => Refused,
            Some(&(_, verdict)) => verdict,
            None if text.is_empty() => Quiet,
            None => Warned,
        };
        assert_eq!(verdict, expected, "in {version}: {text}");
        let is_meant = matches!(&diagnostics[..], [only] if only.rendered().contains(part));
        assert!(verdict == Quiet || is_meant, "in {version}: {text}");
    }
}

#[track_caller]
fn pair([vertex, fragment]: [&str; 2], part: &str, verdicts: &[(&str, Verdict)]) {
    check(&[(Vertex, vertex), (Fragment, fragment)], part, verdicts);
}

#[test]
fn varyings_agree_in_their_qualifiers() {
    let stages = ["flat out vec4 v;", "in vec4 v;"];
    pair(
        stages,
        "flat",
        &[("420", Refused), ("430", Mesa), ("440", Quiet)],
    );
    let stages = ["smooth out vec4 v;", "in vec4 v;"];
    pair(stages, "smooth", &[("330", Mesa), ("300 es", Quiet)]);
    let stages = ["centroid out vec4 v;", "in vec4 v;"];
    pair(stages, "centroid", &[("330", Tolerated), ("430", Quiet)]);
    let stages = ["out B { centroid vec4 v; };", "in B { vec4 v; };"];
    pair(stages, "centroid", &[("450", Mesa), ("320 es", Quiet)]);
    pair(
        ["out vec4 v;", "sample in vec4 v;"],
        "sample",
        &[("450", Mesa)],
    );
    let all = "#pragma STDGL invariant(all)\nvarying vec4 v;";
    pair([all, "varying vec4 v;"], "invariant", &[("100", Mesa)]);
    pair([all, "invariant varying vec4 v;"], "", &[("100", Quiet)]);
}

#[test]
fn the_structs_of_varyings_may_have_other_names() {
    let stages = [
        "struct A { vec4 x; }; out A v;",
        "struct B { vec4 x; }; in B v;",
    ];
    pair(stages, "type", &[("330", Quiet), ("300 es", WebGl)]);
    let stages = [
        "struct A { vec4 x; }; out A v[2];",
        "struct B { vec4 x; }; in B v[2];",
    ];
    pair(stages, "type", &[("330", Mesa)]);
}

#[test]
fn an_input_that_is_read_has_a_source() {
    let unreachable = ["", "in vec4 v; vec4 f() { return v; }"];
    pair(
        unreachable,
        "no output",
        &[("330", Tolerated), ("300 es", Refused)],
    );

    let unwritten = ["varying vec4 v;", "varying vec4 v; | gl_FragColor = v;"];
    pair(
        unwritten,
        "never writes `v`",
        &[("120", Mesa), ("130", Quiet), ("100", Quiet)],
    );
    let stream = (Geometry, "layout(stream = 1) out; out vec4 v;");
    let stages = [(Vertex, ""), stream, (Fragment, "in vec4 v; | v;")];
    check(&stages, "stream 1", &[("400", Mesa)]);
}

#[test]
fn locations_match_and_do_not_overlap() {
    let output = "layout(location = 3) out vec4 v;";
    pair(
        [output, "in vec4 v; | v;"],
        "location",
        &[("450", Mesa), ("310 es", Refused)],
    );
    pair([output, "in vec4 v;"], "", &[("450", Quiet)]);
    let block = "layout(location = 2) out B { vec4 u, v; };";
    pair(
        [block, "layout(location = 3) in vec4 v; | v;"],
        "",
        &[("450", Quiet)],
    );
    let moved = "layout(location = 4) in B { vec4 u, v; }; | -v;";
    pair([block, moved], "location 4", &[("450", Refused)]);
    let stages = [
        "layout(location = 0) uniform vec4 a[2];",
        "layout(location = 1) uniform vec4 b;",
    ];
    pair(stages, "location 1", &[("430", Refused)]);
    let attributes = "layout(location = 0) in vec4 a; layout(location = 0) in vec4 b;";
    pair(
        [attributes, ""],
        "location 0",
        &[("330", Quiet), ("300 es", Refused)],
    );
    let colors = "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;";
    pair(["", colors], "", &[("330", Quiet)]);
    let wide =
        "layout(location = 0) out dvec3 a; layout(location = 1, component = 2) out double b;";
    pair([wide, ""], "", &[("450", Quiet)]);
    pair(
        [&wide.replace("= 2", "= 0"), ""],
        "location 1",
        &[("450", Refused)],
    );
    let patch = "layout(location = 0) out vec4 a[]; layout(location = 0) patch out vec4 b;";
    check(&[(TessControl, patch)], "location 0", &[("450", Mesa)]);
}

#[test]
fn blocks_agree_in_the_layout_that_results() {
    let plain = "uniform B { vec4 a; };";
    pair(
        ["layout(shared) uniform B { vec4 a; };", plain],
        "",
        &[("330", Quiet)],
    );
    let stages = ["uniform B { layout(row_major) vec4 a; };", plain];
    pair(
        stages,
        "row_major",
        &[("330", Tolerated), ("310 es", Quiet)],
    );
    let stages = ["layout(row_major) uniform B { vec4 a; };", plain];
    pair(
        stages,
        "row_major",
        &[("300 es", Refused), ("310 es", Mesa)],
    );
    let stages = ["layout(binding = 1) uniform B { vec4 a; };", plain];
    pair(stages, "binding", &[("430", Mesa), ("310 es", Refused)]);
    let stages = ["uniform B { mediump vec4 a; };", plain];
    pair(stages, "precision", &[("300 es", WebGl), ("310 es", Quiet)]);
    pair(
        ["buffer B { vec4 b; };", plain],
        "storage block",
        &[("430", Mesa)],
    );
    let stages = [
        "layout(std140, align = 32) uniform B { vec4 a, b; };",
        "layout(std140) uniform B { vec4 a, b; };",
    ];
    pair(stages, "offset = 32", &[("440", Refused)]);
    let packed = "layout(packed) uniform B { vec4 a; }; | a;";
    pair([packed, packed], "packed", &[("330", Tolerated)]);
    let twins =
        "layout(binding = 1) uniform A { vec4 a; }; layout(binding = 1) uniform B { vec4 b; };";
    pair(
        [twins, ""],
        "binding 1",
        &[("430", Tolerated), ("310 es", Quiet)],
    );
}

#[test]
fn memory_is_declared_alike() {
    let readonly = "readonly buffer B { vec4 a; };";
    let stages = [readonly, "buffer B { vec4 a; };"];
    pair(stages, "readonly", &[("430", Mesa), ("310 es", Refused)]);
    pair(
        [readonly, "buffer B { readonly vec4 a; };"],
        "",
        &[("310 es", Quiet)],
    );
    let stages = [
        "layout(r32f) writeonly uniform image2D i;",
        "writeonly uniform image2D i;",
    ];
    pair(stages, "r32f", &[("430", Mesa)]);
    let second = "layout(binding = 0) uniform atomic_uint a, b;";
    let stages = [
        second,
        "layout(binding = 0, offset = 4) uniform atomic_uint b;",
    ];
    pair(stages, "", &[("430", Quiet)]);
    let stages = [
        "layout(binding = 0) uniform atomic_uint a;",
        "layout(binding = 0, offset = 4) uniform atomic_uint a;",
    ];
    pair(stages, "offset", &[("430", Mesa), ("310 es", Refused)]);
}

#[test]
fn captured_outputs_follow_their_buffers() {
    let fits = "layout(xfb_buffer = 1, xfb_stride = 32) out;
        layout(xfb_offset = 0) out B { vec4 a; vec3 b; };
        layout(xfb_buffer = 0, xfb_offset = 0) out vec4 c;
        layout(xfb_offset = 28) out float d;";
    pair([fits, ""], "", &[("440", Quiet)]);
    pair(
        [&fits.replace("28", "24"), ""],
        "`b` and `d`",
        &[("440", Refused)],
    );
    let wide = "layout(xfb_stride = 20) out; layout(xfb_offset = 0) out double a;";
    pair([wide, ""], "multiple of 8", &[("440", Refused)]);
}

#[test]
fn built_ins_have_rules_of_their_own() {
    let clips = "| gl_ClipVertex = vec4(0); gl_ClipDistance[0] = 1.0;";
    pair([clips, ""], "gl_ClipVertex", &[("130", Refused)]);
    let depth = "layout(early_fragment_tests) in; | gl_FragDepth = 1.0;";
    pair(
        ["", depth],
        "gl_FragDepth",
        &[("430", Quiet), ("310 es", Refused)],
    );
    let color = "smooth out vec4 gl_BackColor; | gl_BackColor = vec4(1);";
    pair([color, ""], "", &[("130", Quiet)]);
    let verdicts = [("130", Refused), ("450 compatibility", Tolerated)];
    pair([color, "| gl_Color;"], "smooth", &verdicts);
    let reader = (Geometry, "in gl_PerVertex { vec4 gl_Position; } gl_in[];");
    check(
        &[(Vertex, ""), reader],
        "gl_PerVertex",
        &[("450", Refused), ("320 es", Mesa)],
    );
    let writer = (Vertex, "out gl_PerVertex { vec4 gl_Position; };");
    check(&[writer, (Geometry, "")], "", &[("450", Quiet)]);
    let reader = (Geometry, "| gl_in[0].gl_Position;");
    check(
        &[writer, reader],
        "gl_PerVertex",
        &[("450", Refused), ("320 es", Quiet)],
    );
}

#[test]
fn tessellation_outputs_have_a_shape() {
    let control = |text| [(TessControl, text)];
    let array = control("struct S { float a; }; patch out S p[2];");
    check(&array, "nest", &[("450", Quiet), ("320 es", Refused)]);
    let each = control("struct S { float a; }; out S p[]; out B { S s[2]; } b[];");
    check(&each, "", &[("320 es", Quiet)]);
    check(
        &control("out float p[][2];"),
        "array",
        &[("450", Quiet), ("320 es", Mesa)],
    );
    let longest = control("out float p[gl_MaxPatchVertices];");
    check(&longest, "layout has 3", &[("450", Refused)]);
    let stages = [(Vertex, ""), (TessEvaluation, "")];
    check(
        &stages,
        "control stage",
        &[("450", Quiet), ("320 es", Refused)],
    );
}

#[test]
fn a_lone_stage_may_lack_what_another_unit_supplies() {
    check(&[(Compute, "")], "local_size", &[("430", Warned)]);
    let text = "subroutine void T(); subroutine uniform T t; | t();";
    check(&[(Vertex, text)], "no subroutine", &[("400", Mesa)]);
}
