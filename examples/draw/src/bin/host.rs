//! An application in the style of egui_glow. It learns the GLSL version and its settings at run
//! time, and prepends them to the shaders. One optimized text serves every case.

use example_draw::{Api, Canvas, HEIGHT, Result, WIDTH};
use glow::HasContext;
use shaderopt::glow::{Program, Setup};

shaderopt::shader! {
    mod panel {
        "shaders/panel.vert", "shaders/panel.frag",
        version = ["120", "140", "100", "300 es"],
        emit_version = false,
        open = { DITHER = [0, 1], GRAYSCALE },
    }
}

const CORNERS: [([f32; 2], [f32; 3]); 4] = [
    ([-0.9, -0.9], [0.9, 0.2, 0.2]),
    ([0.9, -0.9], [0.9, 0.8, 0.1]),
    ([-0.9, 0.9], [0.2, 0.3, 0.9]),
    ([0.9, 0.9], [0.1, 0.8, 0.6]),
];
const SETTINGS: [&str; 3] = [
    "#define DITHER 0\n#define GRAYSCALE",
    "#define DITHER 1",
    "#define DITHER 0",
];

fn main() -> Result<()> {
    let canvas = Canvas::new(Api::Compatibility)?;
    let gl = &canvas.gl;
    let corners = CORNERS.map(|(a_position, a_color)| panel::Vertex {
        a_position,
        a_color,
    });
    let buffer = canvas.buffer(corners.into_iter().flat_map(panel::Vertex::to_bytes))?;

    let (width, height) = (WIDTH / 4, HEIGHT / 3);
    for (column, version) in (0..).zip(["120", "140", "100", "300 es"]) {
        for (row, defines) in (0..).zip(SETTINGS) {
            let header = format!("#version {version}\n{defines}");
            let setup = Setup {
                header,
                ..Setup::default()
            };
            let mut program = Program::<panel::Shader>::with_setup(gl, (), setup)?;
            program.set_layout(gl, &panel::Vertex::LAYOUT, &[buffer])?;
            program.bind(gl, &panel::Uniforms {});
            // SAFETY: the context is current, and the buffer has four vertices.
            unsafe {
                gl.viewport(column * width, row * height, width, height);
                gl.draw_arrays(glow::TRIANGLE_STRIP, 0, 4);
            }
            program.delete(gl);
        }
    }
    canvas.save("host.png")
}
