//! Draws one tile for each variant that `build.rs` made of one program.

use example_draw::{Canvas, HEIGHT, Result, WIDTH};
use glow::HasContext;

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

const DIRECTIONS: [[f32; 3]; 3] = [[-0.5, 0.6, 0.6], [0.9, 0.1, 0.3], [0.0, -0.9, 0.3]];
const COLORS: [[f32; 3]; 3] = [[0.9, 0.8, 0.7], [0.1, 0.3, 0.8], [0.6, 0.1, 0.2]];

fn main() -> Result<()> {
    use ball::{Lights, Variant, uniforms};

    let canvas = Canvas::new()?;
    let gl = &canvas.gl;
    let (width, height) = (WIDTH / 3, HEIGHT / 2);
    for (column, variant) in (0..).zip([Variant::Matte, Variant::Glossy, Variant::Toon]) {
        for (row, (lights, count)) in (0..).zip([(Lights::V3, 3), (Lights::V1, 1)]) {
            let chosen = ball::get(ball::Key { variant, lights });
            let program = canvas.use_program(&chosen.stages)?;
            // SAFETY: the context is current, and the program reads no attribute.
            unsafe {
                for (uniform, values) in [
                    (uniforms::U_DIRECTIONS, DIRECTIONS),
                    (uniforms::U_COLORS, COLORS),
                ] {
                    let location = gl.get_uniform_location(program, uniform.name);
                    gl.uniform_3_f32_slice(location.as_ref(), values[..count].as_flattened());
                }
                gl.viewport(column * width, row * height, width, height);
                gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
            }
        }
    }
    canvas.save("variants.png")
}
