//! Lists of targets. Those in one list share work, and its OpenGL targets read the source as a Vulkan
//! target in it does.

use shaderopt_core::internal::optimize_for_each;
use shaderopt_core::{Error, Options, Output, Source, Stage, optimize};
use shaderopt_tests::case::Case;
use shaderopt_tests::check_in_parallel;

/// Compiles one stage for `target`, as a member of `list`.
fn compile(stage: Stage, text: &str, target: &str, list: &[&str]) -> Result<Output, Error> {
    let mut options = Options::default();
    options.target = Some(target.to_owned());
    options.all_targets = list.iter().map(|&target| target.to_owned()).collect();
    optimize(&[Source::text(stage, "a", text)], &options)
}

#[test]
fn blocks_have_one_layout_on_all_targets() {
    let text = "#version 330
        uniform Paint { float gain; vec4 ink; };
        layout(packed) uniform Weather { vec4 mist; };
        out vec4 color;
        void main() { color = gain * ink + mist; }";
    let sizes = |target, list| {
        let blocks = compile(Stage::Fragment, text, target, list)
            .unwrap()
            .reflection
            .blocks;
        Vec::from_iter(blocks.iter().map(|block| block.size))
    };
    let list = ["330 core", "vulkan1.1"];
    assert_eq!(sizes("vulkan1.1", &list), [Some(32), Some(16)]);
    assert_eq!(sizes("330 core", &list), [Some(32), Some(16)]);
    assert_eq!(sizes("330 core", &[]), [None, None]);
}

#[test]
fn a_source_without_a_version_is_desktop_glsl_on_all_targets() {
    let text = "#ifdef GL_ES
        #define SHADE 0.25
        #else
        #define SHADE 0.75
        #endif
        void main() { gl_FragColor = vec4(SHADE); }";
    let output = |list| {
        compile(Stage::Fragment, text, "300 es", list)
            .unwrap()
            .shaders
            .remove(0)
            .text
    };
    assert!(output(&["300 es", "vulkan1.1"]).contains("0.75"));
    assert!(output(&["300 es", "330 core"]).contains("0.25"));
}

#[test]
fn targets_with_different_clip_spaces_need_the_option() {
    let text = "#version 330\nin vec4 position; void main() { gl_Position = position; }";
    let list = ["330 core", "vulkan1.1"];
    for target in list {
        let error = compile(Stage::Vertex, text, target, &list).unwrap_err();
        assert!(error.to_string().contains("`clip_space = "), "{error}");
    }
    assert!(compile(Stage::Vertex, text, "100", &["100", "330 core"]).is_ok());
    assert!(
        compile(
            Stage::Vertex,
            text,
            "vulkan1.0",
            &["vulkan1.0", "vulkan1.3"]
        )
        .is_ok()
    );
}

#[test]
fn sharing_work_changes_no_result() {
    let lists = [
        ["330 core", "300 es", "100"],
        ["vulkan1.0", "vulkan1.3", "wgsl"],
    ];
    check_in_parallel(&Case::all(), |case| {
        let list = lists[usize::from(!case.is_for_opengl())];
        let (sources, mut options) = (case.sources(), case.options.clone());
        options.all_targets = list.map(str::to_owned).into();
        let targets = list.map(|target| Some(target.to_owned()));
        let together = optimize_for_each(&sources, &options, &targets);
        for (target, together) in targets.into_iter().zip(together) {
            options.target = target;
            let alone = optimize(&sources, &options);
            if format!("{alone:?}") != format!("{together:?}") {
                return Err(format!("alone: {alone:?}\nin the list: {together:?}"));
            }
        }
        Ok(())
    });
}

#[test]
fn whatever_depends_on_the_direction_of_rows_needs_the_option() {
    let list = ["450 core", "vulkan1.1"];
    let result = |value: &str| {
        let text = format!(
            "#version 450
            #extension GL_KHR_shader_subgroup_quad : enable
            in vec2 uv; out vec4 color; void main() {{ color = vec4({value}); }}"
        );
        compile(Stage::Fragment, &text, "450 core", &list)
    };
    for value in [
        "gl_FragCoord.y",
        "gl_SamplePosition.y",
        "dFdy(uv.x)",
        "interpolateAtOffset(uv, vec2(0.25)).x",
        "subgroupQuadBroadcast(uv.x, 2)",
    ] {
        let error = result(value).unwrap_err().to_string();
        assert!(error.contains("`clip_space = "), "{value}: {error}");
    }
    // Every API counts `gl_PointCoord.y` from the top of the point.
    for value in [
        "gl_FragCoord.x",
        "fwidth(uv.x)",
        "gl_PointCoord.y",
        "subgroupQuadSwapVertical(uv.x)",
    ] {
        assert!(result(value).is_ok(), "{value}");
    }
}
