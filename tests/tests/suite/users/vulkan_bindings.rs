//! `Uniforms` and `Layout` of `shaderopt::shader!` on Vulkan targets, without a driver.

use shaderopt::vulkan::{Destination, VulkanShader};
use shaderopt::{Feed, Shader, Unit};
use shaderopt_build::{Build, Program, Stage};

const VULKAN_1_1: u32 = 0x40_1000;

shaderopt::shader! {
    mod loose {
        vertex = source("#version 330
            struct Light { vec3 color; sampler2D cookie; bool on; };
            uniform float scale = 2.0;
            uniform mat2 turn;
            uniform Light light;
            layout(row_major) uniform Camera { mat2 skew; } cameras[2];
            in vec2 position;
            in mat2 basis;
            in ivec3 joints;
            void main() {
                vec2 moved = basis * turn * cameras[1].skew * position * scale;
                gl_Position = light.on ? vec4(moved, joints.xy) : textureLod(light.cookie, light.color.xy, 0.0);
            }"),
        target = ["330 core", "vulkan1.0", "vulkan1.2"],
        clip_space = "opengl",
        axes = { UNUSED },
    }

    mod pushed {
        fragment = source("#version 450
            layout(push_constant) uniform Push { layout(offset = 8) vec2 shift; float gain; } push;
            layout(location = 0) out vec4 color;
            void main() { color = push.shift.xyxy * push.gain; }"),
        target = ["330 core", "vulkan1.1"],
    }

    mod namesakes {
        vertex = source("#version 450
            layout(set = 1, binding = 0) uniform Params { vec4 value; } params;
            layout(set = 2, binding = 0) uniform Near { vec4 shift; } near;
            void main() { gl_Position = params.value + near.shift; }"),
        fragment = source("#version 450
            layout(set = 1, binding = 1) uniform Params { vec4 value; } params;
            layout(set = 2, binding = 0) uniform Far { vec4 offset; vec4 haze; } far;
            layout(set = 3, binding = 4) uniform sampler2D first;
            layout(set = 4, binding = 4) uniform sampler2D second;
            layout(location = 0) out vec4 color;
            void main() { color = params.value * far.haze + texture(first, far.offset.xy) + texture(second, vec2(0)); }"),
        target = ["330 core", "vulkan1.1"],
        clip_space = "vulkan",
    }

    mod small {
        compute = source("#version 450
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(local_size_x = 1) in;
            layout(push_constant) uniform Push { int8_t step; f16vec2 scale; };
            layout(binding = 0) buffer Result { float result; };
            void main() { result = float(step) * float(scale.y); }"),
        target = "vulkan1.2",
    }

    mod computed {
        fragment = source("#version 330
            uniform vec4 a, b;
            out vec4 color;
            void main() { color = gl_FragCoord * sqrt(a * b); }"),
        target = "vulkan1.1",
        precompute = true,
    }

    mod from_blocks {
        vertex = source("#version 450
            layout(push_constant) uniform Push { layout(offset = 16) float gains[3]; } push;
            layout(binding = 0) uniform Near { vec4 shift; } near;
            layout(binding = 1) uniform First { vec4 value; };
            layout(location = 0) in vec4 position;
            void main() { gl_Position = position + near.shift * push.gains[2] + sqrt(value); }"),
        fragment = source("#version 450
            struct Light { float unused; vec4 color; };
            layout(binding = 0) uniform Far { vec4 offset; vec4 haze; } far;
            layout(binding = 2) uniform Lights { Light pair[2]; } lights[2];
            layout(location = 0) out vec4 color;
            void main() { color = gl_FragCoord.z + far.offset * far.haze * lights[1].pair[1].color; }"),
        target = ["330 core", "vulkan1.1"],
        clip_space = "vulkan",
        precompute_blocks = true,
    }

    mod pushed_namesake {
        vertex = source("#version 450
            layout(push_constant) uniform Params { float x; } params;
            void main() { gl_Position = vec4(params.x); }"),
        fragment = source("#version 450
            layout(binding = 0) uniform Params { float x; } params;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(params.x); }"),
        target = ["330 core", "vulkan1.1"],
        clip_space = "vulkan",
    }

    mod pushed_or_bound {
        fragment = source("#version 450
            #ifdef PUSHED
            layout(push_constant) uniform Params { float x; } params;
            #else
            layout(binding = 0) uniform Params { float x; } params;
            #endif
            layout(location = 0) out vec4 color;
            void main() { color = vec4(params.x); }"),
        target = ["330 core", "vulkan1.1"],
        axes = { PUSHED },
    }

    mod unordered {
        fragment = source("#version 450
            layout(binding = 0) uniform Bound { layout(offset = 8) float x; layout(offset = 0) float y; } bound;
            layout(binding = 1) buffer Stored { layout(offset = 8) float x; layout(offset = 0) float y; } stored;
            layout(push_constant) uniform Push { layout(offset = 12) float x; layout(offset = 4) float y; } push;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(bound.x, stored.x, push.x, push.y); }"),
        target = ["vulkan1.1", "wgsl"],
    }

    mod unlinked {
        vertex = source("#version 450
            uniform float near; void main() { gl_Position = vec4(near); }"),
        fragment = source("#version 450
            uniform vec2 far; layout(location = 0) out vec4 color; void main() { color = far.xyxy; }"),
        target = "vulkan1.1",
        link = false,
    }
}

/// The floats of each buffer of a variant.
fn buffers<S: VulkanShader>(key: S::Key, uniforms: &S::Uniforms) -> Vec<Vec<f32>> {
    let variant = S::for_device(key, VULKAN_1_1).unwrap();
    let buffers = variant.buffers.iter().map(|buffer| {
        let mut bytes = vec![0; buffer.size];
        S::write(variant, buffer, uniforms, &mut bytes);
        floats(&bytes)
    });
    buffers.collect()
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| f32::from_ne_bytes(word))
        .collect()
}

const KEY: loose::Key = loose::Key { unused: true };

#[test]
fn a_context_and_a_device_each_choose_among_their_own_targets() {
    let names = loose::Shader::variants(KEY)
        .iter()
        .map(|variant| variant.name);
    assert_eq!(Vec::from_iter(names), ["UNUSED, target 330 core"]);
    let chosen = |version| loose::Shader::for_device(KEY, version).unwrap().name;
    assert_eq!(chosen(VULKAN_1_1), "UNUSED, target vulkan1.0");
    assert_eq!(chosen(0x40_3000), "UNUSED, target vulkan1.2");
    assert!(computed::Shader::for_context((), "4.60").is_none());
    assert!(computed::Shader::for_device((), 0x40_0000).is_none());
}

#[test]
fn uniforms_give_the_bytes_of_each_buffer() {
    let mut uniforms = loose::Uniforms {
        turn: [[3.0, 4.0], [5.0, 6.0]],
        ..Default::default()
    };
    uniforms.light = loose::types::Light {
        color: [7.0, 8.0, 9.0],
        cookie: Unit(0),
        on: true,
    };
    uniforms.camera[1].skew = [[1.0, 2.0], [3.0, 4.0]];
    let variant = loose::Shader::for_device(KEY, VULKAN_1_1).unwrap();
    let expected = [
        [2.0, 0.0, 0.0, 0.0],
        [3.0, 4.0, 0.0, 0.0],
        [5.0, 6.0, 0.0, 0.0],
        [7.0, 8.0, 9.0, f32::from_bits(1)],
    ];
    assert_eq!(floats(&uniforms.globals(variant)), expected.as_flattened());

    let names = variant.buffers.iter().map(|buffer| buffer.name);
    assert_eq!(Vec::from_iter(names), ["Globals", "Camera[0]", "Camera[1]"]);
    let (second, mut bytes) = (&variant.buffers[2], [0; 32]);
    let (set, binding) = (0, variant.pipeline.descriptor("Camera").unwrap().binding);
    assert_eq!(
        second.destination,
        Destination::Descriptor {
            set,
            binding,
            element: 1
        }
    );
    loose::Shader::write(variant, second, &uniforms, &mut bytes);
    assert_eq!(floats(&bytes), [1.0, 3.0, 0.0, 0.0, 2.0, 4.0, 0.0, 0.0]);
}

#[test]
fn one_field_serves_push_constants_on_both_apis() {
    // This lists every field of `Uniforms`, so it does not compile if Vulkan has a second one.
    let uniforms = pushed::Uniforms {
        push: pushed::types::PushBlock {
            shift: [1.0, 2.0],
            gain: 3.0,
        },
    };
    let variant = pushed::Shader::for_device((), VULKAN_1_1).unwrap();
    let (buffer, mut bytes) = (&variant.buffers[0], [0; 12]);
    assert_eq!(
        (buffer.destination, buffer.size),
        (Destination::PushConstants, 12)
    );
    pushed::Shader::write(variant, buffer, &uniforms, &mut bytes);
    assert_eq!(floats(&bytes), [1.0, 2.0, 3.0]);
    assert_eq!(
        bytes,
        pushed::PushConstants {
            shift: [1.0, 2.0],
            gain: 3.0
        }
        .to_bytes()
    );
}

#[test]
fn blocks_take_their_bytes_from_the_fields_that_opengl_has() {
    let mut uniforms = namesakes::Uniforms::default();
    assert_ne!(uniforms.first, uniforms.second);
    assert_eq!(namesakes::uniforms::SECOND.binding, Some(uniforms.second.0));
    (uniforms.params.value, uniforms.params_2.value) = ([1.0; 4], [2.0; 4]);
    (uniforms.near.shift, uniforms.near.haze) = ([3.0; 4], [4.0; 4]);
    let variant = namesakes::Shader::for_device((), VULKAN_1_1).unwrap();
    let all = buffers::<namesakes::Shader>((), &uniforms).concat();
    assert_eq!(all, [[1.0; 4], [2.0; 4], [3.0; 4], [4.0; 4]].as_flattened());
    assert_eq!(variant.pipeline.descriptor("Params_2").unwrap().binding, 1);
}

#[test]
fn push_constants_and_a_block_of_one_name_keep_their_own_values() {
    let mut uniforms = pushed_namesake::Uniforms::default();
    (uniforms.params.x, uniforms.params_2.x) = (1.0, 2.0);
    let all = buffers::<pushed_namesake::Shader>((), &uniforms);
    assert_eq!(all, [vec![1.0, 0.0, 0.0, 0.0], vec![2.0]]);
}

#[test]
fn a_variant_takes_the_field_that_its_opengl_twin_takes() {
    let mut uniforms = pushed_or_bound::Uniforms::default();
    (uniforms.Params.x, uniforms.Params_.x) = (1.0, 2.0);
    for (pushed, expected) in [(false, 1.0), (true, 2.0)] {
        let key = pushed_or_bound::Key { pushed };
        let mut in_opengl = Vec::new();
        let twin = &pushed_or_bound::Shader::variants(key)[0];
        pushed_or_bound::Shader::walk(twin, &uniforms, |_, value| {
            if let shaderopt::Numbers::Float(value) = value {
                in_opengl.extend_from_slice(value);
            }
        });
        let in_vulkan = buffers::<pushed_or_bound::Shader>(key, &uniforms);
        assert_eq!(
            (&in_opengl[..], &in_vulkan[0][..1]),
            (&[expected][..], &[expected][..])
        );
    }
}

#[test]
fn members_may_be_declared_out_of_order() {
    let mut uniforms = unordered::Uniforms::default();
    (
        uniforms.bound.x,
        uniforms.bound.y,
        uniforms.push.x,
        uniforms.push.y,
    ) = (1.0, 2.0, 3.0, 4.0);
    let bound = unordered::blocks::Bound::from(uniforms.bound);
    let stored = unordered::blocks::Stored {
        x: 5.0,
        y: 6.0,
        ..Default::default()
    };
    let pushed = unordered::PushConstants {
        x: 3.0,
        y: 4.0,
        ..Default::default()
    };
    let expected = [vec![2.0, 0.0, 1.0, 0.0], vec![4.0, 0.0, 3.0]];
    assert_eq!(buffers::<unordered::Shader>((), &uniforms), expected);
    assert_eq!(
        [floats(&bound.to_bytes()), floats(&pushed.to_bytes())],
        expected
    );
    assert_eq!(floats(&stored.to_bytes()), [6.0, 0.0, 5.0]);
}

#[test]
fn unlinked_stages_each_have_their_globals() {
    let (near, far) = (1.0, [2.0, 3.0]);
    let vertex = unlinked::pipeline::VertexGlobals {
        near,
        ..Default::default()
    };
    let fragment = unlinked::pipeline::FragmentGlobals {
        far,
        ..Default::default()
    };
    let expected = [[1.0, 0.0, 0.0, 0.0], [2.0, 3.0, 0.0, 0.0]];
    assert_eq!(
        buffers::<unlinked::Shader>((), &unlinked::Uniforms { near, far }),
        expected
    );
    assert_eq!(
        [floats(&vertex.to_bytes()), floats(&fragment.to_bytes())],
        expected
    );
}

#[test]
fn small_types_are_only_in_block_structs() {
    let values = small::PushConstants {
        step: -1,
        scale: [0x0101, 0x0202],
        ..Default::default()
    };
    assert_eq!(values.to_bytes(), [255, 0, 0, 0, 1, 1, 2, 2]);
    assert!(small::Shader::VULKAN_VARIANTS[0].buffers.is_empty());
}

#[test]
fn globals_include_the_precomputed_values() {
    let uniforms = computed::Uniforms {
        a: [1.0; 4],
        b: [1.0, 4.0, 9.0, 16.0],
    };
    let variant = computed::Shader::for_device((), VULKAN_1_1).unwrap();
    let expected = [uniforms.a, uniforms.b, [1.0, 2.0, 3.0, 4.0]];
    assert_eq!(floats(&uniforms.globals(variant)), expected.as_flattened());
}

#[test]
fn globals_are_computed_from_blocks_and_push_constants() {
    let mut uniforms = from_blocks::Uniforms::default();
    uniforms.push.gains = [0.0, 0.0, 2.0];
    (uniforms.near.shift, uniforms.near.haze) = ([3.0; 4], [5.0; 4]);
    uniforms.first.value = [49.0; 4];
    uniforms.lights[1].pair[1].color = [11.0; 4];
    let variant = from_blocks::Shader::for_device((), VULKAN_1_1).unwrap();
    let expected = [[6.0; 4], [7.0; 4], [165.0; 4]];
    assert_eq!(floats(&uniforms.globals(variant)), expected.as_flattened());
    assert_eq!(variant.pipeline.descriptor("Globals").unwrap().binding, 3);
}

fn attributes(layout: &loose::Layout) -> Result<Vec<[u32; 5]>, String> {
    let (variant, mut list) = (
        loose::Shader::for_device(KEY, VULKAN_1_1).unwrap(),
        Vec::new(),
    );
    let result = loose::Shader::vertex_attributes(variant, layout, |it| {
        list.push([
            it.location,
            it.binding,
            it.format as u32,
            it.offset,
            it.input_rate as u32,
        ]);
    });
    result.map(|()| list).map_err(|error| error.to_string())
}

#[test]
fn a_layout_gives_a_format_for_each_location() {
    // R32G32_SFLOAT three times, and R32G32B32_SINT.
    let expected = [
        [0, 0, 103, 0, 0],
        [1, 0, 103, 8, 0],
        [2, 0, 103, 16, 0],
        [3, 0, 105, 24, 0],
    ];
    assert_eq!(attributes(&loose::Vertex::LAYOUT).unwrap(), expected);

    let layout = loose::Layout {
        position: Feed::new::<[i16; 2]>(0, 0).normalized(),
        basis: Feed::new::<[[u8; 2]; 2]>(8, 0).in_buffer(1).per_instance(),
        joints: Feed::new::<[i8; 4]>(8, 4).in_buffer(1).per_instance(),
    };
    // R16G16_SNORM, R8G8_USCALED twice, and R8G8B8A8_SINT.
    let expected = [
        [0, 0, 78, 0, 0],
        [1, 1, 18, 0, 1],
        [2, 1, 18, 2, 1],
        [3, 1, 42, 4, 1],
    ];
    assert_eq!(attributes(&layout).unwrap(), expected);

    for (position, fault) in [
        (Feed::NONE, "has `Feed::NONE`"),
        (Feed::new::<[i32; 2]>(0, 0), "cannot convert"),
        (
            Feed::new::<[f32; 2]>(0, 0).in_buffer(1),
            "another stride or rate",
        ),
    ] {
        let error = attributes(&loose::Layout { position, ..layout }).unwrap_err();
        assert!(
            error.contains("`position`") && error.contains(fault),
            "{error}"
        );
    }
}

#[test]
fn two_names_for_the_same_bytes_are_an_error() {
    let vertex = "#version 450
        layout(binding = 0) uniform A { vec4 shift; }; void main() { gl_Position = shift; }";
    let fragment = "#version 450
        layout(binding = 0) uniform B { vec4 tint; };
        layout(location = 0) out vec4 c; void main() { c = tint; }";
    let program = Program::new("a")
        .source(Stage::Vertex, vertex)
        .source(Stage::Fragment, fragment);
    let (folder, mut build) = (tempfile::tempdir().unwrap(), Build::new());
    build
        .target("vulkan1.1")
        .program(program)
        .out_dir(folder.path());
    build.try_compile("shaders").unwrap();
    let error = build
        .runtime(true)
        .try_compile("shaders")
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`shift` and `tint` are the same bytes"),
        "{error}"
    );
}
