//! One reflection for several stages, outcomes or variants.

use std::collections::HashMap;

use crate::{Block, Constant, Reflection, Variable};

/// Every item of any part, in the order in which they first appear.
///
/// An item is active if it is in any part, and an array has its largest size. A location, a
/// binding, a layout or a value is left out where the parts that have the item disagree.
pub fn union(parts: &[&Reflection]) -> Reflection {
    let variables = |list: fn(&Reflection) -> &Vec<Variable>| {
        let groups = by_name(parts, list, |variable| &variable.name);
        groups.iter().map(|group| variable(group)).collect()
    };
    let blocks = by_name(parts, |part| &part.blocks, |block| &block.name);
    let constants = by_name(parts, |part| &part.constants, |constant| &constant.name);
    let constants = constants.iter().filter_map(|group| agreed(group.iter()));
    Reflection {
        uniforms: variables(|part| &part.uniforms),
        attributes: variables(|part| &part.attributes),
        outputs: variables(|part| &part.outputs),
        blocks: blocks.iter().map(|group| block(group)).collect(),
        constants: constants.map(|&constant| constant.clone()).collect(),
        work_group_size: agreed(parts.iter().filter_map(|part| part.work_group_size)),
    }
}

/// The blocks and values of `part` that its [`union`] with others has left out.
pub fn beyond(part: &Reflection, union: &Reflection) -> Reflection {
    let is_shared = |own: &Block| {
        let mut blocks = union.blocks.iter();
        blocks.any(|block| block.name == own.name && block.size == own.size)
    };
    let has_value = |own: &Constant| union.constants.iter().any(|c| c.name == own.name);
    let mut own = Reflection {
        blocks: part.blocks.clone(),
        constants: part.constants.clone(),
        ..Reflection::default()
    };
    own.blocks.retain(|block| !is_shared(block));
    own.constants.retain(|constant| !has_value(constant));
    if union.work_group_size.is_none() {
        own.work_group_size = part.work_group_size;
    }
    own
}

fn variable(group: &[&Variable]) -> Variable {
    Variable {
        array_size: group.iter().filter_map(|one| one.array_size).max(),
        location: agreed(group.iter().filter_map(|one| one.location)),
        binding: agreed(group.iter().filter_map(|one| one.binding)),
        active: group.iter().any(|one| one.active),
        ..group[0].clone()
    }
}

fn block(group: &[&Block]) -> Block {
    let layout = agreed(group.iter().map(|one| (one.size, &one.members)));
    Block {
        name: group[0].name.clone(),
        kind: group[0].kind,
        array_size: group.iter().filter_map(|one| one.array_size).max(),
        binding: agreed(group.iter().filter_map(|one| one.binding)),
        size: layout.and_then(|(size, _)| size),
        members: layout.map_or(Vec::new(), |(_, members)| members.clone()),
        active: group.iter().any(|one| one.active),
    }
}

fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn by_name<'a, T>(
    parts: &[&'a Reflection],
    list: fn(&Reflection) -> &Vec<T>,
    name: fn(&T) -> &str,
) -> Vec<Vec<&'a T>> {
    let mut groups: Vec<Vec<&T>> = Vec::new();
    let mut positions = HashMap::new();
    for part in parts {
        for item in list(part) {
            let position = *positions.entry(name(item)).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Vec::new());
            }
            groups[position].push(item);
        }
    }
    groups
}
