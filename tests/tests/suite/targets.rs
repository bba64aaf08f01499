//! The manual's table of features by target is true.

use std::{env, fs};

use shaderopt_core::{Duty, Options, Output, Source, Stage, optimize};

const PAGE: &str = "../docs/targets.md";
const HEADING: &str = "| Feature |";

/// A small stage for one row of the table.
struct Probe {
    feature: &'static str,
    stage: Stage,
    text: String,
    /// Text that the output contains if the target has the feature.
    mark: &'static str,
}

fn fragment(feature: &'static str, mark: &'static str, globals: &str, body: &str) -> Probe {
    let common = "#version 450\nuniform int n; uniform sampler2D s; in vec2 uv; out vec4 c;";
    Probe {
        feature,
        stage: Stage::Fragment,
        text: format!("{common} {globals} void main() {{ {body} }}"),
        mark,
    }
}

/// A fragment stage that writes the expression `x` as its colour.
fn number(feature: &'static str, mark: &'static str, globals: &str, x: &str) -> Probe {
    fragment(feature, mark, globals, &format!("c = vec4({x});"))
}

fn whole(feature: &'static str, mark: &'static str, stage: Stage, text: &str) -> Probe {
    Probe {
        feature,
        stage,
        text: format!("#version {text}"),
        mark,
    }
}

#[rustfmt::skip]
fn probes() -> Vec<Probe> {
    use Stage::{Fragment, Vertex};
    vec![
        number("`in` and `out`", "in vec2 uv", "", "uv.x"),
        whole("`gl_FragColor`", "gl_FragColor", Fragment, "110\nvoid main() { gl_FragColor = vec4(1.0); }"),
        whole("`gl_TexCoord`, `gl_FrontColor`", "gl_TexCoord", Vertex,
            "110\nattribute vec4 p; void main() { gl_Position = gl_TexCoord[0] = gl_FrontColor = p; }"),
        number("Interface blocks", "Data {", "in Data { float x; } data;", "data.x"),
        number("Struct varyings", "struct", "struct S { float x; }; in S data;", "data.x"),
        number("Locations of varyings", "location = 3", "layout(location = 3) in float x;", "x"),
        whole("Locations of attributes", "location", Vertex, "330\nlayout(location = 1) in vec4 p; void main() { gl_Position = p; }"),
        whole("Integer attributes", "ivec4 p", Vertex, "330\nin ivec4 p; void main() { gl_Position = vec4(p); }"),
        number("Uniform blocks", "Paint {", "layout(std140) uniform Paint { float x; };", "x"),
        number("Bindings", "binding", "layout(binding = 1) uniform sampler2D t;", "texture(t, uv)"),
        number("Uniform initializers", "2.5", "uniform float x = 2.5;", "x"),
        whole("Multiple render targets", "main", Fragment, "330\nout vec4 c[2]; void main() { c[0] = vec4(0.0); c[1] = vec4(1.0); }"),
        fragment("`gl_FragDepth`", "gl_FragDepth", "", "c = vec4(1.0); gl_FragDepth = uv.x;"),
        number("Derivatives", "fwidth", "", "fwidth(uv.x)"),
        number("`textureLod` in a fragment stage", "Lod", "", "textureLod(s, uv, 1.0)"),
        fragment("`switch`", "switch", "", "c = vec4(0.5); switch (n) { case 1: c.x = uv.x; case 2: c *= uv.y; break; case 3: discard; }"),
        number("`%`", "%", "", "n % 3"),
        number("Arrays as values", "a == b", "uniform float a[2], b[2];", "a == b"),
        number("Run-time indices", "a[n]", "uniform float a[3];", "a[n]"),
        fragment("`while` with a bound", "while", "",
            "c = uv.xyxy;\n#pragma shaderopt max_iterations(64)\nwhile (c.x < 9.0) c *= c.y;"),
        fragment("`while` without a bound", "while", "", "c = uv.xyxy; while (c.x < 9.0) c *= c.y;"),
        number("`round`, `trunc`, `tanh`", "tanh", "", "round(uv.x), trunc(uv.x), tanh(uv)"),
        number("`inverse`", "inverse", "uniform mat2 m;", "inverse(m)"),
        number("`fma`", "fma", "", "fma(uv.x, uv.y, uv.x)"),
        number("`bitCount`, `findMSB`", "findMSB", "", "bitCount(n) + findMSB(n)"),
        number("`packHalf2x16`", "packHalf2x16", "", "packHalf2x16(uv)"),
        number("`uint`, bit operations", "^", "uniform uint u;", "u ^ 5u"),
        number("`flat`", "flat", "flat in float x;", "x"),
        number("`noperspective`", "noperspective", "noperspective in float x;", "x"),
        number("`texelFetch`, `textureSize`", "texelFetch", "", "texelFetch(s, textureSize(s, 0) / 2, 0)"),
        number("Shadow samplers", "Shadow", "uniform sampler2DShadow t;", "texture(t, uv.xyx)"),
        whole("`gl_VertexID`", "gl_VertexID", Vertex, "330\nvoid main() { gl_Position = vec4(gl_VertexID); }"),
        number("`textureGather`", "textureGather", "", "textureGather(s, uv)"),
        number("Storage buffers", "buffer", "layout(std430, binding = 0) readonly buffer B { float x; };", "x"),
        number("`double`", "double", "uniform double x;", "x"),
        whole("Fixed-function uniforms", "gl_ModelViewMatrix", Vertex,
            "110\nattribute vec4 p; void main() { gl_Position = gl_ModelViewMatrix * p; }"),
    ]
}

fn compile(probe: &Probe, target: &str) -> Result<Output, String> {
    let mut options = Options::default();
    options.target = Some(target.to_owned());
    let sources = [Source::text(probe.stage, "probe", &probe.text)];
    optimize(&sources, &options).map_err(|error| error.to_string())
}

fn refusal(error: &str) -> &'static str {
    assert!(error.contains("cannot be translated"), "{error}");
    "No"
}

fn fate(probe: &Probe, target: &str) -> &'static str {
    let output = match compile(probe, target) {
        Ok(output) => output,
        Err(error) => return refusal(&error),
    };
    let mut duties = output.reflection.duties.iter();
    // Several probes write `gl_FragColor` only to have an output.
    match duties.find(|&duty| *duty != Duty::BroadcastColor) {
        Some(Duty::EnableExtension { .. }) => "Extension",
        Some(Duty::BindOutput { .. }) | None if output.shaders[0].text.contains(probe.mark) => {
            "Yes"
        }
        Some(Duty::BindOutput { .. }) | None => "Rewritten",
        Some(_) => "Host",
    }
}

/// The cell of a column of the table, which now holds `stated`. A mark in GLSL says nothing about SPIR-V
/// or WGSL, so their columns are checked only for what is refused.
fn cell<'a>(probe: &Probe, column: &str, stated: &'a str) -> &'a str {
    let target = match column {
        "Vulkan" => "vulkan1.0",
        "WGSL" => "wgsl",
        version => return fate(probe, version),
    };
    // A stage that is given alone needs locations for its varyings, whatever their features.
    let error = compile(probe, target)
        .err()
        .filter(|error| !error.contains("needs a `location`"));
    match error {
        Some(error) => refusal(&error),
        None if stated == "No" => "Yes",
        None => stated,
    }
}

#[test]
fn the_manual_says_what_becomes_of_each_feature() {
    let page = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let table = page.split("\n\n").find(|part| part.starts_with(HEADING));
    let table = table.expect("the page has the table");
    let mut rows: Vec<String> = table.lines().take(2).map(str::to_owned).collect();
    let targets = table.lines().next().unwrap()[HEADING.len()..].split_terminator('|');
    let targets: Vec<&str> = targets.map(str::trim).collect();
    let mut lines = table.lines().skip(2);
    for probe in probes() {
        let mut stated = lines.next().unwrap_or("").split('|').skip(2).map(str::trim);
        let next = |column: &&str| cell(&probe, column, stated.next().unwrap_or(""));
        let fates: Vec<&str> = targets.iter().map(next).collect();
        rows.push(format!("| {} | {} |", probe.feature, fates.join(" | ")));
    }
    if env::var_os("BLESS").is_some() {
        return fs::write(PAGE, page.replace(table, &rows.join("\n"))).unwrap();
    }
    assert_eq!(table.lines().collect::<Vec<_>>(), rows, "try BLESS=1");
}
