//! The evaluator finds the differences that it should, including those in what passes between
//! invocations or stages.

use shaderopt_core::testing::{Verdict, compare};
use shaderopt_core::{Options, Stage};
use shaderopt_tests::case::sources;
use shaderopt_tests::program::Program;

const COMPUTE: &str = "#version 430
    layout(local_size_x = 2, local_size_y = 2) in;
    buffer Data { float values[4]; };
    shared float tile[4];
    void main() {
        uint lane = gl_LocalInvocationID.x + 2u * gl_LocalInvocationID.y;
        tile[lane] = values[lane];
        barrier();
        values[lane] = tile[3u - lane];
    }";
const VERTEX: &str = "#version 400
    in float given;
    out float size;
    void main() { size = given; }";
const CONTROL: &str = "#version 400
    layout(vertices = 3) out;
    in float size[];
    out float doubled[];
    patch out float last;
    void main() {
        doubled[gl_InvocationID] = 2.0 * size[gl_InvocationID];
        gl_TessLevelInner[0] = 1.0;
        barrier();
        if (gl_InvocationID == 0) last = doubled[2];
    }";
const EVALUATION: &str = "#version 400
    layout(triangles) in;
    in float doubled[];
    patch in float last;
    void main() { gl_Position = vec4(last, doubled[1], gl_TessCoord.xy); }";

fn verdict(program: &Program, old: &str, new: &str) -> Verdict {
    let edited = program.map(|_, text| text.replace(old, new));
    assert_ne!(*program, edited, "there is no `{old}`");
    compare(
        &sources(program),
        &sources(&edited),
        &Options::default(),
        0..2,
    )
}

#[track_caller]
fn assert_differs(program: &Program, old: &str, new: &str) {
    assert!(matches!(verdict(program, old, new), Verdict::Differs(_)));
}

#[test]
fn invocations_see_each_others_writes_after_a_barrier() {
    let program = Program::new([(Stage::Compute, COMPUTE)]);
    assert_eq!(verdict(&program, "3u - lane", "lane ^ 3u"), Verdict::Same);
    assert_differs(&program, "3u - lane", "lane ^ 1u");
    assert_differs(&program, "tile[3u - lane]", "0.0");
}

#[test]
fn values_pass_through_tessellation() {
    let program = Program::new([
        (Stage::Vertex, VERTEX),
        (Stage::TessControl, CONTROL),
        (Stage::TessEvaluation, EVALUATION),
    ]);
    assert_eq!(
        verdict(&program, "doubled[2]", "2.0 * size[2]"),
        Verdict::Same
    );
    assert_eq!(verdict(&program, "last", "renamed"), Verdict::Same);
    assert_differs(&program, "doubled[2]", "doubled[1]");
    assert_differs(&program, "doubled[1]", "doubled[0]");
    assert_differs(&program, "size = given", "size = -given");
    assert_differs(&program, "[0] = 1.0", "[0] = 2.0");
}

#[test]
fn an_output_that_does_not_compile_differs() {
    assert_differs(
        &Program::new([(Stage::Vertex, VERTEX)]),
        "= given",
        "= missing",
    );
}

#[test]
fn an_undefined_value_in_the_output_alone_differs_if_it_is_used() {
    let program = Program::new([(Stage::Vertex, VERTEX)]);
    let negative = "(-2.0 - given * given)";
    for undefined in [
        format!("sqrt({negative})"),
        format!("exp(-100.0 * {negative})"),
        format!("float(7 / int(0.001 * {negative}))"),
    ] {
        assert_differs(&program, "= given", &format!("= given + {undefined}"));
        let unused = format!("= vec2(given, {undefined}).x");
        assert_eq!(verdict(&program, "= given", &unused), Verdict::Same);
    }
    let one_component = format!("= given * sqrt(vec2(1.0, {negative})).x");
    assert_eq!(verdict(&program, "= given", &one_component), Verdict::Same);
}

#[test]
fn mediump_overflows_at_a_far_vertex() {
    let vertex = "#version 100
        attribute float given;
        varying float size;
        void main() { size = given; }";
    let fragment = "#version 100
        varying highp float size;
        void main() { mediump float small = size; gl_FragColor = vec4(small); }";
    let program = Program::new([(Stage::Vertex, vertex), (Stage::Fragment, fragment)]);
    let with = |precision| format!("{precision} float early = given; size = early;");
    assert_eq!(
        verdict(&program, "size = given;", &with("highp")),
        Verdict::Same
    );
    assert_differs(&program, "size = given;", &with("mediump"));
}

#[test]
fn a_mediump_parameter_overflows_as_a_variable_does() {
    let vertex = "#version 100
        attribute float given;
        varying float size;
        void touch(inout mediump float x) {}
        void main() { size = given; touch(size); }";
    let fragment = "#version 100
        varying highp float size;
        void main() { gl_FragColor = vec4(size); }";
    let program = Program::new([(Stage::Vertex, vertex), (Stage::Fragment, fragment)]);
    let inlined = "mediump float x = size; size = x;";
    assert_eq!(verdict(&program, "touch(size);", inlined), Verdict::Same);
}

#[test]
fn a_loop_that_breaks_its_promise_proves_nothing() {
    let verdict_with = |promised: u32| {
        let text = format!(
            "#version 330
            out vec4 color;
            void main() {{
                int sum = 0;
                #pragma shaderopt max_iterations({promised})
                while (sum < 4) sum++;
                color = vec4(sum);
            }}"
        );
        verdict(
            &Program::new([(Stage::Fragment, text)]),
            "vec4(sum)",
            "vec4(-sum)",
        )
    };
    assert!(matches!(verdict_with(4), Verdict::Differs(_)));
    assert_eq!(verdict_with(3), Verdict::Inconclusive);
}

#[test]
fn a_vertex_beyond_the_primitive_proves_nothing() {
    let verdict_with = |vertex: u32| {
        let text = format!(
            "#version 150
            layout(triangles) in;
            layout(points, max_vertices = 1) out;
            vec4 corner(int vertex) {{ return gl_in[vertex].gl_Position; }}
            void main() {{
                gl_Position = corner({vertex});
                EmitVertex();
            }}"
        );
        let program = Program::new([(Stage::Geometry, text)]);
        verdict(&program, "= corner", "= -corner")
    };
    assert!(matches!(verdict_with(2), Verdict::Differs(_)));
    assert_eq!(verdict_with(3), Verdict::Inconclusive);
}
