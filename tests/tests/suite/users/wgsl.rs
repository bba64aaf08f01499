//! The target `wgsl` in generated Rust, without wgpu.

use shaderopt::Shader;
use shaderopt::wgsl::{Destination, WgslShader};
use shaderopt_macro::shader;

const RED: &str = shader!(
    fragment = source("#version 330\nout vec4 color; void main() { color = vec4(1, 0, 0, 1); }"),
    target = "wgsl",
    minify = true,
);

shader! {
    mod lit {
        vertex = source("#version 450
            layout(location = 0) in vec3 position;
            layout(location = 2) in uint unused;
            layout(set = 2, binding = 1) uniform Camera { mat4 view; };
            layout(constant_id = 7) const int TAPS = -3;
            void main() { gl_Position = view * vec4(position, TAPS); }"),
        fragment = source("#version 450
            layout(binding = 3) uniform sampler2DArrayShadow shadows;
            layout(binding = 0, rgba16f) writeonly uniform image3D volume;
            layout(push_constant) uniform Push { layout(offset = 16) vec4 place; };
            layout(constant_id = 0) const bool FOG = true;
            void main() { if (FOG) imageStore(volume, ivec3(0), vec4(texture(shadows, place))); }"),
        target = "wgsl",
    }
    mod everywhere {
        fragment = source("#version 330\nuniform vec4 tint; out vec4 color; void main() { color = tint * LEVEL; }"),
        target = ["wgsl", "vulkan1.1", "330 core", "100"],
        axes = { LEVEL = [2.0, 3.0] },
    }
    mod modern {
        fragment = source("#version 450\nlayout(constant_id = 1) const uint N = 2; out vec4 color; void main() { color = vec4(N); }"),
        target = ["wgsl", "vulkan1.1"],
    }
}

shaderopt::shader! {
    mod typed {
        fragment = source("#version 450
            layout(push_constant) uniform Push { layout(offset = 8) float gain; };
            uniform float angle; out vec4 color;
            void main() { color = gl_FragCoord.xxxx * cos(angle * LEVEL) + gain; }"),
        target = ["vulkan1.1", "wgsl"],
        axes = { LEVEL = [2.0, 3.0] },
        precompute = true,
    }
    mod offset {
        fragment = source("#version 450
            layout(push_constant) uniform Push { layout(offset = 16) vec4 a; vec4 b; vec4 c; float d, e; } push;
            layout(location = 0) out vec4 color;
            void main() {
                color = gl_FragCoord.x * sqrt(push.b * push.c);
                if (push.e != 0.0) color += sin(gl_FragCoord.xxzw * push.e);
            }"),
        target = "wgsl",
        precompute_blocks = true,
        bindings = { Globals = 0 },
        usually = { "Push.e" = 0.0 },
    }
    mod specialized_length {
        fragment = source("#version 450
            layout(constant_id = 0) const int N = 2;
            layout(binding = 3) uniform Lights { float gain; vec4 colors[N]; } lights;
            layout(location = 0) out vec4 color;
            void main() { color = gl_FragCoord.x * sqrt(lights.gain) + lights.colors[1]; }"),
        target = ["wgsl", "vulkan1.1"],
        precompute_blocks = true,
    }
}

#[test]
fn a_stage_is_text() {
    assert!(
        RED.contains("@fragment") && !RED.trim().contains('\n'),
        "{RED}"
    );
    assert_eq!(lit::STAGES, [(1, lit::VERTEX), (2, lit::FRAGMENT)]);
    assert!(lit::VERTEX.contains("@vertex"));
}

#[test]
fn the_pipeline_has_all_that_the_layouts_need() {
    use lit::reflection::{BindingType::*, SampleType, SamplerKind, StorageAccess, ViewDimension};
    let entry = |name| {
        let entry = lit::PIPELINE.entry(name).unwrap();
        (entry.group, entry.visibility, entry.ty)
    };
    assert_eq!(entry("Camera"), (2, 1, UniformBuffer { min_size: 64 }));
    assert_eq!(
        entry("Push"),
        (
            0,
            2,
            PushConstants {
                min_size: 32,
                offset: 16
            }
        )
    );
    assert_eq!(
        entry("shadows_sampler").2,
        Sampler {
            kind: SamplerKind::Comparison,
            texture: Some(3)
        }
    );
    assert_eq!(
        entry("shadows").2,
        Texture {
            sample_type: SampleType::Depth,
            dimension: ViewDimension::D2Array,
            multisampled: false
        }
    );
    assert_eq!(
        entry("volume").2,
        StorageTexture {
            access: StorageAccess::WriteOnly,
            format: "rgba16float",
            dimension: ViewDimension::D3
        }
    );
    assert_eq!(
        (lit::PIPELINE.group_count(), lit::PIPELINE.group(0).count()),
        (3, 4)
    );

    let inputs = lit::PIPELINE
        .vertex_inputs
        .iter()
        .map(|it| (it.location, it.format, it.active));
    assert!(inputs.eq([(0, "float32x3", true), (2, "uint32", false)]));
    assert_eq!(
        lit::Specialization::DEFAULT.overrides(),
        lit::PIPELINE.overrides
    );
    let overrides = lit::Specialization {
        taps: -5,
        fog: false,
    }
    .overrides();
    assert_eq!(
        overrides.map(|it| (it.key, it.stages, it.value)),
        [("7", 1, -5.0), ("0", 2, 0.0)]
    );
}

#[test]
fn beside_other_targets_wgsl_has_a_submodule() {
    let wgsl = everywhere::wgsl::get(everywhere::wgsl::Key {
        level: everywhere::Level::V3_0,
    });
    assert!(
        wgsl.fragment.contains("@fragment") && wgsl.fragment.contains("* 3"),
        "{}",
        wgsl.fragment
    );
    assert_eq!(wgsl.pipeline.entries[0].name, "Globals");
    assert_eq!(
        (
            everywhere::VARIANTS.len(),
            everywhere::vulkan::VARIANTS.len()
        ),
        (4, 2)
    );

    assert_eq!(
        (modern::FRAGMENT[0], modern::wgsl::STAGES[0].0),
        (0x0723_0203, 2)
    );
    let values = modern::Specialization { n: 9 };
    assert_eq!(
        (values.to_bytes(), values.overrides()[0].value),
        (9_u32.to_ne_bytes(), 9.0)
    );
}

#[test]
fn uniforms_fill_the_buffers() {
    let variant = typed::Shader::wgsl(typed::Key {
        level: typed::Level::V3_0,
    });
    let uniforms = typed::Uniforms {
        push: typed::types::Push { gain: 7.0 },
        angle: 0.5,
    };
    let floats = |name: &str| {
        let buffer = variant.buffers.iter().find(|it| it.name == name).unwrap();
        let entry = variant.pipeline.entry(name).unwrap();
        assert_eq!(
            buffer.destination,
            Destination::Descriptor {
                set: entry.group,
                binding: entry.binding,
                element: 0
            }
        );
        let mut floats = [0.0_f32; 4];
        variant.write::<typed::Shader>(buffer, &uniforms, bytemuck::cast_slice_mut(&mut floats));
        floats
    };
    assert_eq!(floats("Push"), [0.0, 0.0, 7.0, 0.0]);
    assert!((floats("Globals")[1] - 1.5_f32.cos()).abs() < 1e-6);
}

#[test]
fn push_constants_that_start_at_an_offset_feed_precompute_and_usually() {
    let (variant, mut uniforms) = (offset::Shader::wgsl(()), offset::Uniforms::default());
    (uniforms.push.a, uniforms.push.b, uniforms.push.c) = ([1.0; 4], [4.0; 4], [9.0; 4]);
    let globals = variant.buffers.iter().find(|it| it.is_globals).unwrap();
    let mut floats = [0.0_f32; 8];
    variant.write::<offset::Shader>(globals, &uniforms, bytemuck::cast_slice_mut(&mut floats));
    assert_eq!(floats[..4], [6.0; 4]);

    assert!(offset::Shader::is_usual(variant.specialized, &uniforms));
    uniforms.push.e = 1.0;
    assert!(!offset::Shader::is_usual(variant.specialized, &uniforms));
}

#[test]
fn arithmetic_on_a_block_without_a_field_stays_in_the_shader() {
    let variant = specialized_length::Shader::wgsl(());
    assert!(variant.buffers.is_empty());
    assert!(variant.stages[0].1.contains("sqrt("));
}
