//! What each version accepts and refuses, tested with one short shader at a time.

use shaderopt_core::Stage::{Compute, Fragment, Geometry, TessControl, Vertex};
use shaderopt_core::{Mode, Options, Source, Stage};

/// The messages for a stage that has these declarations and this body of `main`.
pub fn errors(stage: Stage, version: &str, globals: &str, body: &str) -> Vec<String> {
    let text = format!("#version {version}\n{globals}\nvoid main() {{ {body} }}\n");
    let mut options = Options::default();
    options.mode = Mode::Check;
    match shaderopt_core::optimize(&[Source::text(stage, "a", text)], &options) {
        Ok(_) => Vec::new(),
        Err(error) => error.diagnostics.into_iter().map(|d| d.message).collect(),
    }
}

#[track_caller]
pub fn takes(stage: Stage, version: &str, globals: &str, body: &str) {
    assert_eq!(errors(stage, version, globals, body), [""; 0]);
}

/// Checks that there is exactly one error, and that it contains `part`.
#[track_caller]
pub fn refuses(stage: Stage, version: &str, globals: &str, body: &str, part: &str) {
    let errors = errors(stage, version, globals, body);
    assert!(
        matches!(&errors[..], [only] if only.contains(part)),
        "{errors:?}"
    );
}

#[test]
fn words_are_reserved_by_version() {
    takes(Vertex, "330", "float sample, buffer, precise;", "");
    takes(Vertex, "110", "int uint, flat, layout;", "");
    refuses(Vertex, "400", "float sample;", "", "found the keyword");
    refuses(Vertex, "120", "", "switch (1) {}", "reserved word");
    refuses(Vertex, "120", "uint a;", "", "needs GLSL 1.30");
    refuses(Fragment, "450", "", "demote;", "needs `#extension");
    refuses(Vertex, "300 es", "varying float a;", "", "reserved word");
    refuses(Vertex, "330", "float gl_a;", "", "are reserved");
}

#[test]
fn the_corners_of_the_grammar_are_taken() {
    takes(Vertex, "420", "out invariant float a;", "");
    takes(Vertex, "110", "; float, a; void f(void) {};", "f(void);");
    takes(
        Vertex,
        "420",
        "",
        "int a[] = { 1, }; while (bool b = a[0] > 1);",
    );
    takes(
        Vertex,
        "400",
        "out float a, b; invariant a, b; precise a;",
        "",
    );
    takes(
        Vertex,
        "330",
        "struct S { int a; }; void f(S, in S[2]);",
        "S S = S[](S(1))[0];",
    );
    takes(
        Vertex,
        "420",
        "layout(shared, row_major) uniform B { mat2 m; };",
        "",
    );
    let attributes = "#extension GL_EXT_control_flow_attributes : require";
    takes(Vertex, "330", attributes, "[[unroll]] for (;;) break;");
    let int64 = "#extension GL_ARB_gpu_shader_int64 : require";
    takes(Vertex, "400", int64, "uint64_t a = 0x1ffffffffUL;");
    let subroutines = "subroutine void F(); subroutine(F) void f() {} subroutine uniform F u[2];";
    takes(Vertex, "400", subroutines, "u[1]();");
}

#[test]
fn what_the_grammar_lacks_is_refused() {
    refuses(Vertex, "420", "", "vec2(,1);", "expected an expression");
    refuses(
        Vertex,
        "420",
        "struct S { float; };",
        "",
        "name of a member",
    );
    refuses(Vertex, "420", "struct S { int a = 1; };", "", "initializer");
    refuses(Vertex, "420", "struct S {};", "", "at least one member");
    refuses(Vertex, "420", "layout() in vec4 a;", "", "expected a name");
    refuses(Vertex, "420", "int a[] = {};", "", "cannot be empty");
    refuses(Vertex, "420", "", "(sin)(1.0);", "can be called");
}

#[test]
fn conversions_follow_the_version() {
    refuses(Vertex, "110", "", "float a = 1;", "expected `float`");
    refuses(Vertex, "300 es", "", "2 * 1.0;", "cannot be applied");
    takes(Vertex, "120", "", "vec2 a = ivec2(1) * 2.0;");
    refuses(Vertex, "330", "", "uint a = 1;", "expected `uint`");
    takes(Vertex, "400", "", "uint a = 1; double b = a;");
    let overloads = "void f(float a, int b) {} void f(float a, float b) {}";
    refuses(Vertex, "330", overloads, "f(1, 1);", "ambiguous");
    takes(Vertex, "400", overloads, "f(1, 1);");
}

#[test]
fn scopes_follow_the_version() {
    takes(Vertex, "110", "float f; void f() {}", "f();");
    refuses(
        Vertex,
        "120",
        "",
        "float sin = 1.0; sin(sin);",
        "not a function",
    );
    refuses(
        Vertex,
        "330",
        "",
        "for (int i;;) { int i; }",
        "declared twice",
    );
    refuses(Vertex, "330", "", "for (;; i++) { int i; }", "cannot find");
    refuses(
        Vertex,
        "300 es",
        "int sin(int a) { return a; }",
        "",
        "built-in",
    );
    takes(
        Vertex,
        "100",
        "int sin(int a) { return a; }",
        "sin(1); sin(1.0);",
    );
}

#[test]
fn constant_expressions_are_those_of_the_language() {
    takes(
        Vertex,
        "330",
        "const int N = int(length(vec2(3, 4))); int a[N];",
        "a[4];",
    );
    refuses(
        Vertex,
        "330",
        "const int N = 5; int a[N];",
        "a[N];",
        "out of range",
    );
    refuses(
        Vertex,
        "330",
        "int n; int a[true ? 1 : n];",
        "",
        "constant expression",
    );
    refuses(
        Vertex,
        "330",
        "int n;",
        "const int a = n;",
        "needs GLSL 4.20",
    );
    takes(
        Vertex,
        "120",
        "uniform vec4 a[gl_MaxLights * 2];",
        "int b[a.length()];",
    );
    let squares: String = (0..20)
        .map(|n| format!("const float c{} = c{n} * c{n};", n + 1))
        .collect();
    takes(
        Vertex,
        "330",
        &format!("const float c0 = 1.0 / 0.0; {squares}"),
        "",
    );
}

#[test]
fn arrays_without_a_size_get_one() {
    takes(
        Vertex,
        "120",
        "",
        "float a[]; a[1] = 1.0; float a[] = float[](0, 1);",
    );
    refuses(
        Vertex,
        "120",
        "",
        "float a[]; a[2]; float a[2];",
        "too small",
    );
    refuses(
        Vertex,
        "120",
        "float a[]; int i;",
        "a[i];",
        "only by a constant",
    );
    refuses(Vertex, "300 es", "float a[];", "", "not available");
    refuses(
        Geometry,
        "150",
        "in float a[2]; layout(triangles) in;",
        "",
        "layout has 3",
    );
    takes(
        Geometry,
        "150",
        "layout(lines) in; in float a[];",
        "float b[2] = a;",
    );
    refuses(
        Compute,
        "430",
        "buffer B { int a[]; int b; };",
        "",
        "last member",
    );
}

#[test]
fn interfaces_are_checked() {
    refuses(Fragment, "330", "in int a;", "", "cannot be interpolated");
    refuses(Fragment, "330", "out mat2 a;", "", "fragment output");
    refuses(
        Fragment,
        "100",
        "varying vec2 a, b;",
        "",
        "needs a precision",
    );
    refuses(
        Fragment,
        "120",
        "",
        "gl_FragColor = gl_FragData[0] = vec4(1);",
        "both",
    );
    refuses(
        Vertex,
        "330",
        "layout(location = 0) out vec4 a;",
        "",
        "needs GLSL 4.10",
    );
    refuses(Vertex, "330", "sampler2D a;", "", "must be a `uniform`");
    refuses(
        Vertex,
        "150",
        "out gl_PerVertex { vec4 gl_Position; };",
        "gl_PointSize;",
        "left out",
    );
    refuses(
        TessControl,
        "400",
        "out float a[];",
        "a[0] = 1.0;",
        "gl_InvocationID",
    );
    refuses(
        TessControl,
        "400",
        "",
        "if (true) barrier();",
        "control flow",
    );
}

#[test]
fn explicit_layouts_must_be_possible() {
    let block = |members| format!("layout(std140) uniform B {{ {members} }};");
    takes(
        Vertex,
        "440",
        &block("vec3 a; layout(offset = 12) float b;"),
        "",
    );
    refuses(
        Vertex,
        "440",
        &block("mat2 a; layout(offset = 16) float b;"),
        "",
        "offset 32",
    );
    refuses(
        Vertex,
        "440",
        &block("layout(offset = 4) vec2 a;"),
        "",
        "multiple of 8",
    );
    let located = "layout(location = 1) out B { vec4 a; layout(location = 0) mat2 b; };";
    refuses(Vertex, "440", located, "", "another one has");
    refuses(
        Vertex,
        "440",
        "layout(location = 0, component = 2) in vec3 a;",
        "",
        "component 2",
    );
}

#[test]
fn memory_qualifiers_are_kept_to() {
    let image = "layout(r32i) readonly uniform iimage1D i; void f(iimage1D p) {}";
    refuses(
        Compute,
        "430",
        image,
        "imageStore(i, 0, ivec4(0));",
        "`readonly`",
    );
    refuses(Compute, "430", image, "f(i);", "the parameter is not");
    refuses(
        Compute,
        "430",
        "writeonly buffer B { int a; };",
        "int b = a;",
        "`writeonly`",
    );
    refuses(
        Compute,
        "430",
        "int a;",
        "atomicAdd(a, 1);",
        "buffer or shared",
    );
}

#[test]
fn statements_stand_where_they_may() {
    refuses(Vertex, "330", "", "break;", "must stand in");
    refuses(Vertex, "330", "", "discard;", "only a fragment");
    refuses(
        Vertex,
        "330",
        "",
        "switch (1) { case 1: case 1: break; }",
        "twice",
    );
    refuses(
        Vertex,
        "330",
        "",
        "switch (1) { case 1: { case 2: ; } }",
        "directly",
    );
    refuses(Vertex, "330", "int f() {}", "", "no `return`");
}

#[test]
fn webgl_lets_a_global_start_from_uniforms_and_other_globals() {
    let known = "uniform float u; attribute float a; uniform sampler2D s; float f() { return u; }";
    let without_version = |value: &str| {
        let text = format!("{known} highp float g = 1.0, h = {value}; void main() {{}}");
        shaderopt_core::optimize(&[Source::text(Vertex, "a", text)], &Options::default())
    };
    without_version("u > g ? sin(u) : g").unwrap();
    for value in ["a", "f()", "g++", "texture2D(s, vec2(u)).x"] {
        let error = without_version(value).unwrap_err().to_string();
        assert!(error.contains("not constant"), "{error}");
    }
    for version in ["100", "300 es"] {
        refuses(
            Vertex,
            version,
            "uniform float u; float g = u;",
            "",
            "not constant",
        );
    }
}

#[test]
fn only_a_guarded_extension_may_follow_code_in_es_3() {
    let line = "#extension GL_EXT_clip_cull_distance : enable";
    takes(
        Vertex,
        "300 es",
        &format!("int a;\n#if 1\n{line}\n#endif"),
        "",
    );
    refuses(
        Vertex,
        "300 es",
        &format!("int a;\n{line}"),
        "",
        "before all code",
    );
}

fn enabled(extension: &str, globals: &str) -> String {
    format!("#extension GL_{extension} : require\n{globals}")
}

#[test]
fn extensions_that_glslang_does_not_list_have_their_names() {
    let base = enabled("ANGLE_base_vertex_base_instance_shader_builtin", "");
    takes(Vertex, "300 es", &base, "gl_BaseVertex + gl_BaseInstance;");
    let lod = enabled("EXT_texture_query_lod", "uniform sampler2D s;");
    takes(Fragment, "300 es", &lod, "textureQueryLOD(s, vec2(0)).y;");
    let rotate = enabled("KHR_shader_subgroup_rotate", "");
    let rotations = "subgroupClusteredRotate(subgroupRotate(1.0, gl_SubgroupSize), 1u, 4u);";
    takes(Vertex, "450", &rotate, rotations);
    let lock = enabled(
        "NV_fragment_shader_interlock",
        "layout(pixel_interlock_ordered) in;",
    );
    let section = "beginInvocationInterlockNV(); endInvocationInterlockNV();";
    takes(Fragment, "310 es", &lock, section);
    let in_branch = "if (true) beginInvocationInterlockNV();";
    refuses(Fragment, "450", &lock, in_branch, "outside control flow");
}

#[test]
fn an_extension_turns_on_those_that_it_implies() {
    let pack = enabled("ANDROID_extension_pack_es31a", "");
    takes(
        Fragment,
        "310 es",
        &pack,
        "fma(1.0, 1.0, float(gl_SampleID + gl_Layer));",
    );
    takes(
        TessControl,
        "310 es",
        &pack,
        "gl_BoundingBoxEXT[0] = vec4(0);",
    );
    let vote = enabled("KHR_shader_subgroup_vote", "");
    takes(Vertex, "450", &vote, "subgroupAll(subgroupElect());");
    refuses(
        Vertex,
        "450",
        &vote,
        "subgroupAdd(1);",
        "subgroup_arithmetic",
    );
}

#[test]
fn viewport_masks_stand_wherever_a_position_does() {
    let with = |globals| enabled("NV_viewport_array2", globals);
    let relative = with("layout(viewport_relative) out highp int gl_Layer;");
    takes(
        Geometry,
        "450",
        &relative,
        "gl_ViewportMask[0] = gl_Layer = 1;",
    );
    let block = with("out gl_PerVertex { vec4 gl_Position; int gl_ViewportMask[]; };");
    takes(Vertex, "450", &block, "gl_ViewportMask[0] = 1;");
    takes(
        TessControl,
        "450",
        &with(""),
        "gl_out[gl_InvocationID].gl_ViewportMask[0] = 1;",
    );
}

#[test]
fn pixel_local_storage_keeps_to_its_rules() {
    let input = "__pixel_local_inEXT I { highp uint i; };";
    let output = "layout(rg16f) __pixel_local_outEXT; __pixel_local_outEXT O { highp vec2 o; };";
    let with = |globals: &str| enabled("EXT_shader_pixel_local_storage", globals);
    let both = with(&format!("{input} {output} out highp vec4 color;"));
    takes(
        Fragment,
        "300 es",
        &both,
        "o = vec2(i, gl_MaxShaderPixelLocalStorageSizeEXT);",
    );
    refuses(Fragment, "300 es", &both, "i = 1u;", "cannot be changed");
    refuses(Fragment, "300 es", &both, "o.x += 1.0;", "cannot be read");
    refuses(
        Fragment,
        "300 es",
        &both,
        "o.x = color.x = 1.0;",
        "cannot write both",
    );
    for (globals, part) in [
        ("__pixel_localEXT highp uint a;", "must be a block"),
        ("__pixel_localEXT B { highp float a; };", "does not suit"),
        ("layout(rgba32f) __pixel_localEXT;", "not a format"),
        (
            &format!("{input} __pixel_localEXT B {{ highp uint a; }};"),
            "one block",
        ),
    ] {
        refuses(Fragment, "300 es", &with(globals), "", part);
    }
    refuses(Vertex, "300 es", &with(input), "", "this storage");
}
