//! Points and draw buffers, whose defaults differ between kinds of context.

use glow::HasContext;
use shaderopt::glow::Program;
use shaderopt::{Duty, Shader};
use shaderopt_tests::driver::Gpu;

use super::{CORNER, Canvas, WIDTH, on_every_context};

shaderopt::shader! {
    mod sprite {
        vertex = source("#version 300 es
            in vec2 corner;
            void main() { gl_Position = vec4(corner, 0, 1); gl_PointSize = 4.0; }"),
        fragment = source("#version 300 es
            out highp vec4 color;
            void main() { color = vec4(gl_PointCoord.x * 80.0 / 255.0); }"),
        target = ["330 core", "300 es", "100"],
    }
    mod two {
        "bound/row.vert",
        fragment = source("#version 330
            layout(location = 0) out vec4 first;
            layout(location = 1) out vec4 second;
            void main() { first = vec4(0.2); second = vec4(0.4); }"),
        target = ["330 core", "300 es", "100"],
    }
    mod broadcast {
        fragment = source("#version 120\nvoid main() { gl_FragColor = vec4(1); }"),
        target = ["330 core", "120", "300 es", "100"],
    }
}

fn draw_a_point(canvas: &Canvas) {
    let gl = canvas.gl();
    let mut program = Program::<sprite::Shader>::new(gl).unwrap();
    // The center of the point is between the third and the fourth column.
    let corner = [6.0 / WIDTH as f32 - 1.0, 0.0];
    let buffers = [canvas.buffer(&sprite::Vertex { corner }.to_bytes())];
    program
        .set_layout(gl, &sprite::Vertex::LAYOUT, &buffers)
        .unwrap();
    program.bind(gl, &sprite::Uniforms {});
    // SAFETY: the context is current, and the buffer has one vertex.
    unsafe { gl.draw_arrays(glow::POINTS, 0, 1) };
    assert_eq!(
        canvas.read(6),
        [0, 10, 30, 50, 70, 0],
        "on {}",
        canvas.target
    );
}

#[test]
fn a_point_has_its_size_and_coordinates_on_every_context() {
    on_every_context(draw_a_point);
}

#[test]
fn a_point_has_its_size_and_coordinates_in_a_compatibility_profile() {
    draw_a_point(&Canvas::new(Gpu::new(false), "330 core"));
}

#[test]
fn two_draw_buffers_are_filled_on_every_context() {
    on_every_context(|canvas| {
        let gl = canvas.gl();
        let mut program = Program::<two::Shader>::new(gl).unwrap();
        canvas.cover(&program, &two::Layout { corner: CORNER });
        program.bind(gl, &two::Uniforms {});
        let attachments = [glow::COLOR_ATTACHMENT0, glow::COLOR_ATTACHMENT1];
        // SAFETY: the context is current.
        let attach = |attachment, texture| unsafe {
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, texture, 0);
        };
        let second = Some(canvas.texture(6, WIDTH, &[0; 4 * WIDTH]));
        attach(attachments[1], second);
        // SAFETY: the context is current, and the buffer has three vertices.
        unsafe {
            gl.draw_buffers(&attachments);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        // Reading clears the attachments, so the second must be out of the way.
        attach(attachments[1], None);
        assert_eq!(canvas.read(1), [51], "on {}", canvas.target);
        attach(attachments[0], second);
        assert_eq!(canvas.read(1), [102], "on {}", canvas.target);
    });
}

#[test]
fn an_extension_has_the_name_that_webgl_knows() {
    let variant = two::Shader::for_context((), "WebGL GLSL ES 1.0").unwrap();
    let name = "WEBGL_draw_buffers";
    assert!(variant.duties.contains(&Duty::EnableExtension { name }));
}

#[test]
fn a_lost_broadcast_is_a_duty() {
    for variant in broadcast::Shader::VARIANTS {
        let is_lost = variant.duties.contains(&Duty::BroadcastColor);
        assert_eq!(is_lost, variant.name != "target 120", "{}", variant.name);
    }
}
