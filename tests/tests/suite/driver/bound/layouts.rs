//! Layouts that would draw garbage, and what `set_layout` leaves behind in GL.

use glow::HasContext;
use shaderopt::Feed;
use shaderopt::glow::Program;
use shaderopt_tests::driver::Gpu;

use super::{CORNER, Canvas, on_every_context};

shaderopt::shader! {
    mod turned {
        vertex = source("#version 330
            in vec2 corner;
            in mat2 turn;
            out float level;
            void main() { level = turn[0][0]; gl_Position = vec4(corner, turn[1][1] * 0.01, 1); }"),
        "bound/points.frag",
        target = ["330 core", "300 es", "100"],
    }
    mod desktop { "bound/row.vert", fragment = source("#version 330\nout vec4 c; void main() { c = vec4(1); }") }
}

type Mat2 = [[f32; 2]; 2];

const CORNERS: [f32; 6] = [-1.0, -1.0, 3.0, -1.0, -1.0, 3.0];

fn buffer(canvas: &Canvas, floats: &[f32]) -> glow::Buffer {
    canvas.buffer(&Vec::from_iter(floats.iter().flat_map(|x| x.to_ne_bytes())))
}

#[test]
fn a_layout_that_cannot_draw_is_an_error() {
    on_every_context(|canvas| {
        let program = Program::<turned::Shader>::new(canvas.gl()).unwrap();
        let buffers = [canvas.buffer(&[0]); 2];
        let second = |stride, offset| Feed::new::<Mat2>(stride, offset).in_buffer(1);
        for (turn, expected) in [
            (Feed::NONE, "`turn` has `Feed::NONE`"),
            (Feed::new::<Mat2>(16, 0), "they have the strides 8 and 16"),
            (second(256, 0), "WebGL takes at most 255"),
            (second(18, 0), "must be multiples of 4"),
            (second(16, 2), "must be multiples of 4"),
            (second(16, 1 << 31), "too large"),
        ] {
            let layout = turned::Layout {
                corner: CORNER,
                turn,
            };
            let error = program
                .set_layout(canvas.gl(), &layout, &buffers)
                .unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    });
}

#[test]
fn the_limits_of_webgl_do_not_apply_to_a_desktop_program() {
    let canvas = Canvas::new(Gpu::core(), "330 core");
    let program = Program::<desktop::Shader>::new(canvas.gl()).unwrap();
    let corner = Feed::new::<[f32; 2]>(300, 0);
    let buffers = [canvas.buffer(&[0])];
    assert_eq!(
        program.set_layout(canvas.gl(), &desktop::Layout { corner }, &buffers),
        Ok(())
    );
}

/// The matrices follow the corners in the same buffer, with another stride.
#[test]
fn a_stride_of_zero_steps_over_a_whole_matrix() {
    on_every_context(|canvas| {
        let mut program = Program::<turned::Shader>::new(canvas.gl()).unwrap();
        let floats = [&CORNERS[..], &[0.2, 0.0, 1.0, 0.0].repeat(3)].concat();
        let turn = Feed::new::<Mat2>(0, size_of_val(&CORNERS));
        let layout = turned::Layout {
            corner: CORNER,
            turn,
        };
        program
            .set_layout(canvas.gl(), &layout, &[buffer(canvas, &floats)])
            .unwrap();
        program.bind(canvas.gl(), &turned::Uniforms {});
        assert_eq!(canvas.row(1), [51], "on {}", canvas.target);
    });
}

#[test]
fn the_arrays_of_an_earlier_program_are_disabled() {
    on_every_context(|canvas| {
        let gl = canvas.gl();
        let program = Program::<turned::Shader>::new(gl).unwrap();
        let is_enabled = |location| {
            let mut value = [0.0; 4];
            let what = glow::VERTEX_ATTRIB_ARRAY_ENABLED;
            // SAFETY: the context is current, and no parameter has more than four values.
            unsafe { gl.get_vertex_attrib_parameter_f32_slice(location, what, &mut value) };
            value[0] != 0.0
        };
        // SAFETY: the context is current.
        unsafe { gl.enable_vertex_attrib_array(4) };
        program
            .set_layout(gl, &turned::Vertex::LAYOUT, &[canvas.buffer(&[0])])
            .unwrap();
        assert_eq!(
            [0, 1, 2, 3, 4].map(is_enabled),
            [true, true, true, false, false]
        );
    });
}

#[test]
fn a_deleted_buffer_is_an_error_and_a_new_one_is_not() {
    let canvas = Canvas::new(Gpu::core(), "330 core");
    let gl = canvas.gl();
    let program = Program::<turned::Shader>::new(gl).unwrap();
    // SAFETY: the context is current.
    let buffer = unsafe { gl.create_buffer() }.unwrap();
    program
        .set_layout(gl, &turned::Vertex::LAYOUT, &[buffer])
        .unwrap();
    // SAFETY: the context is current.
    unsafe { gl.delete_buffer(buffer) };
    let error = program
        .set_layout(gl, &turned::Vertex::LAYOUT, &[buffer])
        .unwrap_err();
    assert!(error.to_string().contains("does not exist"), "{error}");
}

#[test]
fn a_program_refuses_another_context() {
    let mut program = Program::<turned::Shader>::new(&Gpu::core().gl).unwrap();
    let other = Canvas::new(Gpu::core(), "330 core");
    let result = program.set_layout(other.gl(), &turned::Vertex::LAYOUT, &[other.buffer(&[0])]);
    let error = result.unwrap_err().to_string();
    assert!(error.contains("made with another context"), "{error}");
    assert_eq!(program.reload(other.gl()).unwrap_err().to_string(), error);
}
