//! What the crate `shaderopt` needs to bind a program: the fields of `Uniforms` and of `Vertex`,
//! which all variants share, and a [`Plan`] for each variant.

mod attributes;
mod leaves;
mod limits;
mod merge;
mod numbers;
mod plan;
mod signatures;
mod values;

pub use attributes::Attribute;
pub use leaves::Leaf;
pub use plan::{AttributePlan, BlockPlan, Placement, Plan};
pub use signatures::signatures;
pub use values::{Value, ValueStruct};

use std::ops::Range;

use crate::Embedding;

/// The typed side of a program.
#[derive(Debug)]
pub struct Bindings<'a> {
    /// The fields of `Uniforms`.
    pub uniforms: Vec<Value>,
    /// The GLSL names of the uniforms and blocks that have no field, as only a driver knows their size.
    pub left_out: Vec<String>,
    /// The structs and blocks in `Uniforms`, each after those that it contains.
    pub structs: Vec<ValueStruct>,
    /// The parts of `Uniforms` that GL has a name for, in order.
    pub leaves: Vec<Leaf>,
    /// The name and the leaves of each block, or of each element in an array of blocks.
    pub blocks: Vec<(String, Range<usize>)>,
    /// Whether the variants agree on all initializers and units.
    pub has_default: bool,
    /// The fields of `Vertex` and of `Layout`.
    pub attributes: Vec<Attribute<'a>>,
}

impl<'a> Bindings<'a> {
    /// # Errors
    /// If variants disagree on a type, or a uniform is too large for a Rust struct.
    pub fn new(embedding: &'a Embedding) -> Result<Self, String> {
        let mut declared = merge::declarations(embedding)?;
        let left_out = merge::keep_settable(&mut declared, embedding);
        leaves::check_size(&declared)?;
        let (uniforms, structs) = values::of(&declared);
        let mut listed = leaves::of(&declared, &uniforms, &structs, embedding);
        let has_default = leaves::set_defaults(&mut listed.leaves, embedding);
        Ok(Bindings {
            uniforms,
            left_out,
            structs,
            leaves: listed.leaves,
            blocks: listed.blocks,
            has_default,
            attributes: attributes::of(embedding)?,
        })
    }
}

/// `name[0][0]`, `name[0][1]` and so on, or `name` alone without dimensions.
fn elements(name: &str, dimensions: &[u32]) -> Vec<String> {
    let mut names = vec![name.to_owned()];
    for &length in dimensions {
        let inner = |outer: String| (0..length).map(move |index| format!("{outer}[{index}]"));
        names = names.into_iter().flat_map(inner).collect();
    }
    names
}
