//! Generates nested open conditions, and checks that in every configuration the output computes
//! what the source does.

use shaderopt_core::testing::{Verdict, compare};
use shaderopt_core::{Define, OpenMacro, Options, Source, Stage, optimize};
use shaderopt_tests::check_all;
use shaderopt_tests::random::Random;

const VERSIONS: [&str; 3] = ["330", "420", "300 es"];
const LEVELS: [&str; 3] = ["0", "1", "-2"];
const TESTS: [&str; 9] = [
    "defined(A)",
    "!defined(B)",
    "defined(A) == defined(B)",
    "LEVEL == 1",
    "LEVEL < 1",
    "LEVEL != 0 && defined(B)",
    "defined(GL_ES)",
    "__VERSION__ > 320",
    "__VERSION__ == 330 || defined(A)",
];
const CLEAR: &str = "colors[0] = colors[1] = colors[2] = colors[3] = vec4(-1.0);";

fn statements(random: &mut Random, depth: usize) -> String {
    let mut text = String::new();
    for _ in 0..1 + random.below(3) {
        text += &if depth == 0 || random.one_in(2) {
            format!(
                "colors[{}] = vec4({}.0);\n",
                random.below(4),
                random.below(3)
            )
        } else {
            let (then, otherwise) = (statements(random, depth - 1), statements(random, depth - 1));
            format!(
                "#if {}\n{then}#else\n{otherwise}#endif\n",
                random.pick(&TESTS)
            )
        };
    }
    text
}

fn stage(text: &str) -> [Source; 1] {
    [Source::text(Stage::Fragment, "a.frag", text)]
}

fn compile(text: &str, options: &Options) -> Result<String, String> {
    let output = optimize(&stage(text), options);
    Ok(output
        .map_err(|error| format!("{error}\n{text}"))?
        .shaders
        .remove(0)
        .text)
}

/// For each configuration, the options that fix all macros to its values.
fn configurations() -> Vec<Options> {
    let mut all = Vec::new();
    for number in 0..36 {
        let mut options = Options::default();
        options.version = vec![VERSIONS[number % 3].to_owned()];
        options
            .defines
            .push(Define::new("LEVEL", LEVELS[number / 3 % 3]));
        let flags = [("A", number / 9 % 2), ("B", number / 18)].into_iter();
        options.defines.extend(
            flags
                .filter(|&(_, bit)| bit == 1)
                .map(|(name, _)| Define::new(name, "1")),
        );
        all.push(options);
    }
    all
}

#[test]
fn the_merged_text_equals_the_source_in_every_configuration() {
    let mut open = Options::default();
    open.version = VERSIONS.map(String::from).to_vec();
    open.emit_version = false;
    open.open = vec![
        OpenMacro::new("A", &[]),
        OpenMacro::new("B", &[]),
        OpenMacro::new("LEVEL", &LEVELS),
    ];
    check_all((0..8).map(|seed| (format!("seed {seed}"), seed)), |seed| {
        let body = statements(&mut Random::new(seed), 3);
        let source = format!("out highp vec4 colors[4];\nvoid main() {{\n{CLEAR}\n{body}}}\n");
        open.minify = seed % 2 == 1;
        let merged = compile(&source, &open)?;
        for pinned in configurations() {
            if compare(&stage(&source), &stage(&merged), &pinned, 0..1) != Verdict::Same {
                return Err(format!(
                    "{:?} {:?}\n{source}\n{merged}",
                    pinned.version, pinned.defines
                ));
            }
        }
        Ok(())
    });
}
