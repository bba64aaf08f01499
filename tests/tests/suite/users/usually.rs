//! The option `usually` for hosts other than glow, without a driver.

use shaderopt::Shader;
use shaderopt::vulkan::VulkanShader;
use shaderopt_build::{Build, Program, Stage};
use shaderopt_core::{Mode, Options, Output, Source, UsualUniform, optimize};
use shaderopt_tests::spirv::disassemble;

shaderopt::shader! {
    mod pushed {
        fragment = source("#version 450
            layout(push_constant) uniform Push { layout(offset = 8) float gains[2]; int mode; uint mask; } push;
            layout(set = 1, binding = 3) uniform Post { vec2 shift; } post;
            layout(location = 0) out vec4 color;
            void main() {
                color = gl_FragCoord.xxzw * push.gains[1] + push.gains[0] + post.shift.xyxy;
            #ifdef MODES
                if (push.mode > 0 && push.mask > 0u) color = sqrt(color);
            #endif
            }"),
        target = ["330 core", "vulkan1.1"],
        allow = ["lost_in_translation"],
        axes = { MODES },
        usually = { "Push.gains[1]" = 1, "Push.mode" = -1, "Push.mask" = 3000000000u, "Post.shift" = "vec2(0)" },
    }
    mod joined {
        vertex = source("#version 450
            layout(binding = 0) uniform Near { float scale; } near;
            void main() { gl_Position = vec4(near.scale); }"),
        fragment = source("#version 450
            layout(binding = 0) uniform Far { float scale; float haze; } far;
            layout(location = 0) out vec4 color;
            void main() { color = far.haze == 0.0 ? vec4(1) : sin(gl_FragCoord.xxzw); }"),
        target = ["330 core", "vulkan1.1"],
        clip_space = "vulkan",
        variants = { as_written { usually = { "Far.haze" = 0 } }, as_joined { usually = { "Near.haze" = 0 } } },
    }
}

#[test]
fn either_name_of_a_joined_block_serves_every_api() {
    for variant in [joined::Variant::AsWritten, joined::Variant::AsJoined] {
        let key = joined::Key { variant };
        let opengl = joined::Shader::variants(key)[0].specialized;
        let vulkan = joined::Shader::vulkan_variants(key)[0].specialized;
        for (haze, is_usual) in [(0.0, true), (1.0, false)] {
            let mut uniforms = joined::Uniforms::default();
            (uniforms.near.scale, uniforms.near.haze) = (5.0, haze);
            assert_eq!(joined::Shader::is_usual(opengl, &uniforms), is_usual);
            assert_eq!(joined::Shader::is_usual(vulkan, &uniforms), is_usual);
        }
    }
}

#[test]
fn every_api_compares_the_same_fields_bit_for_bit() {
    for modes in [false, true] {
        let key = pushed::Key { modes };
        let (opengl, vulkan) = (
            pushed::Shader::variants(key)[0],
            pushed::Shader::vulkan_variants(key)[0],
        );
        assert_ne!(opengl.specialized.unwrap().digest, opengl.digest);
        assert!(vulkan.specialized.unwrap().stages[0].1.len() < vulkan.stages[0].1.len());
        let expect = |change: fn(&mut pushed::Uniforms), is_usual: bool| {
            let mut uniforms = pushed::Uniforms::default();
            (uniforms.push.gains, uniforms.push.mode) = ([5.0, 1.0], -1);
            uniforms.push.mask = 3_000_000_000;
            change(&mut uniforms);
            assert_eq!(
                pushed::Shader::is_usual(opengl.specialized, &uniforms),
                is_usual
            );
            assert_eq!(
                pushed::Shader::is_usual(vulkan.specialized, &uniforms),
                is_usual
            );
        };
        expect(|_| {}, true);
        expect(|uniforms| uniforms.push.gains[0] = 1.0, true);
        expect(|uniforms| uniforms.push.gains[1] = 5.0, false);
        expect(|uniforms| uniforms.post.shift[1] = -0.0, false);
        expect(|uniforms| uniforms.push.mode = 1, !modes);
    }
}

const GRADE: &str = "#version 330
    uniform float gamma = 1.0, bloom = 0.0;
    uniform vec2 size;
    uniform sampler2D glow, frame;
    out vec4 color;
    void main() {
        color = pow(texture(frame, gl_FragCoord.xy), vec4(1.0 / gamma));
        if (bloom > 0.0) color += texture(glow, gl_FragCoord.yx * sqrt(size));
        color.xy += size * size.x;
    }";

fn compile(adjust: impl FnOnce(&mut Options)) -> Output {
    let mut options = Options::default();
    (options.usually_defaults, options.precompute) = (true, true);
    adjust(&mut options);
    optimize(
        &[Source::text(Stage::Fragment, "grade.frag", GRADE)],
        &options,
    )
    .unwrap()
}

/// Two of the three precomputed uniforms are dead in the second program, and so is the first sampler.
#[test]
fn the_second_program_has_the_same_globals_and_bindings() {
    let output = compile(|options| options.target = Some("vulkan1.1".into()));
    assert_eq!(output.reflection.precomputed.len(), 3);
    let lines = |words: &[u32], word: &str| -> Vec<String> {
        let text = disassemble(words).unwrap();
        let found = text.lines().filter(|line| line.contains(word));
        found
            .map(|line| line.rsplit(' ').next().unwrap().to_owned())
            .collect()
    };
    let (general, second) = (
        &output.shaders[0].words,
        &output.specialized.unwrap().shaders[0].words,
    );
    assert_eq!(lines(general, "Offset").len(), 6);
    for word in ["Offset", "MemberName"] {
        assert_eq!(lines(second, word), lines(general, word));
    }
    let mut bindings = lines(second, "Binding");
    bindings.sort();
    assert_eq!(bindings, ["0", "2"]);

    let output = compile(|options| options.target = Some("wgsl".into()));
    let (general, second) = (
        &output.shaders[0].text,
        &output.specialized.unwrap().shaders[0].text,
    );
    let structure = &general[general.find("struct Globals").unwrap()..];
    assert!(
        second.contains(&structure[..=structure.find('}').unwrap()]),
        "{second}"
    );
    for line in second.lines().filter(|line| line.contains("@binding")) {
        assert!(general.contains(line), "{line}");
    }
    assert!(!second.contains("pow("), "{second}");
}

#[test]
fn there_is_no_second_program_while_the_optimizer_is_off() {
    let output = compile(|options| {
        options.mode = Mode::Check;
        options.usually.push(UsualUniform::new("size", "vec2(1)"));
    });
    assert_eq!(output.specialized, None);
    assert!(output.report.to_string().contains("the optimizer is off"));
}

#[test]
fn the_helper_takes_a_name_that_any_program_declares() {
    let generate = |name: &str| {
        let plain = "void main() { gl_FragColor = vec4(1); }";
        let grade = Program::new("grade").source(Stage::Fragment, GRADE);
        let mut build = Build::new();
        build.runtime(true).usually(name, "vec2(0)");
        build.program(grade.usually_defaults());
        build.program(Program::new("plain").source(Stage::Fragment, plain));
        let folder = tempfile::tempdir().unwrap();
        let result = build.out_dir(folder.path()).try_compile("all");
        result.map(|_| std::fs::read_to_string(folder.path().join("all.rs")).unwrap())
    };
    let code = generate("size").unwrap();
    for line in ["size: a constant", "gamma: a constant", "UsualScalar"] {
        assert!(code.contains(line), "{code}");
    }
    let error = generate("sizes").unwrap_err().to_string();
    assert!(error.contains("did you mean `size`?"), "{error}");
}
