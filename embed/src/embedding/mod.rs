//! A compiled program with all its variants, ready to be written as Rust or C.
//!
//! Every identifier and struct layout is chosen here, so that the two languages agree.

mod dimensions;
mod groups;
mod interface;
mod pipeline;
mod structs;

pub use dimensions::{Dimension, DimensionKind};
pub use groups::Group;
pub use interface::{Interface, Named};
pub use pipeline::PipelineStructs;
pub use structs::{Element, Field, Struct};

use std::collections::HashMap;
use std::path::Path;

use shaderopt_core::internal::{Platform, Version, beyond, sorted_set, union};
use shaderopt_core::{Output, Reflection, Shader, Stage};

use crate::Api;
use crate::digest::digest;
use crate::disk::portable;
use crate::names::{Case, Scope, identifier};
use crate::recipe::{Combination, Recipe};
use crate::stages;

/// Everything that is needed to generate the code for one program.
#[derive(Debug)]
pub struct Embedding<'a> {
    /// The program as the user described it.
    pub recipe: &'a Recipe,
    /// The folder of the user's crate.
    pub root: &'a Path,
    /// Whether the generated Rust may use the crate `shaderopt`.
    pub flavor: Flavor,
    /// The files that were read. Those inside the crate are relative to `root`.
    pub files: Vec<String>,
    /// The code of all stages of all variants, without duplicates.
    pub codes: Vec<Code<'a>>,
    /// The fields of `Key` that select a named variant and a value on each axis.
    pub dimensions: Vec<Dimension>,
    /// The variants and targets of each API. There is at least one group.
    pub groups: Vec<Group>,
    /// Whether any variant has a target. If so, every variant gets a list of
    /// [duties](shaderopt_core::Duty).
    pub is_translated: bool,
    /// Every variant. A program without variants has one entry.
    pub variants: Vec<Compiled<'a>>,
    /// What the variants declare, except for the layouts and values on which they disagree.
    pub interface: Interface,
}

/// The compiled code of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code<'a> {
    /// GLSL or WGSL.
    Text(&'a str),
    /// SPIR-V.
    Words(&'a [u32]),
}

impl<'a> Code<'a> {
    /// The code that `shader` holds.
    pub fn of(shader: &'a Shader) -> Code<'a> {
        if shader.words.is_empty() {
            Code::Text(&shader.text)
        } else {
            Code::Words(&shader.words)
        }
    }
}

/// Where generated Rust finds types such as `Variable` and `Duty`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Flavor {
    /// Each module has a copy of them, and depends on no crate.
    #[default]
    SelfContained,
    /// In the crate `shaderopt`. These modules also get typed uniforms and vertices.
    Runtime,
}

/// One compiled variant.
#[derive(Debug)]
pub struct Compiled<'a> {
    /// The options that it was compiled with.
    pub combination: &'a Combination,
    /// The name of the Rust module that holds its constants.
    pub module: String,
    /// Its stages, each with the index of its code in [`Embedding::codes`].
    pub shaders: Vec<(Stage, usize)>,
    /// A hash of the code of all its stages.
    pub digest: String,
    /// The compiler's result.
    pub output: &'a Output,
    /// This variant's version of the layouts and values that [`Embedding::interface`] leaves out.
    pub interface: Interface,
}

impl Compiled<'_> {
    /// The platform that it was translated to, if any.
    pub fn target(&self) -> Option<Platform> {
        self.combination.platform()
    }

    /// Whether its output is GLSL ES, or may be compiled as GLSL ES at run time.
    pub fn is_es(&self) -> bool {
        let is_es = |version: &str| Version::parse(version.trim()).is_ok_and(Version::is_es);
        let lines = self.output.shaders.iter().flat_map(|s| s.text.lines());
        let mut stated = lines.filter_map(|line| line.trim().strip_prefix("#version"));
        let mut prepended = self.combination.options.version.iter();
        match self.target() {
            Some(target) => target.glsl().is_some_and(Version::is_es),
            None => stated.any(is_es) || prepended.any(|version| is_es(version)),
        }
    }
}

impl<'a> Embedding<'a> {
    /// `outputs` has the compiler's result for each of the `combinations` of `recipe`, and `root`
    /// is the folder of the user's crate.
    pub fn new(
        recipe: &'a Recipe,
        combinations: &'a [Combination],
        outputs: &[&'a Output],
        root: &'a Path,
        flavor: Flavor,
    ) -> Self {
        let shared = shared_reflection(outputs);
        let pipelines = Vec::from_iter(outputs.iter().flat_map(|output| &output.pipeline));
        let apis = sorted_set(combinations.iter().map(Combination::api));
        let agreement = pipeline::agreement(&pipelines);
        let (mut codes, mut code_indices) = (Vec::new(), HashMap::new());
        let mut index_of = |code: Code<'a>| {
            *code_indices.entry(code).or_insert_with(|| {
                codes.push(code);
                codes.len() - 1
            })
        };
        let mut modules = Scope::default();
        let mut variants = Vec::new();
        for (combination, &output) in combinations.iter().zip(outputs) {
            let label = dimensions::spell_out(&combination.name());
            let shaders = output.shaders.iter();
            let structs = output
                .pipeline
                .as_ref()
                .map(|one| PipelineStructs::beyond(one, agreement, combination.api()));
            variants.push(Compiled {
                combination,
                module: modules.add(identifier(&label, Case::Snake)),
                shaders: shaders.map(|s| (s.stage, index_of(Code::of(s)))).collect(),
                digest: digest_of_stages(&output.shaders),
                output,
                interface: Interface::new(
                    beyond(&output.reflection, &shared),
                    structs.unwrap_or_default(),
                ),
            });
        }
        let files = outputs.iter().flat_map(|output| &output.files);
        let files = sorted_set(files.map(|file| portable(file, root)));
        let targets = recipe.targets().unwrap_or_default();
        let is_translated = combinations.iter().any(|one| one.options.target.is_some());
        let reserved = reserved_types(flavor, is_translated, &apis);
        let (dimensions, all_targets) = dimensions::of(recipe, &targets, reserved);
        Embedding {
            recipe,
            root,
            flavor,
            files: files.into_iter().collect(),
            codes,
            dimensions,
            groups: groups::of(&variants, &targets, all_targets),
            is_translated,
            variants,
            interface: Interface::new(shared, PipelineStructs::shared(&pipelines, apis)),
        }
    }

    /// Whether the program is compiled in several ways, each of which gets a module in `variants`.
    pub fn has_variants(&self) -> bool {
        !self.variants[0].combination.choices.is_empty()
    }

    /// The variants for `api`, if there are any.
    pub fn group(&self, api: Api) -> Option<&Group> {
        self.groups.iter().find(|group| group.api == api)
    }

    /// The fields of the `Key` that selects among the variants of `group`.
    pub fn dimensions_of<'b>(&'b self, group: &'b Group) -> Vec<&'b Dimension> {
        self.dimensions
            .iter()
            .chain(&group.target_dimension)
            .collect()
    }

    /// Whether any variant has the option `precompute`.
    pub fn precomputes(&self) -> bool {
        let mut variants = self.variants.iter();
        variants.any(|variant| variant.combination.options.precomputes())
    }

    /// Whether any variant has the option `usually`.
    pub fn specializes(&self) -> bool {
        let mut variants = self.variants.iter();
        variants.any(|variant| variant.combination.options.specializes())
    }

    /// The reflection of each variant of the first API. These decide the units of samplers and images.
    pub fn first_reflections(&self) -> impl Iterator<Item = &'a Reflection> {
        let variants = self.groups[0].variants.iter();
        variants.map(|&at| &self.variants[at].output.reflection)
    }

    /// For a Vulkan or WGSL `variant`, the reflection of an OpenGL variant with the same key, if there is one.
    pub fn opengl_twin(&self, variant: &Compiled) -> Option<&'a Reflection> {
        variant.output.pipeline.as_ref()?;
        let mut all = self
            .group(Api::OpenGl)?
            .variants
            .iter()
            .map(|&at| &self.variants[at]);
        let twin = all.find(|other| other.combination.label == variant.combination.label)?;
        Some(&twin.output.reflection)
    }

    /// The reflection of each variant.
    pub fn reflections(&self) -> impl Iterator<Item = &'a Reflection> {
        let variants = self.variants.iter();
        variants.map(|variant| &variant.output.reflection)
    }
}

/// What all `outputs` declare.
///
/// If the program is for OpenGL and another API, its uniforms, outputs and blocks are those of OpenGL, whose
/// numbers and names may differ. So a further Vulkan target changes nothing for the users of OpenGL.
/// Vulkan's own numbers are in each variant's pipeline.
fn shared_reflection(outputs: &[&Output]) -> Reflection {
    let of = |outputs: &[&Output]| union(&[outputs.iter().map(|one| &one.reflection).collect()]);
    let mut all = of(outputs);
    let mut opengl = outputs.to_vec();
    opengl.retain(|output| output.pipeline.is_none());
    if !opengl.is_empty() && opengl.len() < outputs.len() {
        let opengl = of(&opengl);
        (all.uniforms, all.outputs, all.blocks) = (opengl.uniforms, opengl.outputs, opengl.blocks);
    }
    all
}

/// The type names in a program's module that the enum of an axis must not take.
fn reserved_types(flavor: Flavor, is_translated: bool, apis: &[Api]) -> Scope {
    let mut names = vec!["Key", "Program", "Variable", "Block", "Option"];
    if flavor == Flavor::Runtime {
        names.extend(["Shader", "Uniforms", "Vertex", "Layout"]);
    }
    if is_translated {
        names.extend(["Duty", "Numbers", "PlainMember"]);
    }
    if apis.iter().any(|&api| api != Api::OpenGl) {
        names.extend(PipelineStructs::NAMES);
        names.push("Pipeline");
    }
    if apis.contains(&Api::WebGpu) {
        names.extend(["WgslPipeline", "Resources"]);
    }
    Scope::with(&names)
}

/// A hash of the code of all stages.
pub fn digest_of_stages(shaders: &[Shader]) -> String {
    let codes = Vec::from_iter(shaders.iter().map(Shader::to_bytes));
    let mut parts = Vec::new();
    for (shader, code) in shaders.iter().zip(&codes) {
        parts.push(stages::names(shader.stage).keyword.as_bytes());
        parts.push(code);
    }
    digest(&parts)
}
