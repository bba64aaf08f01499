//! A compiled program with its variants, ready to be written in any language.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hasher;
use std::path::Path;

use shaderopt_core::internal::{Version, beyond, union};
use shaderopt_core::{Output, Reflection, Stage};
use siphasher::sip128::{Hasher128, SipHasher13};

use crate::duties::{self, Task};
use crate::names::{Case, Scope, identifier};
use crate::{Combination, Interface, Recipe, stages, targets};

/// All that is generated for one program.
#[derive(Debug)]
pub struct Embedding<'a> {
    /// What the user wrote.
    pub recipe: &'a Recipe,
    /// The crate's folder.
    pub root: &'a Path,
    /// Whose types its Rust uses.
    pub flavor: Flavor,
    /// The files that were read, relative to the crate where they lie in it.
    pub files: Vec<String>,
    /// Each distinct GLSL text, once.
    pub texts: Vec<&'a str>,
    /// The parts of a variant's key. None if the program has no variants.
    pub dimensions: Vec<Dimension>,
    /// The targets, if there are several. They are the last of `dimensions`.
    pub targets: Vec<Version>,
    /// Whether any variant has a target, and so all have a list of duties.
    pub is_translated: bool,
    /// Every variant, or the one compilation of a program without any.
    pub variants: Vec<Compiled<'a>>,
    /// What the variants declare, less any layout or value on which they disagree.
    pub interface: Interface,
}

/// Whose types generated Rust uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Flavor {
    /// Each module has its own, and needs no other crate.
    #[default]
    SelfContained,
    /// Those of the crate `shaderopt`.
    Runtime,
}

/// The named variants, one axis, or the targets.
#[derive(Debug)]
pub struct Dimension {
    /// Which of these it is.
    pub kind: DimensionKind,
    /// The field of the key.
    pub field: String,
    /// The name of its enum.
    pub type_name: String,
    /// The enum's variants, each with the text that it stands for. None for a `bool`.
    pub values: Vec<(String, String)>,
}

/// What a [`Dimension`] chooses.
#[derive(Debug, PartialEq, Eq)]
pub enum DimensionKind {
    /// The named variant.
    Variant,
    /// The value of this macro.
    Axis(String),
    /// The target.
    Target,
}

impl Dimension {
    /// How many values it has.
    pub fn choices(&self) -> usize {
        match self.values.len() {
            0 => 2,
            count => count,
        }
    }
}

/// One compiled variant.
#[derive(Debug)]
pub struct Compiled<'a> {
    /// The choices that it was compiled with.
    pub combination: &'a Combination,
    /// The name of its module.
    pub module: String,
    /// Its stages, each with a position in [`Embedding::texts`].
    pub shaders: Vec<(Stage, usize)>,
    /// A hash of its stages.
    pub digest: String,
    /// What the host must do on its target.
    pub duties: Vec<Task<'a>>,
    /// What the compiler gave.
    pub output: &'a Output,
    /// The layouts and values that [`Embedding::interface`] leaves out.
    pub interface: Interface,
}

impl Compiled<'_> {
    /// What it is translated to.
    pub fn target(&self) -> Option<Version> {
        Version::parse(self.combination.options.target.as_ref()?).ok()
    }
}

impl<'a> Embedding<'a> {
    /// Takes each combination of `recipe` with its output. `root` is the crate's folder.
    pub fn new(
        recipe: &'a Recipe,
        combinations: &'a [Combination],
        outputs: &[&'a Output],
        root: &'a Path,
        flavor: Flavor,
    ) -> Self {
        let reflections: Vec<&Reflection> = outputs.iter().map(|o| &o.reflection).collect();
        let shared = union(&[reflections]);
        let mut texts = Texts::default();
        let mut modules = Scope::default();
        let mut variants = Vec::new();
        for (combination, &output) in combinations.iter().zip(outputs) {
            let label = spell_out(&combination.name());
            let shaders = output.shaders.iter();
            variants.push(Compiled {
                combination,
                module: modules.add(identifier(&label, Case::Snake)),
                shaders: shaders.map(|s| (s.stage, texts.add(&s.text))).collect(),
                digest: digest_of_stages(output),
                duties: duties::of(&output.reflection),
                output,
                interface: Interface::new(beyond(&output.reflection, &shared)),
            });
        }
        let files = outputs.iter().flat_map(|output| &output.files);
        let files: BTreeSet<String> = files.map(|file| portable(file, root)).collect();
        let targets = targets::of(recipe).unwrap_or_default();
        let is_translated = combinations.iter().any(|one| one.options.target.is_some());
        Embedding {
            recipe,
            root,
            flavor,
            files: files.into_iter().collect(),
            texts: texts.list,
            dimensions: dimensions(recipe, &targets, is_translated, flavor),
            targets,
            is_translated,
            variants,
            interface: Interface::new(shared),
        }
    }

    /// Whether any variant has the option `precompute`.
    pub fn precomputes(&self) -> bool {
        let mut variants = self.variants.iter();
        variants.any(|variant| variant.combination.options.precompute)
    }
}

#[derive(Default)]
struct Texts<'a> {
    list: Vec<&'a str>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Texts<'a> {
    fn add(&mut self, text: &'a str) -> usize {
        *self.positions.entry(text).or_insert_with(|| {
            self.list.push(text);
            self.list.len() - 1
        })
    }
}

fn dimensions(
    recipe: &Recipe,
    targets: &[Version],
    is_translated: bool,
    flavor: Flavor,
) -> Vec<Dimension> {
    let mut fields = Scope::default();
    let mut types = Scope::with(&["Key", "Program", "Variable", "Block", "Option"]);
    if flavor == Flavor::Runtime {
        types.reserve(&["Shader", "Uniforms", "Vertex", "Layout"]);
    }
    if is_translated {
        types.reserve(&["Duty", "Numbers", "PlainMember"]);
    }
    let mut dimension = |name: &str, kind, values: Vec<String>| {
        let spelled: Vec<String> = values.iter().map(|value| spell_out(value)).collect();
        let spelled: Vec<&str> = spelled.iter().map(String::as_str).collect();
        let names = Scope::default().add_all(&spelled, Case::Camel);
        Dimension {
            kind,
            field: fields.add(identifier(name, Case::Snake)),
            type_name: types.add(identifier(name, Case::Camel)),
            values: names.into_iter().zip(values).collect(),
        }
    };
    // First, so that it keeps its name beside an axis called `TARGET`.
    let target = (!targets.is_empty()).then(|| {
        let names = targets.iter().map(Version::to_string);
        dimension("target", DimensionKind::Target, names.collect())
    });
    let mut dimensions = Vec::new();
    if !recipe.variants.is_empty() {
        let names = recipe.variants.iter().map(|variant| variant.name.clone());
        dimensions.push(dimension(
            "variant",
            DimensionKind::Variant,
            names.collect(),
        ));
    }
    for axis in &recipe.axes {
        let kind = DimensionKind::Axis(axis.name.clone());
        dimensions.push(dimension(&axis.name, kind, axis.values.clone()));
    }
    dimensions.extend(target);
    dimensions
}

/// Puts in words the signs that an identifier would lose.
fn spell_out(label: &str) -> String {
    let label = label.replace('!', "no ").replace("=-", " minus ");
    match label.strip_prefix('-') {
        Some(magnitude) => format!("minus {magnitude}"),
        None => label,
    }
}

pub(crate) fn portable(file: &Path, root: &Path) -> String {
    let relative = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
    relative.replace(std::path::MAIN_SEPARATOR, "/")
}

fn digest_of_stages(output: &Output) -> String {
    let mut parts = Vec::new();
    for shader in &output.shaders {
        parts.push(stages::names(shader.stage).keyword.as_bytes());
        parts.push(shader.text.as_bytes());
    }
    digest(&parts)
}

/// A 128-bit hash in hexadecimal, the same on every machine.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = SipHasher13::new();
    for part in parts {
        hasher.write(&(part.len() as u64).to_le_bytes());
        hasher.write(part);
    }
    format!("{:032x}", hasher.finish128().as_u128())
}
