//! Draws one tile for each variant that `build.rs` made of one program.

use example_draw::{Api, Canvas, HEIGHT, Result, WIDTH};
use glow::HasContext;
use shaderopt::glow::Program;

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

use ball::{Key, Lights, Variant};

/// The variants with only one light use the first of these.
const UNIFORMS: ball::Uniforms = ball::Uniforms {
    u_directions: [[-0.5, 0.6, 0.6], [0.9, 0.1, 0.3], [0.0, -0.9, 0.3]],
    u_colors: [[0.9, 0.8, 0.7], [0.1, 0.3, 0.8], [0.6, 0.1, 0.2]],
};

fn main() -> Result<()> {
    let canvas = Canvas::new(Api::Core)?;
    let gl = &canvas.gl;
    let (width, height) = (WIDTH / 3, HEIGHT / 2);
    for (column, variant) in (0..).zip([Variant::Matte, Variant::Glossy, Variant::Toon]) {
        for (row, lights) in (0..).zip([Lights::V3, Lights::V1]) {
            let mut program = Program::<ball::Shader>::with_key(gl, Key { variant, lights })?;
            program.bind(gl, &UNIFORMS);
            // SAFETY: the context is current, and the program reads no attribute.
            unsafe {
                gl.viewport(column * width, row * height, width, height);
                gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
            }
            program.delete(gl);
        }
    }
    canvas.save("variants.png")
}
