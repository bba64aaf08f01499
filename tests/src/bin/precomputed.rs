//! Compiles the Rust that `precompute` or `usually` generates for many programs, binds their uniforms through
//! it, and compares the pictures with the originals'. The crate for that goes to
//! `target/precomputed`.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use shaderopt_core::internal::{Kind, Scalar, Shape};
use shaderopt_core::{Options, Stage, UsualUniform};
use shaderopt_embed::bindings::{Bindings, Leaf};
use shaderopt_embed::{Embedding, Flavor, Recipe, stages};
use shaderopt_tests::case::sources;
use shaderopt_tests::driver::bound::literal;
use shaderopt_tests::generate::Subject;
use shaderopt_tests::program::{Program, programs_in};
use shaderopt_tests::random::Random;

const USAGE: &str = "usage: precomputed (FOLDER | FIRST COUNT) [--blocks] [--usually]";

fn main() -> ExitCode {
    let mut arguments: Vec<String> = env::args().skip(1).collect();
    let specializes = arguments.pop_if(|last| last == "--usually").is_some();
    let with_blocks = arguments.pop_if(|last| last == "--blocks").is_some();
    let entry = |named| Entry::new(named, with_blocks, specializes);
    let numbers: Vec<u64> = arguments.iter().flat_map(|text| text.parse()).collect();
    let entries: Vec<Entry> = match (arguments.as_slice(), numbers.as_slice()) {
        (_, &[first, count]) => {
            let subject = if with_blocks {
                Subject::precomputed_blocks
            } else {
                Subject::new
            };
            let named = |seed| (format!("seed {seed}"), subject(seed, true).program);
            let entries = (first..).map(named).filter_map(entry);
            entries.take(count as usize).collect()
        }
        ([folder], _) => {
            let programs = programs_in(Path::new(folder)).into_iter();
            programs.filter_map(entry).collect()
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    ExitCode::from(u8::from(!run(&entries).expect("the crate can be written")))
}

/// A program that has at least one precomputed uniform. With `--blocks`, that must read a block. With
/// `--usually`, it has a second program instead, and precomputes only with `--blocks`.
struct Entry {
    name: String,
    program: Program,
    options: Options,
    /// The statements that fill its `Uniforms`.
    fills: String,
}

impl Entry {
    fn new(
        (name, program): (String, Program),
        with_blocks: bool,
        specializes: bool,
    ) -> Option<Entry> {
        let recipe = Recipe {
            sources: sources(&program),
            ..Recipe::default()
        };
        let compile = |options: &Options| {
            let output = shaderopt_core::optimize(&recipe.sources, options);
            output
                .inspect_err(|error| eprintln!("{name}: {error}"))
                .ok()
        };
        let mut options = Options::default();
        (options.precompute, options.precompute_blocks) = (!specializes, with_blocks);
        let output = compile(&options)?;
        let mut uniforms = output.reflection.precomputed.iter();
        if !specializes {
            uniforms.find(|uniform| !with_blocks || !uniform.members.is_empty())?;
        }
        let combinations = recipe.combinations(&options).expect("one variant");
        let root = Path::new(".");
        let embedding = Embedding::new(&recipe, &combinations, &[&output], root, Flavor::Runtime);
        let bindings = Bindings::new(&embedding).expect("one variant agrees with itself");
        let fills = bindings.leaves.iter().filter_map(fill).collect();
        if specializes {
            options.usually = usual_uniforms(&name, &bindings.leaves);
            let output = compile(&options)?;
            // Too small a saving is expected, but any other reason may be a fault.
            let refusal = output.report.usually?.refusal.unwrap_or_default();
            if refusal.contains("compile") || refusal.contains("bindings") {
                eprintln!("{name}: {refusal}");
            }
            output.specialized?;
        }
        Some(Entry {
            name,
            program,
            options,
            fills,
        })
    }

    fn module(&self, number: usize) -> String {
        let argument = |(stage, text): &(Stage, String)| {
            format!("{} = source({text:?}), ", stages::names(*stage).keyword)
        };
        let arguments: String = self.program.stages.iter().map(argument).collect();
        let Options {
            precompute,
            precompute_blocks,
            usually,
            ..
        } = &self.options;
        let entry = |it: &UsualUniform| format!("{:?} = {:?}, ", it.name, it.value);
        let usually: String = usually.iter().map(entry).collect();
        let options = format!(
            "precompute = {precompute}, precompute_blocks = {precompute_blocks}, usually = {{ {usually} }}"
        );
        format!("shaderopt::shader! {{ mod p{number} {{ {arguments} {options} }} }}\n")
    }

    fn call(&self, number: usize) -> String {
        let pair = |(stage, text): &(Stage, String)| format!("(Stage::{stage:?}, {text:?}), ");
        let pairs: String = self.program.stages.iter().map(pair).collect();
        let (name, fills) = (&self.name, &self.fills);
        let precomputes = (self.options.precompute, self.options.precompute_blocks);
        format!(
            "checker.check::<p{number}::Shader>({name:?}, &[{pairs}], {precomputes:?}, |seed| {{
                let mut uniforms = p{number}::Uniforms::default();
                {fills} uniforms
            }});\n"
        )
    }
}

/// The type of a leaf, or of its elements, if we make up values for it.
fn shape(leaf: &Leaf) -> Option<Shape> {
    use Scalar::{Bool, Float, Int, Uint};
    let Kind::Numbers(shape) = leaf.variable.kind else {
        return None;
    };
    matches!(shape.scalar, Bool | Float | Int | Uint).then_some(shape)
}

fn fill(leaf: &Leaf) -> Option<String> {
    let function = leaf.variable.array_size.map_or("fill", |_| "fill_each");
    let (path, name) = (&leaf.path, &leaf.variable.name);
    shape(leaf).map(|_| format!("{function}(&mut uniforms.{path}, {name:?}, seed);\n"))
}

/// Three quarters of the uniforms, with the values that they have in one of the draws. An array is
/// represented by one element.
fn usual_uniforms(program: &str, leaves: &[Leaf]) -> Vec<UsualUniform> {
    let mut random = Random::named(0, program);
    let seed = random.below(1 << 16) as u64;
    let usual = |leaf: &Leaf| {
        let shape = shape(leaf).filter(|_| !random.one_in(4))?;
        let mut name = leaf.variable.name.clone();
        if let Some(length) = leaf.variable.array_size {
            name += &format!("[{}]", random.below(length as usize));
        }
        let value = literal(&name, shape, seed);
        Some(UsualUniform::new(name, value))
    };
    leaves.iter().filter_map(usual).collect()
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
    let programs = format!("{modules} fn check_all(checker: &mut Checker) {{ {calls} }}");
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
