//! A geometry stage grows hair on a torus.

use std::f32::consts::TAU;

use example_draw::{Api, Canvas, HEIGHT, Result, WIDTH};
use glow::HasContext;
use shaderopt::glow::Program;

shaderopt::shader! {
    mod fur { "shaders/fur.vert", "shaders/fur.geom", "shaders/fur.frag" }
}

const HAIRS: u16 = 30_000;

fn main() -> Result<()> {
    let canvas = Canvas::new(Api::Core)?;
    let gl = &canvas.gl;
    let mut program = Program::<fur::Shader>::new(gl)?;
    let roots = (0..HAIRS).map(|hair| fur::Vertex { a_root: root(hair) });
    let buffer = canvas.buffer(roots.flat_map(fur::Vertex::to_bytes))?;
    program.set_layout(gl, &fur::Vertex::LAYOUT, &[buffer])?;

    let uniforms = fur::Uniforms {
        scene: fur::types::Scene {
            view_projection: camera(),
            light: [-0.4, 0.8, 0.45],
            hair_length: 0.3,
            wind: [0.5, -0.45, 0.1],
        },
        u_root_color: [0.45, 0.1, 0.03],
        u_tip_color: [1.0, 0.72, 0.35],
    };
    program.bind(gl, &uniforms);
    // SAFETY: the context is current, and the buffer has a vertex for each hair.
    unsafe {
        gl.enable(glow::DEPTH_TEST);
        gl.draw_arrays(glow::POINTS, 0, HAIRS.into());
    }
    canvas.save("fur.png")
}

/// The root of one hair, as two angles on the torus, and its length. Multiplying by irrational
/// factors spreads the hairs evenly.
fn root(hair: u16) -> [f32; 3] {
    let spread = |factor: f64| (f64::from(hair).powi(2) * factor).fract() as f32;
    [
        TAU * spread(0.819_172_513),
        TAU * spread(0.671_043_607),
        spread(0.549_700_478),
    ]
}

/// A camera that looks down on the origin at an angle, without perspective.
fn camera() -> [[f32; 4]; 4] {
    let (sin, cos) = 0.75_f32.sin_cos();
    let scale = 0.68;
    [
        [scale * HEIGHT as f32 / WIDTH as f32, 0.0, 0.0, 0.0],
        [0.0, scale * cos, -0.3 * sin, 0.0],
        [0.0, -scale * sin, -0.3 * cos, 0.0],
        [0.0, 0.03, 0.0, 1.0],
    ]
}
