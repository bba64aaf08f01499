//! Decides which value of `Uniforms` goes where in the uniform buffers and push constants of a
//! Vulkan or WGSL variant.

use std::collections::HashMap;

use shaderopt_core::internal::{
    BlockDeclaration, element_names, member_prefix, plain_members, sort_by_key,
};
use shaderopt_core::{Descriptor, DescriptorType, PlainMember};

use super::Bindings;
use super::limits::MOST_LEAVES;
use super::twins;
use crate::Api;
use crate::embedding::{Compiled, Embedding};

/// The bytes of one uniform buffer, or those of the push constants.
#[derive(Debug)]
pub struct Buffer<'a> {
    /// The name of its block, with an index if that is an array.
    pub name: String,
    /// Its descriptor and its index in that descriptor's array, or `None` for the push constants.
    pub descriptor: Option<(&'a Descriptor, u32)>,
    /// The offset in the block of its first byte. It is 0 except for Vulkan's push constants.
    pub start: u32,
    /// Its size in bytes.
    pub size: u32,
    /// Each member with the source of its value, ordered by source. Offsets count from the start of
    /// these bytes.
    pub members: Vec<(ValueSource, PlainMember)>,
}

/// Where the value of a member comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueSource {
    /// The leaf of `Uniforms` with this index.
    Leaf(usize),
    /// The precomputed uniform with this index in the variant's reflection.
    Precomputed(usize),
}

/// Finds the source of a member by its name.
struct ValueSources<'a>(HashMap<(Option<&'a str>, &'a str), ValueSource>);

impl Bindings<'_> {
    /// The buffers of `variant`, except those for which `Uniforms` has no field.
    ///
    /// # Errors
    /// If two fields of `Uniforms` stand for the same bytes.
    pub fn buffers<'a>(
        &self,
        variant: &Compiled<'a>,
        embedding: &Embedding,
    ) -> Result<Vec<Buffer<'a>>, String> {
        let (output, twin) = (variant.output, embedding.opengl_twin(variant));
        let Some(pipeline) = &output.pipeline else {
            return Ok(Vec::new());
        };
        let leaves = self.leaves.iter().enumerate();
        let leaves = leaves.map(|(at, leaf)| {
            (
                (leaf.block.as_deref(), &*leaf.variable.name),
                ValueSource::Leaf(at),
            )
        });
        let precomputed = output.reflection.precomputed.iter().enumerate();
        let precomputed =
            precomputed.map(|(at, one)| ((None, &*one.name), ValueSource::Precomputed(at)));
        let sources = ValueSources(leaves.chain(precomputed).collect());

        let mut buffers = Vec::new();
        let descriptors = pipeline.descriptors.iter();
        for descriptor in
            descriptors.filter(|one| one.descriptor_type == DescriptorType::UniformBuffer)
        {
            let in_opengl = twin.and_then(|twin| twins::blocks_in(twin, descriptor));
            let blocks = in_opengl.as_ref().unwrap_or(&descriptor.declarations);
            for element in 0..descriptor.count.min(MOST_LEAVES as u32) {
                let place = Some((descriptor, element));
                let size = descriptor.size.unwrap_or(0);
                buffers.extend(sources.buffer(blocks, descriptor.is_globals, place, 0, size)?);
            }
        }
        if let Some(range) = &pipeline.push_constants {
            // The buffer that WGSL has in their place also holds the bytes before the range.
            let is_whole = variant.combination.api() == Api::WebGpu;
            let start = if is_whole { 0 } else { range.offset };
            let size = range.offset + range.size - start;
            let is_plain = twin.is_some_and(|twin| twins::has_as_plain_uniforms(twin, range));
            buffers.extend(sources.buffer(&range.declarations, is_plain, None, start, size)?);
        }
        Ok(buffers)
    }
}

impl ValueSources<'_> {
    /// The buffer that holds `size` bytes of the blocks in `declarations`, from byte `start` on.
    ///
    /// `is_plain` says that `Uniforms` has the members as uniforms outside blocks. That is so for `Globals`,
    /// and for push constants if the program has an OpenGL target too.
    fn buffer<'a>(
        &self,
        declarations: &[BlockDeclaration],
        is_plain: bool,
        descriptor: Option<(&'a Descriptor, u32)>,
        start: u32,
        size: u32,
    ) -> Result<Option<Buffer<'a>>, String> {
        let element = descriptor.map_or(0, |(_, element)| element as usize);
        let is_globals = descriptor.is_some_and(|(descriptor, _)| descriptor.is_globals);
        let (mut first_name, mut members) = (None, Vec::new());
        for block in declarations {
            let Some(name) = element_names(&block.name, &block.array_sizes).nth(element) else {
                continue;
            };
            let prefix = member_prefix(&name, block.is_named && !is_globals);
            let holder = (!is_plain).then_some(block.name.as_str());
            for mut member in plain_members(&block.members, &prefix, MOST_LEAVES as usize) {
                let source = self.0.get(&(holder, &member.name));
                // Under `#ifdef VULKAN`, a block may be shorter than it is in OpenGL.
                let fits = end(&member) <= Some(start + size);
                if let Some(&source) = source.filter(|_| fits) {
                    member.offset = member.offset.map(|offset| offset - start);
                    members.push((source, member));
                }
            }
            first_name.get_or_insert(name);
        }
        check_overlap(&mut members)?;
        sort_by_key(&mut members, |&(source, _)| source);
        members.dedup();
        let name = first_name.filter(|_| !members.is_empty());
        Ok(name.map(|name| Buffer {
            name,
            descriptor,
            start,
            size,
            members,
        }))
    }
}

/// Stages may give the same bytes different names. `Uniforms` would have a field for each name, and
/// only one of their values could reach the shader.
fn check_overlap(members: &mut [(ValueSource, PlainMember)]) -> Result<(), String> {
    sort_by_key(members, |(_, member)| member.offset);
    let mut furthest: Option<&(ValueSource, PlainMember)> = None;
    for next in &*members {
        match furthest {
            Some((source, member)) if *source != next.0 && next.1.offset < end(member) => {
                return Err(format!(
                    "`{}` and `{}` are the same bytes in different stages\n  \
                     = note: `Uniforms` has a field for each, and cannot store both\n  \
                     = help: give the block and its members the same names in all stages",
                    member.name, next.1.name
                ));
            }
            Some((_, member)) if end(&next.1) <= end(member) => {}
            _ => furthest = Some(next),
        }
    }
    Ok(())
}

/// The offset of the first byte after `member`.
pub(super) fn end(member: &PlainMember) -> Option<u32> {
    Some(member.offset? + member.array_size.unwrap_or(1) * member.stride)
}
