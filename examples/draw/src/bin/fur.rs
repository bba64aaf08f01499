//! A geometry stage grows hair on a torus. The host sets uniforms through their reflected names,
//! and fills a block through its generated struct.

use std::f32::consts::TAU;

use example_draw::{Canvas, HEIGHT, Result, WIDTH};
use glow::HasContext;

shaderopt_macro::shader! {
    mod fur { "shaders/fur.vert", "shaders/fur.geom", "shaders/fur.frag" }
}

const HAIRS: u16 = 30_000;
const SCENE_BINDING: u32 = 0;

fn main() -> Result<()> {
    let canvas = Canvas::new()?;
    let program = canvas.use_program(&fur::STAGES)?;
    let location = fur::attributes::A_ROOT
        .location
        .ok_or("a_root has no location")?;
    canvas.attribute(location, &(0..HAIRS).map(root).collect::<Vec<_>>())?;

    let scene = fur::blocks::Scene {
        view_projection: camera(),
        light: [-0.4, 0.8, 0.45],
        hair_length: 0.3,
        wind: [0.5, -0.45, 0.1],
        ..Default::default()
    };

    let gl = &canvas.gl;
    // SAFETY: the context is current, and the attribute has a value for each hair.
    unsafe {
        let block = fur::blocks::SCENE;
        let index = gl.get_uniform_block_index(program, block.name);
        gl.uniform_block_binding(program, index.ok_or("no block")?, SCENE_BINDING);
        gl.bind_buffer_base(block.target, SCENE_BINDING, Some(gl.create_buffer()?));
        gl.buffer_data_u8_slice(block.target, &scene.to_bytes(), glow::STATIC_DRAW);

        for (uniform, color) in [
            (fur::uniforms::U_ROOT_COLOR, [0.45, 0.1, 0.03]),
            (fur::uniforms::U_TIP_COLOR, [1.0, 0.72, 0.35]),
        ] {
            let location = gl.get_uniform_location(program, uniform.name);
            gl.uniform_3_f32_slice(location.as_ref(), &color);
        }
        gl.enable(glow::DEPTH_TEST);
        gl.draw_arrays(glow::POINTS, 0, HAIRS.into());
    }
    canvas.save("fur.png")
}

/// Two angles on the torus and a length, scattered by irrational factors.
fn root(hair: u16) -> [f32; 3] {
    let spread = |factor: f64| (f64::from(hair).powi(2) * factor).fract() as f32;
    [
        TAU * spread(0.819_172_513),
        TAU * spread(0.671_043_607),
        spread(0.549_700_478),
    ]
}

/// Looks down on the origin at an angle, without perspective.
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
