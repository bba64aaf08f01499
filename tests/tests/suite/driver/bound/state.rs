//! Points, draw buffers, provoking vertices and instances, whose defaults differ between APIs and kinds of
//! context.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glow::HasContext;
use shaderopt::glow::{Program, Setup};
use shaderopt::{Duty, Shader};
use shaderopt_tests::driver::Gpu;

use super::{CORNER, Canvas, WIDTH, on_every_context, on_new_contexts};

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
    mod first_buffer {
        vertex = source("#version 120\nattribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }"),
        fragment = source("#version 120\nvoid main() { gl_FragColor = vec4(0.2); }"),
        target = ["330 core", "300 es", "100"],
    }
    mod all_buffers {
        vertex = source("#version 100\nattribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }"),
        fragment = source("#version 100
            #extension GL_EXT_draw_buffers : require
            void main() { gl_FragColor = vec4(0.2); }"),
        target = ["330 core", "300 es", "100"],
    }
    mod provoked {
        vertex = source("#version 450
            layout(location = 0) flat out int vertex;
            void main() { vertex = gl_VertexIndex; gl_Position = vec4(0, 0, 0, 1); }"),
        fragment = source("#version 450
            layout(location = 0) flat in int vertex;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(vertex); }"),
        target = ["330 core", "300 es"],
    }
    // Only the built-in may get the first instance added, and not a name that contains it.
    mod instanced {
        vertex = source("#version 450
            layout(location = 0) in vec2 corner;
            layout(location = 0) flat out int from_gl_InstanceID;
            void main() { from_gl_InstanceID = gl_InstanceIndex; gl_Position = vec4(corner, 0, 1); }"),
        fragment = source("#version 450
            layout(location = 0) flat in int from_gl_InstanceID;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(from_gl_InstanceID) / 255.0; }"),
        target = "330 core",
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

fn attach(canvas: &Canvas, buffer: u32, texture: Option<glow::Texture>) {
    let (target, attachment) = (glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0 + buffer);
    // SAFETY: the context is current.
    unsafe {
        (canvas.gl()).framebuffer_texture_2d(target, attachment, glow::TEXTURE_2D, texture, 0)
    };
}

/// Draws to the first buffer and to `buffer`, and returns the texture of the latter.
fn add_draw_buffer(canvas: &Canvas, buffer: u32) -> glow::Texture {
    let texture = canvas.texture(6, WIDTH, &[0; 4 * WIDTH]);
    attach(canvas, buffer, Some(texture));
    let mut attachments = vec![glow::NONE; buffer as usize + 1];
    for index in [0, buffer] {
        attachments[index as usize] = glow::COLOR_ATTACHMENT0 + index;
    }
    // SAFETY: the context is current.
    unsafe { canvas.gl().draw_buffers(&attachments) };
    texture
}

/// Draws with the bound program, and returns what it has left in the first buffer and in `buffer`.
fn draw_to_two_buffers(canvas: &Canvas, buffer: u32) -> [u8; 2] {
    let texture = add_draw_buffer(canvas, buffer);
    // SAFETY: the context is current, and the buffer has three vertices.
    unsafe { canvas.gl().draw_arrays(glow::TRIANGLES, 0, 3) };
    // Reading clears the attachments, so the second must be out of the way.
    attach(canvas, buffer, None);
    let first = canvas.read(1)[0];
    attach(canvas, 0, Some(texture));
    [first, canvas.read(1)[0]]
}

#[test]
fn two_draw_buffers_are_filled_on_every_context() {
    on_every_context(|canvas| {
        let mut program = Program::<two::Shader>::new(canvas.gl()).unwrap();
        canvas.cover(&program, &two::Layout { corner: CORNER });
        program.bind(canvas.gl(), &two::Uniforms {});
        assert_eq!(
            draw_to_two_buffers(canvas, 1),
            [51, 102],
            "on {}",
            canvas.target
        );
    });
}

#[test]
fn a_source_with_multiple_render_targets_sends_its_one_colour_to_the_last_too() {
    on_every_context(|canvas| {
        let mut program = Program::<all_buffers::Shader>::new(canvas.gl()).unwrap();
        canvas.cover(&program, &all_buffers::Layout { corner: CORNER });
        program.bind(canvas.gl(), &all_buffers::Uniforms {});
        assert_eq!(
            draw_to_two_buffers(canvas, 7),
            [51, 51],
            "on {}",
            canvas.target
        );
    });
}

#[test]
fn a_lost_broadcast_panics_only_with_several_draw_buffers() {
    on_every_context(|canvas| {
        let mut program = Program::<first_buffer::Shader>::new(canvas.gl()).unwrap();
        canvas.cover(&program, &first_buffer::Layout { corner: CORNER });
        program.bind(canvas.gl(), &first_buffer::Uniforms {});
        assert_eq!(canvas.row(1), [51], "on {}", canvas.target);

        add_draw_buffer(canvas, 2);
        let mut program = Program::<first_buffer::Shader>::new(canvas.gl()).unwrap();
        let bind = AssertUnwindSafe(|| program.bind(canvas.gl(), &first_buffer::Uniforms {}));
        let message = catch_unwind(bind)
            .unwrap_err()
            .downcast::<String>()
            .unwrap();
        assert!(message.contains("several draw buffers"), "{message}");
    });
}

#[test]
fn the_provoking_vertex_must_be_confirmed() {
    on_new_contexts(|canvas| {
        let error = Program::<provoked::Shader>::new(canvas.gl()).unwrap_err();
        assert!(
            error.to_string().contains("`handles_provoking_vertex`"),
            "{error}"
        );
        let setup = Setup {
            handles_provoking_vertex: true,
            ..Setup::default()
        };
        Program::<provoked::Shader>::with_setup(canvas.gl(), (), setup).unwrap();
    });
}

#[test]
fn a_context_that_takes_the_first_vertex_needs_no_confirmation() {
    let gpu = Gpu::core();
    gpu.provoke_first_vertex();
    Program::<provoked::Shader>::new(&gpu.gl).unwrap();
}

#[test]
fn the_index_of_an_instance_includes_the_first_instance() {
    let canvas = Canvas::new(Gpu::core(), "330 core");
    let gl = canvas.gl();
    let mut program = Program::<instanced::Shader>::new(gl).unwrap();
    canvas.cover(&program, &instanced::Layout { corner: CORNER });
    program.bind(gl, &instanced::Uniforms {});
    // SAFETY: the context is current and has the function, and the buffer has three vertices.
    unsafe { gl.draw_arrays_instanced_base_instance(glow::TRIANGLES, 0, 3, 2, 40) };
    assert_eq!(canvas.read(1), [41]);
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
