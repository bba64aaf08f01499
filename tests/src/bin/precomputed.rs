//! Compiles the Rust that `precompute` generates for many programs, binds their uniforms through
//! it, and compares the pictures with the originals'. The crate for that goes to
//! `target/precomputed`.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use shaderopt_core::internal::{Kind, Scalar};
use shaderopt_core::{Options, Stage};
use shaderopt_embed::bindings::{Bindings, Leaf};
use shaderopt_embed::{Embedding, Flavor, Recipe, stages};
use shaderopt_tests::case::sources;
use shaderopt_tests::generate::Subject;
use shaderopt_tests::program::{Program, programs_in};

const USAGE: &str = "usage: precomputed FOLDER | precomputed FIRST COUNT";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let numbers: Vec<u64> = arguments.iter().flat_map(|text| text.parse()).collect();
    let entries: Vec<Entry> = match (arguments.as_slice(), numbers.as_slice()) {
        (_, &[first, count]) => {
            let named = |seed| (format!("seed {seed}"), Subject::new(seed, true).program);
            let entries = (first..).map(named).filter_map(Entry::new);
            entries.take(count as usize).collect()
        }
        ([folder], _) => {
            let programs = programs_in(Path::new(folder)).into_iter();
            programs.filter_map(Entry::new).collect()
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    ExitCode::from(u8::from(!run(&entries).expect("the crate can be written")))
}

/// A program that has at least one precomputed uniform.
struct Entry {
    name: String,
    program: Program,
    /// The statements that fill its `Uniforms`.
    fills: String,
}

impl Entry {
    fn new((name, program): (String, Program)) -> Option<Entry> {
        let recipe = Recipe {
            sources: sources(&program),
            ..Recipe::default()
        };
        let mut options = Options::default();
        options.precompute = true;
        let output = shaderopt_core::optimize(&recipe.sources, &options);
        let output = output
            .inspect_err(|error| eprintln!("{name}: {error}"))
            .ok()?;
        output.reflection.precomputed.first()?;
        let combinations = recipe.combinations(&options).expect("one variant");
        let root = Path::new(".");
        let embedding = Embedding::new(&recipe, &combinations, &[&output], root, Flavor::Runtime);
        let bindings = Bindings::new(&embedding).expect("one variant agrees with itself");
        let fills = bindings.leaves.iter().filter_map(fill).collect();
        Some(Entry {
            name,
            program,
            fills,
        })
    }

    fn module(&self, number: usize) -> String {
        let argument = |(stage, text): &(Stage, String)| {
            format!("{} = source({text:?}), ", stages::names(*stage).keyword)
        };
        let arguments: String = self.program.stages.iter().map(argument).collect();
        format!("shaderopt::shader! {{ mod p{number} {{ {arguments} precompute = true }} }}\n")
    }

    fn call(&self, number: usize) -> String {
        let pair = |(stage, text): &(Stage, String)| format!("(Stage::{stage:?}, {text:?}), ");
        let pairs: String = self.program.stages.iter().map(pair).collect();
        let (name, fills) = (&self.name, &self.fills);
        format!(
            "tally.check::<p{number}::Shader>({name:?}, &[{pairs}], |seed| {{
                let mut uniforms = p{number}::Uniforms::default();
                {fills} uniforms
            }});\n"
        )
    }
}

fn fill(leaf: &Leaf) -> Option<String> {
    use Scalar::{Bool, Float, Int, Uint};
    let function = leaf.variable.array_size.map_or("fill", |_| "fill_each");
    let statement = format!(
        "{function}(&mut uniforms.{}, {:?}, seed);\n",
        leaf.path, leaf.variable.name
    );
    let Kind::Numbers(shape) = leaf.variable.kind else {
        return None;
    };
    matches!(shape.scalar, Bool | Float | Int | Uint).then_some(statement)
}

fn run(entries: &[Entry]) -> std::io::Result<bool> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = root.join("target/precomputed");
    fs::create_dir_all(&folder)?;
    let all = |part: fn(&Entry, usize) -> String| -> String {
        let parts = entries.iter().enumerate();
        parts.map(|(number, entry)| part(entry, number)).collect()
    };
    let (modules, calls) = (all(Entry::module), all(Entry::call));
    let programs = format!("{modules} fn check_all(tally: &mut Tally) {{ {calls} }}");
    fs::write(folder.join("programs.rs"), programs)?;
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    for file in ["main.rs", "Cargo.toml"] {
        fs::copy(root.join("tests/precomputed").join(file), folder.join(file))?;
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.env("CARGO_TARGET_DIR", root.join("target"));
    Ok(cargo
        .args(["run", "--quiet"])
        .current_dir(folder)
        .status()?
        .success())
}
