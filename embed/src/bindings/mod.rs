//! Decides the fields of `Uniforms` and `Vertex`, the structs through which users of the crate
//! `shaderopt` set uniforms and describe vertices. One struct serves all variants of a program.
//!
//! For `Uniforms` there are three steps. `merge` joins the declarations of all variants, `values`
//! gives them Rust names, and `leaves` lists the parts that GL sets one by one.

mod allocator;
mod attributes;
mod buffers;
mod inputs;
mod leaves;
mod limits;
mod merge;
mod outputs;
mod resources;
mod shared;
mod signatures;
mod twins;
mod units;
mod values;

pub(crate) use allocator::Allocator;
pub use attributes::Attribute;
pub use buffers::{Buffer, ValueSource};
pub use inputs::{Derived, Place};
pub use leaves::Leaf;
pub(crate) use outputs::outputs_to_bind;
pub use resources::{Resource, ResourceKind, Resources};
pub use shared::SharedBlock;
pub use signatures::{initializers, signatures};
pub use values::{Value, ValueStruct};

use std::ops::Range;

use crate::embedding::Embedding;

/// The contents of a program's `Uniforms`, `Vertex` and `Layout`.
#[derive(Debug)]
pub struct Bindings<'a> {
    /// The fields of `Uniforms`.
    pub uniforms: Vec<Value>,
    /// The GLSL names of the uniforms and blocks that get no field, because only a driver knows
    /// their size.
    pub left_out: Vec<String>,
    /// The structs and blocks in `Uniforms`. Each comes after those that it contains.
    pub structs: Vec<ValueStruct>,
    /// The leaves of `Uniforms`, in the order of its fields.
    pub leaves: Vec<Leaf>,
    /// How many of `leaves` belong to fields. The others are images whose unit is fixed.
    pub field_leaves: usize,
    /// The name of each block, with the range of `leaves` that belong to it. An array of blocks has
    /// an entry for each element.
    pub blocks: Vec<(String, Range<usize>)>,
    /// The blocks whose field is a `Shared`, in the order of the fields.
    pub shared: Vec<SharedBlock>,
    /// Whether the variants agree on all initializers and units, so that `Uniforms` can implement
    /// `Default`.
    pub has_default: bool,
    /// The fields of `Vertex` and of `Layout`.
    pub attributes: Vec<Attribute<'a>>,
}

impl<'a> Bindings<'a> {
    /// The leaves of the block `name`, or of one element if it is an array.
    pub fn leaves_of(&self, name: &str) -> Range<usize> {
        let entry = self.blocks.iter().find(|(other, _)| other == name);
        entry.map_or(0..0, |(_, leaves)| leaves.clone())
    }

    /// # Errors
    /// If two variants give one name different types, if `Uniforms` would be too large, or if a
    /// block cannot be shared.
    pub fn new(embedding: &'a Embedding) -> Result<Self, String> {
        let mut declared = merge::declarations(embedding)?;
        let has_fixed_images = units::are_fixed_for_images(embedding);
        let left_out = merge::keep_settable(&mut declared, embedding, has_fixed_images);
        limits::check(declared.iter().map(|uniform| &uniform.whole))?;
        let (mut uniforms, structs) = values::of(&declared);
        let shared = shared::mark(
            &mut uniforms,
            &declared,
            &left_out,
            &embedding.recipe.shared_blocks,
        )?;
        let (mut leaves, blocks) = leaves::of(&declared, &uniforms, &structs, embedding);
        let has_default = leaves::set_defaults(&mut leaves, embedding);
        let field_leaves = leaves.len();
        if has_fixed_images {
            leaves.extend(units::fixed_images(embedding));
        }
        units::assign(&mut leaves, embedding);

        Ok(Bindings {
            has_default,
            field_leaves,
            uniforms,
            left_out,
            structs,
            leaves,
            blocks,
            shared,
            attributes: attributes::of(embedding)?,
        })
    }
}
