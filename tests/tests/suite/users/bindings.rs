//! The modules of `shaderopt::shader!`, without a driver.

use shaderopt::{Numbers, Scalar, Shader, Type, Unit};
use shaderopt_build::{Build, Program, Stage};

use super::{cargo, edit, new_crate, workspace};

shaderopt::shader! {
    #[cfg(not(test))]
    mod absent {
        fragment = source("#version 330\nstruct Light { vec3 color; }; uniform Light a; void main() {}"),
    }
    mod lit {
        fragment = source("#version 430
            struct Light { vec3 color; };
            layout(std140) uniform Camera { mat3 basis; Light sun; } camera;
            layout(std430) buffer Counts { uint counts[]; };
            layout(binding = 4) uniform sampler2D maps[2];
            layout(binding = 1, r32f) uniform image2D bound;
            layout(binding = 0) uniform atomic_uint hits;
            uniform Light lights[2] = Light[](Light(vec3(1, 2, 3)), Light(vec3(-4)));
            uniform int grid[2][3];
            void main() {}"),
    }
    mod sky {
        vertex = source("#version 330
            struct Light { vec3 color; };
            layout(std140) uniform Camera { mat3 basis; Light sun; };
            in ivec2 cell;
            void main() { gl_Position = vec4(basis * sun.color, cell.x); }"),
        target = ["100", "330 core", "150"],
        axes = { FOG },
    }
    mod other {
        vertex = source("#version 330
            struct Light { vec4 color; };
            layout(std140) uniform Camera { mat3 basis; Light sun; };
            in ivec2 cell;
            void main() {}"),
    }
    mod awkward {
        vertex = source("#version 330
            struct Vertex { float self; float Self; };
            struct Option { Vertex Default; };
            uniform Uniforms { Option loop; };
            uniform float type, uScale, u_scale, uniforms, visit;
            uniform vec4 many[4096];
            in float fn, bytes, offset;
            void main() {}"),
        axes = { SHADER = [1, 2], LAYOUT = [1], OPTION = [1] },
    }
    mod short { fragment = source("#version 330\nlayout(std140) uniform U { vec4 tint; }; void main() {}") }
    mod also_short { vertex = source("#version 330\nlayout(std140) uniform U { vec4 tint; }; void main() {}") }
    mod fixed {
        fragment = source("#version 330
            uniform float gain = 2.0, level = 3.0;
            uniform int mode;
            uniform vec4 tint;
            out vec4 color;
            void main() { color = tint * gain * level * mode; }"),
        uniforms = { gain = 0.5 },
        axes = { mode = [1, 2] },
        variants = { free, fixed { uniforms = { level = 1.0 } } },
    }
    mod sets {
        fragment = source("#version 450
            layout(set = 1, binding = 3) uniform sampler2D albedo;
            layout(set = 2, binding = 3) uniform sampler2D light;
            layout(binding = 4) uniform Paint { vec4 paint; };
            void main() {}"),
        target = "330 core",
    }
    mod bare { fragment = source("#version 330\nvoid main() {}") }
}

#[test]
fn a_walk_gives_each_name_with_its_value() {
    let mut uniforms = lit::Uniforms::default();
    uniforms.grid[1] = [7, 8, 9];
    uniforms.camera.basis[2][0] = 5.0;
    let mut walked = Vec::new();
    lit::Shader::walk(&lit::Shader::VARIANTS[0], &uniforms, |uniform, value| {
        walked.push((uniform.name, uniform.ty, format!("{value:?}")));
    });
    let (vec3, int) = (Type::Vector(Scalar::Float, 3), Type::Scalar(Scalar::Int));
    let basis = Numbers::Float(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    let expected = [
        ("Camera.basis", Type::Matrix(Scalar::Float, 3, 3), basis),
        ("Camera.sun.color", vec3, Numbers::Float(&[0.0; 3])),
        ("maps", Type::Sampler, Numbers::Unit(&[Unit(4), Unit(5)])),
        ("lights[0].color", vec3, Numbers::Float(&[1.0, 2.0, 3.0])),
        ("lights[1].color", vec3, Numbers::Float(&[-4.0; 3])),
        ("grid[0]", int, Numbers::Int(&[0; 3])),
        ("grid[1]", int, Numbers::Int(&[7, 8, 9])),
    ];
    assert_eq!(
        walked,
        expected.map(|(name, ty, value)| (name, ty, format!("{value:?}")))
    );
}

#[test]
fn equal_structs_are_one_type() {
    use std::any::TypeId;
    let camera: sky::types::Camera = lit::Uniforms::default().camera;
    let _: lit::types::Light = camera.sun;
    let _: sky::blocks::Camera = lit::blocks::Camera::ZERO;
    assert_ne!(
        TypeId::of::<other::types::Camera>(),
        TypeId::of::<sky::types::Camera>()
    );
    assert_ne!(
        TypeId::of::<other::blocks::Camera>(),
        TypeId::of::<sky::blocks::Camera>()
    );
}

#[test]
fn a_shared_block_may_have_the_name_of_its_constant() {
    let shared: short::blocks::U = also_short::blocks::U { tint: [1.0; 4] };
    assert_eq!(
        Some(shared.to_bytes().len() as u32),
        also_short::blocks::U.size
    );
}

#[test]
fn a_uniform_that_every_variant_makes_constant_has_no_field() {
    let fixed::Uniforms { level, tint } = fixed::Uniforms::default();
    assert_eq!((level, tint), (3.0, [0.0; 4]));
}

#[test]
fn reflection_has_the_set_and_binding_of_a_vulkan_source() {
    let (light, paint) = (sets::uniforms::LIGHT, sets::blocks::PAINT);
    assert_eq!((light.set, light.source_binding), (Some(2), Some(3)));
    assert_eq!(light.binding, Some(1));
    assert_eq!((paint.set, paint.source_binding), (Some(0), Some(4)));
    assert_eq!(lit::uniforms::MAPS.set, None);
}

#[test]
fn one_helper_serves_every_program() {
    fn names<S: Shader>() -> Vec<&'static str> {
        let variables = S::ATTRIBUTES
            .iter()
            .chain(S::UNIFORMS)
            .map(|variable| variable.name);
        variables
            .chain(S::BLOCKS.iter().map(|block| block.name))
            .collect()
    }
    assert_eq!(names::<sky::Shader>(), ["cell", "Camera"]);
    assert_eq!(names::<bare::Shader>(), [""; 0]);
    assert_eq!(bare::Vertex {}.to_bytes(), [0; 0]);
}

#[test]
fn a_context_gets_the_best_target_for_its_key() {
    for (version, expected) in [
        ("4.60 NVIDIA", Some("FOG, target 330 core")),
        ("1.50", Some("FOG, target 150")),
        ("1.20", None),
        ("WebGL GLSL ES 3.00", Some("FOG, target 100")),
        ("OpenGL ES GLSL ES 1.0.16", Some("FOG, target 100")),
        ("", None),
    ] {
        let variant = sky::Shader::for_context(sky::Key { fog: true }, version);
        assert_eq!(variant.map(|variant| variant.name), expected, "{version}");
    }
}

#[test]
fn integers_are_narrow_only_for_es_2() {
    assert_eq!(sky::Vertex { cell: [1, 2] }.to_bytes().len(), 4);
    assert_eq!(other::Vertex { cell: [1, 2] }.to_bytes().len(), 8);
}

#[test]
fn any_name_gives_a_field() {
    let mut uniforms = awkward::Uniforms {
        type_: 1.0,
        uScale: 2.0,
        u_scale: 3.0,
        uniforms: 4.0,
        visit: 5.0,
        many: [[0.0; 4]; 4096],
        Uniforms: Default::default(),
    };
    uniforms.Uniforms.loop_.default.self_ = 6.0;
    let mut firsts = Vec::new();
    let key = awkward::Key {
        shader: awkward::Shader_::V2,
        layout: awkward::Layout_::V1,
        option: awkward::Option_::V1,
    };
    awkward::Shader::walk(&awkward::Shader::variants(key)[0], &uniforms, |_, value| {
        if let Numbers::Float([first, ..]) = value {
            firsts.push(*first);
        }
    });
    assert_eq!(firsts, [6.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 0.0]);
}

/// Generates the Rust for a vertex stage, in variants with and without the macro `A`. Returns the
/// code or the error.
fn generated(declarations: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("#version 430\n{declarations}\nvoid main() {{}}");
    let program = Program::new("a").source(Stage::Vertex, text).toggle("A");
    let mut build = Build::new();
    build.runtime(true).out_dir(folder.path()).program(program);
    match build.try_compile("shaders") {
        Ok(()) => std::fs::read_to_string(folder.path().join("shaders.rs")).unwrap(),
        Err(error) => error.to_string(),
    }
}

fn either(with: &str, without: &str) -> String {
    generated(&format!("#ifdef A\n{with}\n#else\n{without}\n#endif"))
}

#[test]
fn what_no_struct_can_hold_is_one_error() {
    for (error, expected) in [
        (
            either("uniform vec4 tint;", "uniform vec3 tint;"),
            "`tint` is `vec3` in the variant `!A`, and `vec4` in `A`",
        ),
        (
            either("uniform B { int n[2]; };", "uniform B { int n; };"),
            "`B.n` is `int` in the variant `!A`, and `int[2]` in `A`",
        ),
        (
            either("uniform B { int n; } b;", "uniform B { int n; };"),
            "`B` is a block without an instance name in the variant `!A`",
        ),
        (
            either("in vec4 p;", "in ivec4 p;"),
            "`Vertex` has one field",
        ),
        (
            generated("uniform mat4 all[100000];"),
            "`all` makes `Uniforms` too large",
        ),
        (
            generated("struct S { int n; }; uniform S all[1000][1000];"),
            "`all` makes `Uniforms` too large",
        ),
    ] {
        assert_eq!(error.matches("error: ").count(), 1, "{error}");
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn there_is_no_default_where_variants_disagree() {
    let has_default = |rust: String| rust.contains("Default for Uniforms");
    assert!(has_default(either("uniform int n = 2;", "")));
    assert!(!has_default(either("uniform int n = 2;", "uniform int n;")));
    assert!(!has_default(either(
        "uniform int n = 2;",
        "uniform int n = 3;"
    )));
}

#[test]
fn precompute_without_its_feature_is_one_error() {
    let folder = new_crate("no-feature", "manual");
    let runtime = workspace().join("runtime");
    let dependency = format!("[dependencies]\nshaderopt = {{ path = {runtime:?} }}");
    edit(&folder.join("Cargo.toml"), "[dependencies]", &dependency);
    let shader =
        "uniform mat4 a, b; void main() { gl_FragColor = a * b * gl_FragCoord * sin(a[0].x); }";
    let module = format!("pub mod a {{ fragment = source({shader:?}), precompute = true }}");
    std::fs::create_dir(folder.join("src")).unwrap();
    let library = format!(
        "shaderopt::shader! {{ {module} }} pub fn f() -> a::Uniforms {{ Default::default() }}"
    );
    std::fs::write(folder.join("src/lib.rs"), library).unwrap();
    let output = cargo(&folder).arg("check").output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains("needs the feature `precompute`"), "{error}");
    assert!(error.contains("due to 1 previous error"), "{error}");
}
