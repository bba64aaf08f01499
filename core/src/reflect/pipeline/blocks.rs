//! Joins the parts of a block that several stages declare, and finds the range of the push constants.

use crate::api::BlockDeclaration;
use crate::ir::{Module, VariableId};
use crate::language::LayoutName;
use crate::reflect::{declarations, layout};
use crate::sort::sort_by_key;
use crate::{Member, PushConstantRange};

/// The declaration of the variable `id` and its size in bytes, if it is a block with a known layout.
pub fn declaration(module: &Module, id: VariableId) -> Option<(BlockDeclaration, u32)> {
    let (types, variable) = (&module.types, &module[id]);
    let block = types.block(variable.ty)?;
    let (members, size) = layout::of_block(types, &block.fields, module.block_layout(id))?;
    let declaration = BlockDeclaration {
        name: block.name.to_string(),
        is_named: !variable.name.is_empty(),
        array_sizes: declarations::array_sizes(types, variable.ty),
        members,
    };
    Some((declaration, size))
}

/// The members of all `declarations` of one buffer, ordered by offset. Of members that overlap, only
/// the largest is listed, and of those that are equally large, the first.
pub fn joined_members(declarations: &[BlockDeclaration]) -> Vec<Member> {
    if let [only] = declarations {
        let mut members = only.members.clone();
        sort_by_key(&mut members, |member| member.offset as usize);
        return members;
    }
    let mut candidates = Vec::from_iter(declarations.iter().flat_map(|block| &block.members));
    sort_by_key(&mut candidates, |member| {
        (u32::MAX - (member.end() - member.offset)) as usize
    });
    let mut members: Vec<Member> = Vec::new();
    for member in candidates {
        let overlaps = |other: &Member| {
            other.offset == member.offset
                || other.offset < member.end() && member.offset < other.end()
        };
        if !members.iter().any(overlaps) {
            members.push(member.clone());
        }
    }
    sort_by_key(&mut members, |member| member.offset as usize);
    members
}

/// One range for the push constants of all stages. A single `vkCmdPushConstants` then sets them all.
pub fn push_constants(modules: &[&Module]) -> Option<PushConstantRange> {
    let (mut stages, mut declarations) = (0, Vec::new());
    for module in modules {
        for (id, variable) in module.variables.iter() {
            if variable.qualifiers.layout.has(LayoutName::PushConstant)
                && let Some((block, _)) = declaration(module, id)
            {
                stages |= module.target.stage.vulkan_flag();
                if !declarations.contains(&block) {
                    declarations.push(block);
                }
            }
        }
    }
    let all = || declarations.iter().flat_map(|block| &block.members);
    // Vulkan wants multiples of 4. A struct of Rust or C that mirrors the range is also aligned to
    // its widest scalar.
    let alignment = if all().any(has_64_bits) { 8 } else { 4 };
    let offset = all().map(|member| member.offset).min()? / alignment * alignment;
    let end = all()
        .map(Member::end)
        .max()?
        .checked_next_multiple_of(alignment)?;
    Some(PushConstantRange {
        stages,
        offset,
        size: end - offset,
        members: joined_members(&declarations),
        declarations,
    })
}

fn has_64_bits(member: &Member) -> bool {
    member.shape.is_some_and(|shape| shape.scalar.is_64_bit())
        || member.members.iter().any(has_64_bits)
}
