//! Tests the sources that no OpenGL driver could draw as they are: Vulkan's dialect, `clip_space`
//! and fixed uniforms. Each must draw the same as its *twin*, an equivalent program in plain GLSL.

use shaderopt_core::{Mode, Options, Reflection, Stage, optimize};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::driver::{Evidence, compare_runs};
use shaderopt_tests::flags;
use shaderopt_tests::program::Program;

const TARGETS: [&str; 4] = ["450 core", "330 core", "300 es", "100"];

const PLAIN_VERTEX: &str =
    "layout(location = 0) in vec4 position; layout(location = 0) out vec2 uv;
    void main() { uv = position.xy * 0.5 + 0.5; gl_Position = position; }";
const COLOR: &str = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;";

fn program(vertex: &str, fragment: &str) -> Program {
    Program::new([
        (Stage::Vertex, format!("#version 450\n{vertex}")),
        (
            Stage::Fragment,
            format!("#version 450\n{COLOR}\n{fragment}"),
        ),
    ])
}

fn draws_as(twin: &Program, source: &Program, options: &Options) -> Reflection {
    let output = optimize(&sources(source), options).unwrap();
    let after = texts(&output);
    let evidence = compare_runs(twin, &after, &[]);
    assert_eq!(evidence, Ok(Evidence::Drawn), "{after}");
    output.reflection
}

/// Returns the reflection, which is the same for every target.
fn translates_as(twin: &Program, source: &Program, flags: &str, targets: &[&str]) -> Reflection {
    let mut options = flags::parse(flags);
    let mut reflection = Reflection::default();
    for (target, mode) in targets
        .iter()
        .zip([Mode::Optimize, Mode::Check].iter().cycle())
    {
        options.target = Some((*target).to_owned());
        options.mode = *mode;
        reflection = draws_as(twin, source, &options);
    }
    reflection
}

fn units(reflection: &Reflection) -> Vec<(&str, Option<u32>)> {
    let uniforms = reflection.uniforms.iter();
    uniforms
        .map(|item| (item.name.as_str(), item.binding))
        .collect()
}

#[test]
fn textures_and_states_pair_up_through_functions() {
    let source = "layout(set = 0, binding = 0) uniform texture2D albedo;
        layout(set = 0, binding = 1) uniform texture2D layers[2];
        layout(set = 1, binding = 0) uniform texture2D idle;
        layout(set = 1, binding = 1) uniform sampler linear;
        layout(set = 1, binding = 2) uniform sampler modes[2];
        vec4 tap(texture2D t, float k, sampler s) { return texture(sampler2D(t, s), uv * k); }
        vec4 blur(texture2D t) { return tap(t, 1.0, linear) + tap(t, 0.5, linear); }
        vec4 base(sampler s[2]) { return tap(albedo, 0.25, s[1]); }
        void main() { color = blur(albedo) * blur(layers[1]) - base(modes); }";
    let twin = "uniform sampler2D albedo_linear, albedo_modes_1, layers[2];
        vec4 blur(sampler2D t) { return texture(t, uv) + texture(t, uv * 0.5); }
        void main() {
            color = blur(albedo_linear) * blur(layers[1]) - texture(albedo_modes_1, uv * 0.25);
        }";
    let [twin, source] = [twin, source].map(|fragment| program(PLAIN_VERTEX, fragment));
    let reflection = translates_as(&twin, &source, "", &TARGETS);
    let expected = [
        ("albedo_linear", 0),
        ("albedo_modes_1", 1),
        ("layers", 2),
        ("idle", 4),
    ];
    assert_eq!(
        units(&reflection),
        expected.map(|(name, unit)| (name, Some(unit)))
    );
}

#[test]
fn blocks_and_push_constants_keep_their_values() {
    let main = "layout(location = 0) in vec4 position; layout(location = 0) out vec2 uv;
        void main() {
            uv = position.xy * zoom + float(VERTEX + INSTANCE);
            gl_Position = position + draw.offset * 0.01;
        }";
    let fragment = "void main() { color = uv.xyxy * draw.tint + weights[1] + glow; }";
    let source = program(
        &format!(
            "#define VERTEX gl_VertexIndex\n#define INSTANCE gl_InstanceIndex
            layout(set = 0, binding = 0) uniform Camera {{ vec2 zoom; }};
            layout(push_constant, std430) uniform Draw {{ vec4 offset; }} draw; {main}"
        ),
        &format!(
            "layout(set = 1, binding = 0) uniform Paint {{ float weights[2]; vec4 glow; }};
            layout(push_constant) uniform Draw {{ layout(offset = 16) vec4 tint; }} draw; {fragment}"
        ),
    );
    let pushed = "struct Pushed { vec4 offset, tint; }; uniform Pushed Draw;\n#define draw Draw\n";
    let twin = program(
        &format!(
            "#define VERTEX gl_VertexID\n#define INSTANCE gl_InstanceID
            layout(std140) uniform Camera {{ vec2 zoom; }}; {pushed}{main}"
        ),
        &format!(
            "layout(std140) uniform Paint {{ float weights[2]; vec4 glow; }}; {pushed}{fragment}"
        ),
    );
    let reflection = translates_as(&twin, &source, "", &TARGETS[..3]);
    assert_eq!(
        units(&reflection),
        [("Draw.offset", None), ("Draw.tint", None)]
    );
    let blocks: Vec<_> = reflection
        .blocks
        .iter()
        .map(|item| (item.binding, item.size))
        .collect();
    assert_eq!(blocks, [(Some(0), Some(16)), (Some(1), Some(48))]);
}

#[test]
fn specialization_constants_take_their_defaults_or_given_values() {
    let main = "uniform vec4 taps[TAPS];
        void main() { color = uv.xyxy; for (int i = 0; i < TAPS; i++) color += taps[i] * GAIN; }";
    let source = "layout(constant_id = 0) const int TAPS = 1;
        layout(constant_id = 1) const float GAIN = 0.5;";
    let twin = "const int TAPS = 3; const float GAIN = 0.5;";
    let [twin, source] = [twin, source].map(|head| program(PLAIN_VERTEX, &format!("{head}{main}")));
    translates_as(&twin, &source, "--uniform TAPS=3", &TARGETS);
}

#[test]
fn clip_space_is_corrected_on_every_way_out() {
    let vertex = |correction: &str| {
        let text = format!(
            "layout(location = 0) in vec4 position; layout(location = 0) out vec2 uv;
            void place() {{
                gl_Position = vec4(position.xy * vec2(1.0, 0.75) + 0.25, position.x, 1.5);
                uv = gl_Position.yz;
            }}
            void main() {{
                place();
                if (position.x < 0.0) {{ {correction} return; }}
                gl_Position.x *= 0.5; {correction}
            }}"
        );
        program(&text, "void main() { color = vec4(uv, gl_FragCoord.zx); }")
    };
    let flip = "gl_Position.y *= -1.0;";
    let depth = "gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;";
    for (flags, correction) in [
        ("--clip-space y_down", flip),
        ("--clip-space depth_zero_to_one", depth),
        (
            "--clip-space y_down,depth_zero_to_one",
            &format!("{flip}{depth}"),
        ),
    ] {
        translates_as(&vertex(correction), &vertex(""), flags, &TARGETS);
    }
}

#[test]
fn clip_space_is_corrected_in_the_last_stage_alone() {
    let with_geometry = |correction: &str| {
        let mut program = program(PLAIN_VERTEX, "void main() { color = uv.xyxy; }");
        let text = format!(
            "#version 450
            layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
            layout(location = 0) in vec2 uvs[]; layout(location = 0) out vec2 uv;
            out gl_PerVertex {{ vec4 gl_Position; }};
            void main() {{
                for (int i = 0; i < 3; i++) {{
                    uv = uvs[i]; gl_Position = gl_in[i].gl_Position + vec4(0, 0.5, 0, 0);
                    {correction} EmitVertex();
                }}
            }}"
        );
        program.stages.insert(1, (Stage::Geometry, text));
        program
    };
    let twin = with_geometry("gl_Position.y *= -1.0;");
    translates_as(
        &twin,
        &with_geometry(""),
        "--clip-space y_down",
        &TARGETS[..2],
    );
}

#[test]
fn a_fixed_uniform_has_its_value_with_the_optimizer_on_or_off() {
    let main = "uniform vec4 free;
        void main() { color = mode == 2 && lit ? uv.xyxy * tint + free : sin(uv.yxyx); }";
    let source = "uniform int mode; uniform bool lit; uniform vec4 tint = vec4(9.0);";
    let twin = "const int mode = 2; const bool lit = true; const vec4 tint = vec4(1, 0.5, 2, 1);";
    let [twin, source] = [twin, source].map(|head| program(PLAIN_VERTEX, &format!("{head}{main}")));
    let given =
        "--uniform mode=1\n--uniform mode=2\n--uniform lit\n--uniform tint=vec4(1, 0.5, 2, 1)";
    for mode in ["", "SHADEROPT=off"] {
        let reflection = draws_as(&twin, &source, &flags::parse(&format!("{given}\n{mode}")));
        let active: Vec<bool> = reflection.uniforms.iter().map(|item| item.active).collect();
        assert_eq!(active, [false, false, false, true]);
    }
}
