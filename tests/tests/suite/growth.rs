//! Work and output grow in proportion to the input, whichever construct is repeated in it.

use std::env;

use shaderopt_core::testing::instructions_made;
use shaderopt_core::{Options, Source, Stage, optimize};
use shaderopt_tests::check_in_parallel;
use shaderopt_tests::random::Random;

const FEW: usize = 40;
const MANY: usize = 400;
/// The largest allowed ratio between the instructions for [`MANY`] repeats and those for [`FEW`].
/// Quadratic growth would give 100.
const MOST_GROWTH: usize = 20;
/// The largest allowed ratio between the size of a minified output and that of its source.
const MOST_BYTES: usize = 2;
/// WebGL counts two levels for a block and one for a bracket, and refuses 256.
const MOST_LEVELS: usize = 230;

/// `#` stands for the number of the repeat, and `@` for a jump out of the enclosing construct.
const STATEMENTS: &[&str] = &[
    "x = sin(x) + k.x;",
    "x = cos(x);",
    "y += x * k.y;",
    "y = y.yzwx * x + #.5;",
    "x = x > #.0 ? y.x : x;",
    "flag = x > #.5;",
    "flag = flag && y.y < #.0;",
    "table[n] = x;",
    "x += table[1];",
    "x = helper(x, #.0);",
    "twice(y.x);",
    "pair.a = pair.b + x; pair.b = y.z;",
    "x += weigh(pair);",
    "if (x > #.25) @",
    "if (fancy) { y += texture(image, y.xy); }",
    "if (x < k.z) { flag = true; } else { x += texture(image, y.zw).x; flag = false; }",
];

/// `$` stands for another snippet.
const CONSTRUCTS: &[&str] = &[
    "if (fancy) { $ }",
    "if (fancy) { $ } else { $ }",
    "if (flag) { $ }",
    "if (!flag) { $ }",
    "if (x > #.0) { $ }",
    "for (int i = 0; i < 3; i++) { x += table[i]; $ }",
    "for (int i = 0; i < n; i++) { $ }",
    "switch (n) { case 0: $ break; case 1: $ default: $ }",
    "$ $",
    "$ $ $",
];

const GLOBALS: &str = "
uniform vec4 k; uniform bool fancy; uniform int n; uniform sampler2D image;
struct Pair { float a, b; };
float x; vec4 y; bool flag; float table[4]; Pair pair;
float helper(float a, float b) { if (a > b) return b; if (a < -b) return a * b; return sin(a); }
void twice(inout float a) { a += a; }
float weigh(Pair p) { return p.a * k.x + p.b; }";

const VARYINGS: &str = "flat @ vec4 q; @ vec2 a; @ vec2 b; @ float c; @ vec3 d;";
const ASSIGN: &str = "q = k + x; a = y.xy; b = y.zw; c = x; d = k.xyz; gl_Position = y;";
const READ: &str = "out vec4 color; void main() {
    color = sin(cos(q * 3.0 + q.yzwx) * exp(q) + q.wzyx) + sin(vec4(a * 2.0 + b, c, d.x + d.y * d.z));
}";

fn snippet(random: &mut Random, depth: u32) -> String {
    if depth == 0 || random.one_in(4) {
        return random.pick(STATEMENTS).to_owned();
    }
    let mut pieces = random.pick(CONSTRUCTS).split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        text + &snippet(random, depth - 1) + piece
    })
}

/// The stages of a program that repeats the snippet of `seed` this many times.
fn program(seed: u64, repeats: usize) -> Vec<(Stage, String)> {
    let snippet = snippet(&mut Random::new(seed), 2);
    let repeated = |text: &str, leave: &str| -> String {
        let repeat = |n: usize| text.replace('@', leave).replace('#', &n.to_string());
        (0..repeats).map(repeat).collect()
    };
    let main = |globals: &str, body: &str| {
        format!("{GLOBALS} {globals} void main() {{ x = k.w; y = k; pair = Pair(x, x); {body} }}")
    };
    let fragment = |globals: &str, body: &str| {
        let globals = format!("out vec4 color; {globals}");
        vec![(
            Stage::Fragment,
            main(&globals, &format!("{body} color = y + x;")),
        )]
    };
    let outputs = VARYINGS.replace('@', "out");
    let reader = (Stage::Fragment, VARYINGS.replace('@', "in") + READ);
    match seed % 7 {
        0 => fragment("", &repeated(&snippet, "discard;")),
        1 => fragment(
            "",
            &format!("do {{ {} }} while (false);", repeated(&snippet, "break;")),
        ),
        2 => fragment(
            "",
            &format!(
                "for (int j = 0; j < 2; j++) {{ {} }}",
                repeated(&snippet, "continue;")
            ),
        ),
        3 => fragment(
            &format!("void f() {{ {} }}", repeated(&snippet, "return;")),
            "f();",
        ),
        4 => {
            let body = snippet.replace('@', "return;").replace('#', "1");
            let link = |n| format!("void f{}() {{ {body} f{n}(); }}", n + 1);
            let chain: String = (0..repeats).map(link).collect();
            fragment(
                &format!("void f0() {{}} {chain}"),
                &format!("f{repeats}();"),
            )
        }
        5 => {
            let body = format!("{ASSIGN} {} {ASSIGN}", repeated(&snippet, "return;"));
            vec![(Stage::Vertex, main(&outputs, &body)), reader]
        }
        _ => {
            let layout = "layout(points) in; layout(points, max_vertices = 8) out;";
            let emits = repeated(&format!("{snippet} q = y; EmitVertex();"), "return;");
            let geometry = main(&format!("{layout} {outputs}"), &format!("{ASSIGN} {emits}"));
            let vertex = (Stage::Vertex, "void main() {}".to_owned());
            vec![vertex, (Stage::Geometry, geometry), reader]
        }
    }
}

fn levels(text: &str) -> usize {
    let mut open = 0;
    let mut deepest = 0;
    for character in text.chars() {
        match character {
            '{' => open += 2,
            '}' => open -= 2,
            '(' => open += 1,
            ')' => open -= 1,
            _ => {}
        }
        deepest = deepest.max(open);
    }
    deepest
}

/// How many instructions the passes created for a program. It is an error if the output is too
/// large or too deeply nested.
fn measure(seed: u64, repeats: usize) -> Result<usize, String> {
    let stages = program(seed, repeats);
    let source = |(stage, text): &(Stage, String)| {
        Source::text(*stage, "repeated", format!("#version 330\n{text}"))
    };
    let sources: Vec<Source> = stages.iter().map(source).collect();
    let mut options = Options::default();
    options.minify = true;
    let (output, instructions) =
        instructions_made(&sources, &options).map_err(|e| e.to_string())?;
    let written: usize = stages.iter().map(|(_, text)| text.len()).sum();
    let printed: usize = output.shaders.iter().map(|shader| shader.text.len()).sum();
    if printed > MOST_BYTES * written {
        return Err(format!(
            "{repeats} repeats: {written} bytes became {printed}"
        ));
    }
    match output
        .shaders
        .iter()
        .map(|shader| levels(&shader.text))
        .max()
    {
        Some(deepest) if deepest > MOST_LEVELS => {
            Err(format!("{repeats} repeats nest {deepest} deep"))
        }
        _ => Ok(instructions),
    }
}

#[test]
fn repeating_a_snippet_costs_in_proportion() {
    let count = env::var("SEEDS").map_or(28, |count| count.parse().expect("a number"));
    let name = |seed| format!("{seed}: {}", snippet(&mut Random::new(seed), 2));
    let seeds: Vec<(String, u64)> = (0..count).map(|seed| (name(seed), seed)).collect();
    check_in_parallel(&seeds, |&seed| {
        let (few, many) = (measure(seed, FEW)?, measure(seed, MANY)?);
        if many > MOST_GROWTH * few {
            return Err(format!("{few} instructions became {many}"));
        }
        Ok(())
    });
}

/// WebGL 1 has no `switch` and few loops, so translation must remove these jumps however many
/// there are.
#[test]
fn early_exits_stay_shallow_in_a_translation() {
    let exits = |jump: &str| format!("if (x > 1.9) {jump}; x = sin(x) + table[n];").repeat(MANY);
    let bodies = [
        format!(
            "for (int i = 0; i < min(n, 20); i++) {{ {} }}",
            exits("continue")
        ),
        format!(
            "switch (n) {{ case 1: {} default: x = -x; }}",
            exits("break")
        ),
    ];
    for body in bodies {
        let main = format!("void main() {{ x = table[1] = k.x; {body} color = vec4(x); }}");
        let text = format!("#version 330\n{GLOBALS} out vec4 color; {main}");
        let source = [Source::text(Stage::Fragment, "exits", text)];
        let mut options = Options::default();
        options.target = Some("100".into());
        let output = optimize(&source, &options).unwrap();
        let text = &output.shaders[0].text;
        assert!(levels(text) <= MOST_LEVELS, "{} levels", levels(text));
    }
}
