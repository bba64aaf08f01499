//! Merges the reflections of several stages, configurations or variants into one.

use crate::arena::Map;
use crate::{Block, Constant, Reflection, Variable};

/// Merges reflections. Items keep the order in which they first appear.
///
/// `stages` has a list for each stage. The reflections within one list are alternatives, of which
/// only one applies at run time: the configurations of that stage, or the variants of a program.
///
/// An item is active if it is active in any reflection, and an array gets its largest size. A
/// location, a binding, a layout or a value is left out if the reflections that have the item
/// disagree on it.
pub fn union(stages: &[Vec<&Reflection>]) -> Reflection {
    let variables = |list: fn(&Reflection) -> &Vec<Variable>| {
        let groups = by_name(stages, list, |variable| &variable.name);
        groups.iter().map(variable).collect()
    };
    let blocks = |list: fn(&Reflection) -> &Vec<Block>| {
        let groups = by_name(stages, list, |block| &block.name);
        groups.iter().map(block).collect()
    };
    let constants = by_name(stages, |part| &part.constants, |constant| &constant.name);
    let constants = constants
        .iter()
        .filter_map(|group| agreed(group.items.iter()));
    let declarations = by_name(
        stages,
        |part| &part.declarations,
        |declaration| &declaration.whole.name,
    );
    let parts = stages.iter().flatten();
    let declarations = declarations
        .into_iter()
        .flat_map(|group| distinct(group.items));
    Reflection {
        uniforms: variables(|part| &part.uniforms),
        attributes: variables(|part| &part.attributes),
        outputs: variables(|part| &part.outputs),
        blocks: blocks(|part| &part.blocks),
        references: blocks(|part| &part.references),
        constants: constants.map(|&constant| constant.clone()).collect(),
        duties: distinct(parts.clone().flat_map(|part| &part.duties)),
        precomputed: distinct(parts.clone().flat_map(|part| &part.precomputed)),
        work_group_size: agreed(parts.filter_map(|part| part.work_group_size)),
        declarations: declarations.collect(),
    }
}

/// The block layouts, constants and work group size of `part` that `union` leaves out, because
/// other parts disagree on them.
pub fn beyond(part: &Reflection, union: &Reflection) -> Reflection {
    let is_among = |blocks: &[Block], layout: &Block| {
        blocks.iter().any(|block| {
            block.name == layout.name
                && block.size == layout.size
                && block.members == layout.members
        })
    };
    let has_value = |one: &Constant| union.constants.iter().any(|other| other.name == one.name);
    let mut rest = Reflection {
        blocks: part.blocks.clone(),
        references: part.references.clone(),
        constants: part.constants.clone(),
        ..Reflection::default()
    };
    rest.blocks.retain(|block| !is_among(&union.blocks, block));
    rest.references
        .retain(|block| !is_among(&union.references, block));
    rest.constants.retain(|constant| !has_value(constant));
    if union.work_group_size.is_none() {
        rest.work_group_size = part.work_group_size;
    }
    rest
}

/// All the items that have the same name, and for each of them the index of its stage.
struct Group<'a, T> {
    items: Vec<&'a T>,
    stages: Vec<usize>,
}

impl<T> Group<'_, T> {
    /// The location or binding that the items agree on.
    ///
    /// If one stage states a number and another states none, the number holds for both, as it does
    /// in GL. But if one alternative of a stage states a number and another states none, there is
    /// no number that always holds.
    fn number(&self, of: fn(&T) -> Option<u32>) -> Option<u32> {
        let varies = |next: usize| {
            self.stages[next - 1] == self.stages[next]
                && of(self.items[next - 1]) != of(self.items[next])
        };
        if (1..self.items.len()).any(varies) {
            return None;
        }
        agreed(self.items.iter().filter_map(|&item| of(item)))
    }
}

fn variable(group: &Group<Variable>) -> Variable {
    let items = &group.items;
    Variable {
        array_size: items.iter().filter_map(|one| one.array_size).max(),
        location: group.number(|one| one.location),
        binding: group.number(|one| one.binding),
        set: agreed(items.iter().filter_map(|one| one.set)),
        source_binding: agreed(items.iter().filter_map(|one| one.source_binding)),
        active: items.iter().any(|one| one.active),
        ..items[0].clone()
    }
}

fn block(group: &Group<Block>) -> Block {
    let items = &group.items;
    let layout = agreed(items.iter().map(|one| (one.size, &one.members)));
    Block {
        name: items[0].name.clone(),
        kind: items[0].kind,
        array_size: items.iter().filter_map(|one| one.array_size).max(),
        binding: group.number(|one| one.binding),
        set: agreed(items.iter().filter_map(|one| one.set)),
        source_binding: agreed(items.iter().filter_map(|one| one.source_binding)),
        size: layout.and_then(|(size, _)| size),
        members: layout.map_or(Vec::new(), |(_, members)| members.clone()),
        active: items.iter().any(|one| one.active),
    }
}

fn distinct<'a, T: Clone + PartialEq + 'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<T> {
    let mut list = Vec::new();
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
    list
}

fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

fn by_name<'a, T>(
    stages: &[Vec<&'a Reflection>],
    list: fn(&Reflection) -> &Vec<T>,
    name: fn(&T) -> &str,
) -> Vec<Group<'a, T>> {
    let mut groups = Vec::new();
    let mut positions = Map::default();
    for (stage, parts) in stages.iter().enumerate() {
        for item in parts.iter().flat_map(|part| list(part)) {
            let position = *positions.get_or_insert(name(item), groups.len());
            if position == groups.len() {
                groups.push(Group {
                    items: Vec::new(),
                    stages: Vec::new(),
                });
            }
            groups[position].items.push(item);
            groups[position].stages.push(stage);
        }
    }
    groups
}
