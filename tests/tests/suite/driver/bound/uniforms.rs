//! Every kind of uniform and block member.

use glow::HasContext;
use shaderopt::glow::{Program, Setup};

use super::{CORNER, Canvas, Counter, MadeUp, made_up_struct};
use super::{on_every_context, on_new_contexts, texel};
use shaderopt::Shader;

shaderopt::shader! {
    mod common {
        "bound/row.vert",
        "bound/common.frag",
        target = ["100", "300 es", "330 core"],
        allow = "beyond_limits",
    }
    mod modern { "bound/row.vert", "bound/modern.frag", target = ["330 core", "300 es"] }
    mod varied {
        "bound/row.vert", "bound/varied.frag",
        version = "420",
        target = ["330 core", "300 es", "100"],
        axes = { TAPS = [1, 3], THICK },
    }
    mod moved {
        "bound/row.vert",
        fragment = source("#version 330
            #ifdef BLOCK
            uniform Paint { float level; };
            #else
            uniform float level;
            #endif
            out vec4 color;
            void main() { color = vec4(level / 255.0); }"),
        target = ["330 core", "300 es", "100"],
        variants = { inside { defines = { BLOCK } }, outside, computed { precompute = true } },
    }
    mod samplers {
        "bound/row.vert",
        fragment = source("#version 420
            uniform sampler2D first, pair[2];
            layout(binding = 1) uniform sampler2D stated;
            out vec4 color;
            void main() {
                vec2 uv = vec2(0.5);
                vec4 row = vec4(texture(first, uv).r, texture(stated, uv).r,
                                texture(pair[0], uv).r, texture(pair[1], uv).r);
                color = vec4(row[int(gl_FragCoord.x)]);
            }"),
        target = ["330 core", "300 es", "100"],
    }
    mod images {
        "bound/row.vert",
        fragment = source("#version 430
            layout(rgba8, binding = 1) readonly uniform image2D stated;
            layout(rgba8) readonly uniform image2D unstated;
            out vec4 color;
            void main() { color = imageLoad(unstated, ivec2(0)) - imageLoad(stated, ivec2(0)); }"),
        target = ["430 core", "310 es"],
    }
    mod open {
        "bound/row.vert",
        fragment = source("#version 330\nout vec4 c; void main() { c = vec4(float(LEVEL) / 255.0); }"),
        open = { LEVEL = [5, 6] },
        target = ["330 core", "300 es"],
    }
}

made_up_struct!(common::types::Light: color reach);
made_up_struct!(common::types::Lamp: light type_);
made_up_struct!(common::types::Camera: eye zoom basis jitter mirrored tile sun);
made_up_struct!(common::types::Paint: opacity swirl glows);
made_up_struct!(common::Uniforms:
    f1 f2 f3 f4 i1 i2 i3 i4 b1 b3 m2 m3 m4 floats cells flags turns lamps image images camera paint;
    unused
);
made_up_struct!(modern::types::Rows: id tall);
made_up_struct!(modern::types::Loose: count wide);
made_up_struct!(modern::Uniforms: u1 u2 u3 u4 m23 m24 m32 m34 m42 m43 rows loose);

/// Two programs draw in turn, so each must bind its buffers again after the other has used the same
/// binding points.
fn check<S: Shader<Key = (), Uniforms: MadeUp>>(canvas: &Canvas, layout: &S::Layout) {
    let mut programs = [0, 1].map(|_| Program::<S>::new(canvas.gl()).unwrap());
    assert_eq!(programs[0].variant().target.unwrap().name, canvas.target);
    canvas.cover(&programs[0], layout);
    for (program, first) in [(0, 0), (1, 41), (0, 0), (0, 23)] {
        let mut counter = Counter::after(first);
        programs[program].bind(canvas.gl(), &counter.next());
        let shown = canvas.row(counter.expected.len());
        assert_eq!(shown, counter.expected, "on {}", canvas.target);
    }
}

#[test]
fn each_value_arrives_on_every_context() {
    on_every_context(|canvas| check::<common::Shader>(canvas, &common::Layout { corner: CORNER }));
}

#[test]
fn each_newer_kind_of_value_arrives() {
    on_new_contexts(|canvas| check::<modern::Shader>(canvas, &modern::Layout { corner: CORNER }));
}

#[test]
fn only_what_has_changed_is_uploaded() {
    on_every_context(|canvas| {
        let gl = canvas.gl();
        let mut program = Program::<common::Shader>::new(gl).unwrap();
        canvas.cover(&program, &common::Layout { corner: CORNER });
        let mut uniforms = common::Uniforms::default();
        program.bind(gl, &uniforms);
        // SAFETY: the context and the program are current.
        unsafe { gl.uniform_1_f32(gl.get_uniform_location(program.raw(), "f1").as_ref(), 9.0) };
        uniforms.f2 = [1.0, 2.0];
        program.bind(gl, &uniforms);
        assert_eq!(canvas.row(4), [9, 1, 2, 0]);
    });
}

#[test]
fn one_struct_serves_every_variant() {
    use varied::{Key, Taps};
    let fog = varied::types::Fog {
        steps: [4.0, 5.0, 6.0],
        thickness: [20.0, 21.0],
        last: 9.0,
    };
    let uniforms = varied::Uniforms {
        weights: [1.0, 2.0, 3.0],
        fog,
        ..Default::default()
    };
    on_every_context(|canvas| {
        for (taps, thick, expected) in [
            (Taps::V1, false, [texel(2), 7, 8, 1, 4, 9, 0, 0]),
            (Taps::V3, true, [texel(2), 7, 8, 3, 6, 9, 20, 21]),
        ] {
            let program = Program::<varied::Shader>::with_key(canvas.gl(), Key { taps, thick });
            let mut program = program.unwrap();
            canvas.cover(&program, &varied::Layout { corner: CORNER });
            program.bind(canvas.gl(), &uniforms);
            assert_eq!(canvas.row(8), expected, "on {}", canvas.target);
        }
    });
}

#[test]
fn units_and_initializers_hold_before_the_first_bind() {
    super::on_es_2(|canvas| {
        let (taps, thick) = (varied::Taps::V1, false);
        let program = Program::<varied::Shader>::with_key(canvas.gl(), varied::Key { taps, thick });
        canvas.cover(&program.unwrap(), &varied::Layout { corner: CORNER });
        assert_eq!(canvas.row(3), [texel(2), 7, 8]);
    });
}

#[test]
fn a_header_answers_open_macros() {
    on_new_contexts(|canvas| {
        let setup = Setup {
            header: "#define LEVEL 6".to_owned(),
            ..Setup::default()
        };
        let mut program = Program::<open::Shader>::with_setup(canvas.gl(), (), setup).unwrap();
        canvas.cover(&program, &open::Layout { corner: CORNER });
        program.bind(canvas.gl(), &open::Uniforms {});
        assert_eq!(canvas.row(1), [6]);
    });
}

#[test]
fn deleting_frees_the_program_its_shaders_and_its_buffers() {
    on_new_contexts(|canvas| {
        let gl = canvas.gl();
        let mut program = Program::<common::Shader>::new(gl).unwrap();
        program.bind(gl, &common::Uniforms::default());
        let raw = program.raw();
        // SAFETY: the context is current, and GL answers for any name.
        let count = || unsafe {
            let names = || (1..20).filter_map(std::num::NonZeroU32::new);
            let shaders = names().filter(|&name| gl.is_shader(glow::NativeShader(name)));
            let buffers = names().filter(|&name| gl.is_buffer(glow::NativeBuffer(name)));
            (gl.is_program(raw), shaders.count(), buffers.count())
        };
        assert_eq!(count(), (true, 2, 2));
        program.delete(gl);
        // SAFETY: the context is current. GL keeps a program for as long as that is.
        unsafe { gl.use_program(None) };
        assert_eq!(count(), (false, 0, 0));
    });
}

#[test]
fn a_name_that_is_in_a_block_in_some_variants_takes_the_variants_own_field() {
    use moved::Variant::{Computed, Inside, Outside};
    on_every_context(|canvas| {
        let gl = canvas.gl();
        for (variant, expected) in [(Inside, 10), (Outside, 20), (Computed, 20)] {
            let key = moved::Key { variant };
            let mut program = Program::<moved::Shader>::with_key(gl, key).unwrap();
            canvas.cover(&program, &moved::Layout { corner: CORNER });
            let mut uniforms = moved::Uniforms {
                level: 20.0,
                ..Default::default()
            };
            // Each field is the last to change in one of the two binds.
            program.bind(gl, &uniforms);
            uniforms.paint.level = 10.0;
            program.bind(gl, &uniforms);
            assert_eq!(canvas.row(1), [expected], "{variant:?}");

            let mut levels = 0;
            moved::Shader::walk(program.variant(), &uniforms, |uniform, _| {
                levels += usize::from(uniform.name == "level");
            });
            assert_eq!(levels, 1);
        }
    });
}

#[test]
fn each_sampler_has_its_own_unit_by_default() {
    on_every_context(|canvas| {
        let mut program = Program::<samplers::Shader>::new(canvas.gl()).unwrap();
        canvas.cover(&program, &samplers::Layout { corner: CORNER });
        program.bind(canvas.gl(), &samplers::Uniforms::default());
        assert_eq!(canvas.row(4), [0, 1, 2, 3].map(texel));
    });
}

/// ES cannot set the unit of an image, so `Uniforms` has no field that pretends to.
#[test]
fn an_image_has_the_same_unit_on_desktop_and_es() {
    on_new_contexts(|canvas| {
        let gl = canvas.gl();
        let mut program = Program::<images::Shader>::new(gl).unwrap();
        canvas.cover(&program, &images::Layout { corner: CORNER });
        program.bind(gl, &images::Uniforms {});
        for (unit, level) in [(images::image_units::UNSTATED.0, 90), (1, 20)] {
            let (kind, format) = (glow::TEXTURE_2D, glow::RGBA8);
            let pixel = [level; 4];
            let data = glow::PixelUnpackData::Slice(Some(&pixel));
            // SAFETY: the context is current, and `pixel` is the whole texture.
            unsafe {
                let texture = gl.create_texture().ok();
                gl.bind_texture(kind, texture);
                gl.tex_storage_2d(kind, 1, format, 1, 1);
                gl.tex_sub_image_2d(kind, 0, 0, 0, 1, 1, glow::RGBA, glow::UNSIGNED_BYTE, data);
                gl.bind_image_texture(unit, texture, 0, false, 0, glow::READ_ONLY, format);
            }
        }
        assert_eq!(canvas.row(1), [70], "on {}", canvas.target);
    });
}
