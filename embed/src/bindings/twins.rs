//! Lets one field of `Uniforms` serve a block on both OpenGL and Vulkan.
//!
//! OpenGL has no push constants, and matches blocks by name where Vulkan matches them by binding. So
//! the translation to OpenGL turns push constants into plain uniforms, and renames and joins blocks.
//! `Uniforms` follows OpenGL, and a Vulkan variant takes its bytes from those fields. Its *twin* is an
//! OpenGL variant with the same key.

use shaderopt_core::internal::{BlockDeclaration, Role, member_prefix, plain_members};
use shaderopt_core::{Descriptor, PlainMember, PushConstantRange, Reflection};

use super::limits::MOST_LEAVES;
use crate::embedding::{Compiled, Embedding};

/// The names of the blocks of `variant` that get no field, because the fields of its twin serve.
pub fn replaced_blocks<'a>(variant: &Compiled<'a>, embedding: &Embedding) -> Vec<&'a str> {
    let (Some(pipeline), Some(twin)) = (&variant.output.pipeline, embedding.opengl_twin(variant))
    else {
        return Vec::new();
    };
    let ranges = pipeline.push_constants.iter();
    let pushed = ranges.filter(|range| has_as_plain_uniforms(twin, range));
    let bound = pipeline
        .descriptors
        .iter()
        .filter(|it| blocks_in(twin, it).is_some());
    let lists = pushed
        .map(|it| &it.declarations)
        .chain(bound.map(|it| &it.declarations));
    lists.flatten().map(|block| block.name.as_str()).collect()
}

/// Whether `twin` has a uniform outside blocks for each of the push constants in `range`.
pub fn has_as_plain_uniforms(twin: &Reflection, range: &PushConstantRange) -> bool {
    members(&range.declarations).all(|member| {
        let wanted = (&member.name, &member.glsl_type, member.array_size);
        let mut uniforms = twin.uniforms.iter();
        uniforms.any(|it| (&it.name, &it.glsl_type, it.array_size) == wanted)
    })
}

/// The blocks that `twin` has for the same set and binding, if they have every member of `descriptor`.
pub fn blocks_in(twin: &Reflection, descriptor: &Descriptor) -> Option<Vec<BlockDeclaration>> {
    let place = (Some(descriptor.set), Some(descriptor.binding));
    let mut blocks = Vec::new();
    for block in twin
        .blocks
        .iter()
        .filter(|it| (it.set, it.source_binding) == place)
    {
        for declaration in twin
            .declarations
            .iter()
            .filter(|it| it.whole.name == block.name)
        {
            if let Role::Block { is_named, members } = &declaration.role {
                blocks.push(BlockDeclaration {
                    name: block.name.clone(),
                    is_named: *is_named,
                    array_sizes: declaration.whole.array_sizes.clone(),
                    members: members.clone(),
                });
            }
        }
    }
    let unnamed = |mut member: PlainMember| {
        member.name.clear();
        member
    };
    let offered = Vec::from_iter(members(&blocks).map(unnamed));
    let has_all =
        members(&descriptor.declarations).all(|member| offered.contains(&unnamed(member)));
    (has_all && !blocks.is_empty()).then_some(blocks)
}

fn members(blocks: &[BlockDeclaration]) -> impl Iterator<Item = PlainMember> {
    blocks.iter().flat_map(|block| {
        let prefix = member_prefix(&block.name, block.is_named);
        plain_members(&block.members, &prefix, MOST_LEAVES as usize)
    })
}
