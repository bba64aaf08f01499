//! The comparison itself notices a wrong program.

use shaderopt_core::Stage;
use shaderopt_tests::driver::{Evidence, compare};
use shaderopt_tests::program::Program;

/// `text` equals itself, and differs from what it is with `right` replaced by `wrong`.
fn assert_noticed(stage: Stage, text: &str, right: &str, wrong: &str, fault: &str) {
    let before = Program::new([(stage, text)]);
    assert!(compare(&before, &before, &[]).unwrap() >= Evidence::Ran);
    let after = before.map(|_, text| text.replace(right, wrong));
    let found = compare(&before, &after, &[]).unwrap_err();
    assert!(found.contains(fault), "{found}");
}

#[test]
fn a_wrong_pixel_is_noticed() {
    let text = "#version 300 es
        precision highp float;
        uniform sampler2D image;
        layout(std140) uniform Light { vec3 tint; int mode; };
        in vec2 uv;
        flat in int tag;
        out vec4 color;
        void main() { color = texture(image, uv.xy) * tint.xyzx + float(tag + mode); }";
    for (right, wrong) in [
        ("uv.xy", "uv.yx"),
        ("xyzx", "xzyx"),
        ("tag + mode", "tag"),
        ("tag + mode", "mode"),
    ] {
        assert_noticed(Stage::Fragment, text, right, wrong, "the picture differs");
    }
}

#[test]
fn a_wrong_vertex_output_is_noticed() {
    let text = "#version 330
        uniform mat3 turn;
        in vec4 position;
        flat out int tag;
        void main() { tag = gl_VertexID + 1; gl_Position = vec4(turn * position.xyz, 1.0); }";
    assert_noticed(Stage::Vertex, text, "+ 1", "+ 2", "the buffers differ");
    assert_noticed(
        Stage::Vertex,
        text,
        "turn * position.xyz",
        "position.xyz * turn",
        "differ",
    );
}

#[test]
fn a_wrong_storage_buffer_is_noticed() {
    let text = "#version 430
        layout(local_size_x = 4) in;
        layout(std430, binding = 1) buffer Data { float values[]; };
        void main() { values[gl_LocalInvocationIndex] *= 2.0; }";
    assert_noticed(Stage::Compute, text, "2.0", "3.0", "the buffers differ");
}

#[test]
fn a_loop_that_webgl_forbids_is_noticed() {
    let text = "#version 100
        void main() { for (int i = 0; i < 1; i++) gl_FragColor = vec4(1.0); }";
    let wrong = "int i = 0; while (i++ < 1)";
    assert_noticed(
        Stage::Fragment,
        text,
        "for (int i = 0; i < 1; i++)",
        wrong,
        "glslang refuses",
    );
}
