//! A host in the style of egui_glow, which learns the GLSL version and its settings at run time
//! and prepends them. One optimized text serves every case.

use example_draw::{Canvas, HEIGHT, Result, WIDTH};
use glow::HasContext;

shaderopt_macro::shader! {
    mod panel {
        "shaders/panel.vert", "shaders/panel.frag",
        version = ["120", "140", "100", "300 es"],
        emit_version = false,
        open = { DITHER = [0, 1], GRAYSCALE },
    }
}

const CORNERS: [[f32; 2]; 4] = [[-0.9, -0.9], [0.9, -0.9], [-0.9, 0.9], [0.9, 0.9]];
const COLORS: [[f32; 3]; 4] = [
    [0.9, 0.2, 0.2],
    [0.9, 0.8, 0.1],
    [0.2, 0.3, 0.9],
    [0.1, 0.8, 0.6],
];

fn main() -> Result<()> {
    let canvas = Canvas::new()?;
    let (width, height) = (WIDTH / 4, HEIGHT / 3);
    for (column, version) in (0..).zip(["120", "140", "100", "300 es"]) {
        let settings = [
            "#define DITHER 0\n#define GRAYSCALE",
            "#define DITHER 1",
            "#define DITHER 0",
        ];
        for (row, defines) in (0..).zip(settings) {
            // SAFETY: the context is current.
            unsafe {
                canvas
                    .gl
                    .viewport(column * width, row * height, width, height)
            };
            draw(&canvas, version, defines)?;
        }
    }
    canvas.save("host.png")
}

fn draw(canvas: &Canvas, version: &str, fragment_defines: &str) -> Result<()> {
    let vertex = format!("#version {version}\n{}", panel::VERTEX);
    let fragment = format!(
        "#version {version}\n{fragment_defines}\n{}",
        panel::FRAGMENT
    );
    let stages = [
        (glow::VERTEX_SHADER, &*vertex),
        (glow::FRAGMENT_SHADER, &*fragment),
    ];
    let program = canvas.use_program(&stages)?;

    let gl = &canvas.gl;
    // SAFETY: the context is current, and each attribute has four vertices.
    unsafe {
        let location = |name| gl.get_attrib_location(program, name).ok_or("no attribute");
        canvas.attribute(location(panel::attributes::A_POSITION.name)?, &CORNERS)?;
        canvas.attribute(location(panel::attributes::A_COLOR.name)?, &COLORS)?;
        gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
    }
    Ok(())
}
