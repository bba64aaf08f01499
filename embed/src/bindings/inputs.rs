//! Finds the leaves of `Uniforms` that each precomputed uniform reads, and those that a specialized
//! program relies on.

use shaderopt_core::internal::{
    BlockDeclaration, element_names, member_prefix, plain_members, root_of, sorted_set,
};
use shaderopt_core::{BlockInput, Descriptor, Pipeline, PlainMember, Precomputed};

use super::buffers::end;
use super::limits::MOST_LEAVES;
use super::{Bindings, Buffer, ValueSource};
use crate::embedding::{Compiled, Embedding};

/// A precomputed uniform, as one variant computes it.
#[derive(Debug, PartialEq)]
pub struct Derived<'a> {
    /// Its name and its formula.
    pub uniform: &'a Precomputed,
    /// An entry for each of `uniform.inputs`.
    pub inputs: Vec<Input>,
}

/// An input of a formula, which is a leaf or an element of one.
#[derive(Debug, PartialEq)]
pub struct Input {
    /// The index of the leaf.
    pub leaf: usize,
    /// The Rust expression that leads to the input from `Uniforms`.
    pub path: String,
}

impl Bindings<'_> {
    /// The precomputed uniforms of `variant`, in the order of its reflection.
    ///
    /// # Errors
    /// If `Uniforms` has no field for an input.
    pub fn derived<'a>(
        &self,
        variant: &Compiled<'a>,
        embedding: &Embedding,
    ) -> Result<Vec<Derived<'a>>, String> {
        let uniforms = &variant.output.reflection.precomputed;
        if uniforms.is_empty() {
            return Ok(Vec::new());
        }
        let buffers = self.buffers(variant, embedding)?;
        let input = |uniform: &Precomputed, name: &str| {
            let member = uniform.members.iter().find(|member| member.name == name);
            let array = name.rfind('[').filter(|_| name.ends_with(']'));
            let (stem, element) = name.split_at(array.unwrap_or(name.len()));
            let leaf = self.leaf_of(stem, member, variant, &buffers);
            let leaf = leaf.ok_or_else(|| {
                format!("`precompute` needs `{name}`, which has no field in `Uniforms`")
            })?;
            let path = format!("{}{element}", self.leaves[leaf].path);
            Ok(Input { leaf, path })
        };
        let derived = |uniform: &'a Precomputed| {
            let inputs = uniform.inputs.iter().map(|name| input(uniform, name));
            let inputs = inputs.collect::<Result<_, String>>()?;
            Ok(Derived { uniform, inputs })
        };
        uniforms.iter().map(derived).collect()
    }

    /// The scalars that the specialized program of `variant` relies on, ordered by leaf. Each has the
    /// index of its leaf, its position in that leaf, and its bits.
    ///
    /// # Errors
    /// If `Uniforms` has no field for one.
    pub fn usual_scalars(
        &self,
        variant: &Compiled,
        embedding: &Embedding,
    ) -> Result<Vec<(usize, usize, u64)>, String> {
        let (buffers, mut scalars) = (self.buffers(variant, embedding)?, Vec::new());
        for value in variant.output.specialized.iter().flat_map(|it| &it.values) {
            let name = &value.name;
            let leaf = self.leaf_of(name, value.member.as_ref(), variant, &buffers);
            let leaf = leaf.ok_or_else(|| {
                format!("`usually` needs `{name}`, which has no field in `Uniforms`")
            })?;
            let numbered = (value.start..).zip(&value.bits);
            scalars.extend(numbered.map(|(position, &bits)| (leaf, position, bits)));
        }
        Ok(sorted_set(scalars))
    }

    /// The leaf that `variant` calls `name`. `buffers` are those of that variant.
    fn leaf_of(
        &self,
        name: &str,
        member: Option<&BlockInput>,
        variant: &Compiled,
        buffers: &[Buffer],
    ) -> Option<usize> {
        if let (Some(member), Some(pipeline)) = (member, &variant.output.pipeline) {
            return leaf_at_offset(member, buffers, pipeline);
        }
        let block = member.map(|member| root_of(&member.block));
        let mut leaves = self.leaves.iter();
        leaves.position(|leaf| leaf.variable.name == name && leaf.block.as_deref() == block)
    }
}

/// The leaf that fills the bytes of `input`. A name would not find it, because `Uniforms` may have
/// the names of an OpenGL [twin](super::twins).
fn leaf_at_offset(input: &BlockInput, buffers: &[Buffer], pipeline: &Pipeline) -> Option<usize> {
    let place = Place::of(input, pipeline)?;
    let buffer = buffers
        .iter()
        .find(|it| it.descriptor == place.descriptor)?;
    let offset = place.offset.checked_sub(buffer.start);
    match buffer.members.iter().find(|it| it.1.offset == offset)? {
        &(ValueSource::Leaf(leaf), _) => Some(leaf),
        (ValueSource::Precomputed(_), _) => None,
    }
}

/// Where a Vulkan or WGSL variant has the bytes of a leaf.
#[derive(Debug)]
pub struct Place<'a> {
    /// The descriptor and the index in its array, or `None` for the push constants.
    pub descriptor: Option<(&'a Descriptor, u32)>,
    /// The offset of the leaf in its block.
    pub offset: u32,
}

impl<'a> Place<'a> {
    /// The place of the leaf that holds `input`.
    pub fn of(input: &BlockInput, pipeline: &'a Pipeline) -> Option<Place<'a>> {
        let bound = pipeline.descriptors.iter();
        let bound = bound.map(|it| (Some(it), &it.declarations));
        let pushed = pipeline.push_constants.iter();
        let pushed = pushed.map(|it| (None, &it.declarations));
        bound.chain(pushed).find_map(|(descriptor, blocks)| {
            let (element, offset) = blocks.iter().find_map(|block| find_in(block, input))?;
            Some(Place {
                descriptor: descriptor.map(|it| (it, element)),
                offset,
            })
        })
    }
}

/// The element of `block` and the offset of the member that hold `input`. The member's name must match
/// too, because stages that are not linked may give one name to different blocks.
fn find_in(block: &BlockDeclaration, input: &BlockInput) -> Option<(u32, u32)> {
    let mut elements = element_names(&block.name, &block.array_sizes).take(MOST_LEAVES as usize);
    let element = elements.position(|name| name == input.block)?;
    let holds_input = |member: &PlainMember| {
        let rest = input.name.strip_prefix(&member.name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
            && (member.offset..end(member)).contains(&input.offset)
    };
    let prefix = member_prefix(&input.block, block.is_named);
    let members = plain_members(&block.members, &prefix, MOST_LEAVES as usize);
    Some((
        element as u32,
        members.into_iter().find(holds_input)?.offset?,
    ))
}
