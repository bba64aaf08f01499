//! How one variant is linked and bound. It covers all that the variant declares, used or not,
//! since a reload may bring anything into use.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use shaderopt_core::internal::Role;
use shaderopt_core::{Block, BlockKind, Duty, Member, Reflection};

use super::numbers::Numbers;
use super::{Attribute, Bindings, Leaf, attributes, elements};
use crate::Compiled;

/// The twin of the `Plan` in the crate `shaderopt`, as are the types in it.
#[derive(Debug)]
#[expect(missing_docs, reason = "the twins have them")]
pub struct Plan {
    pub attributes: Vec<AttributePlan>,
    pub outputs: Vec<(String, u32, u32)>,
    pub blocks: Vec<BlockPlan>,
    pub shadowed: Vec<usize>,
}

#[derive(Debug)]
#[expect(missing_docs, reason = "the twins have them")]
pub struct AttributePlan {
    pub location: u32,
    pub is_stated: bool,
    pub is_fed_as_floats: bool,
}

#[derive(Debug)]
#[expect(missing_docs, reason = "the twins have them")]
pub struct BlockPlan {
    pub name: String,
    pub binding: u32,
    pub leaves: Range<usize>,
    pub is_fixed: bool,
    pub members: Vec<Placement>,
}

#[derive(Debug)]
#[expect(missing_docs, reason = "the twins have them")]
pub struct Placement {
    pub leaf: usize,
    pub offset: u32,
    pub elements: u32,
    pub element_stride: u32,
    pub matrix_stride: u32,
    pub is_row_major: bool,
}

impl Bindings<'_> {
    /// The plan of one of the program's variants.
    pub fn plan(&self, variant: &Compiled) -> Plan {
        let reflection = &variant.output.reflection;
        let attributes = self.attributes.iter();
        Plan {
            attributes: attributes.map(|own| attribute(own, variant)).collect(),
            outputs: outputs(reflection),
            blocks: self.block_plans(reflection),
            shadowed: self.shadowed(reflection),
        }
    }

    /// A name may be a plain uniform in one variant and a member of a block in another. It then has
    /// a leaf for each, and only the variant's own may be sent.
    fn shadowed(&self, reflection: &Reflection) -> Vec<usize> {
        let declared = names_with_blocks(reflection);
        let names: HashSet<&str> = declared.iter().map(|&(name, _)| name).collect();
        let is_shadowed = |leaf: &Leaf| {
            let name = leaf.name.split(['.', '[']).next().unwrap_or_default();
            names.contains(name) && !declared.contains(&(name, leaf.block.as_deref()))
        };
        let positions = 0..self.leaves.len();
        positions
            .filter(|&at| is_shadowed(&self.leaves[at]))
            .collect()
    }

    fn block_plans(&self, reflection: &Reflection) -> Vec<BlockPlan> {
        let blocks = reflection.blocks.iter();
        let blocks = blocks.filter(|block| block.kind == BlockKind::Uniform);
        let stated = |block: &Block| {
            let first = block.binding?;
            Some(first..first.saturating_add(block_names(block, reflection).len() as u32))
        };
        let mut numbers = Numbers::except(blocks.clone().filter_map(stated).collect());
        let mut plans = Vec::new();
        for block in blocks {
            let names = block_names(block, reflection);
            let first = block
                .binding
                .unwrap_or_else(|| numbers.take(names.len() as u32));
            for (binding, name) in (first..).zip(names) {
                let own = self.blocks.iter().find(|(own, _)| *own == name);
                let leaves = own.map_or(0..0, |(_, leaves)| leaves.clone());
                plans.push(BlockPlan {
                    members: self.placements(&name, leaves.clone(), block, reflection),
                    name,
                    binding,
                    leaves,
                    is_fixed: block.size.is_some(),
                });
            }
        }
        plans
    }

    fn placements(
        &self,
        name: &str,
        leaves: Range<usize>,
        block: &Block,
        reflection: &Reflection,
    ) -> Vec<Placement> {
        let declarations = reflection.declarations.iter();
        let mut layouts = declarations.filter_map(|own| match &own.role {
            Role::Block { is_named, members } if own.whole.name == block.name => {
                Some((*is_named, members))
            }
            _ => None,
        });
        let first = layouts
            .next()
            .filter(|first| layouts.all(|other| other == *first));
        let Some((is_named, members)) = first.filter(|_| !leaves.is_empty()) else {
            return Vec::new();
        };
        let mut placer = Placer {
            leaves: leaves
                .map(|at| (self.leaves[at].name.as_str(), at))
                .collect(),
            placements: Vec::new(),
        };
        let prefix = if is_named {
            format!("{name}.")
        } else {
            String::new()
        };
        placer.add(members, &prefix, 0);
        placer.placements
    }
}

fn attribute(attribute: &Attribute, variant: &Compiled) -> AttributePlan {
    let name = &attribute.variable.name;
    let own = attributes::in_variant(name, variant);
    let duties = &variant.output.reflection.duties;
    // An unused attribute is gone before it is translated, and so has no duty.
    let would_be_floats = !own.is_some_and(|own| own.active)
        && variant
            .target()
            .is_some_and(|target| !target.has_integer_attributes());
    let stated = own.and_then(|own| own.location);
    AttributePlan {
        location: stated.unwrap_or(attribute.location),
        is_stated: stated.is_some(),
        is_fed_as_floats: would_be_floats
            || duties.contains(&Duty::FeedAsFloats { name: name.clone() }),
    }
}

/// The name, location and index of the outputs that the text does not place. Several that the
/// source does not place either are numbered in order, where GL would choose.
pub fn outputs(reflection: &Reflection) -> Vec<(String, u32, u32)> {
    let mut bound = Vec::new();
    for duty in &reflection.duties {
        if let Duty::BindOutput {
            name,
            location,
            index,
        } = duty
        {
            bound.push((name.clone(), *location, *index));
        }
    }
    let outputs = &reflection.outputs;
    if outputs.len() > 1 && outputs.iter().all(|own| own.location.is_none()) && bound.is_empty() {
        let mut numbers = Numbers::except(Vec::new());
        for output in outputs {
            let location = numbers.take(output.array_size.unwrap_or(1));
            bound.push((output.name.clone(), location, 0));
        }
    }
    bound
}

/// Each word that starts the name of a uniform in GL, with the block that it stands for or in.
fn names_with_blocks(reflection: &Reflection) -> HashSet<(&str, Option<&str>)> {
    let mut names = HashSet::new();
    for declaration in &reflection.declarations {
        let (name, fields) = (declaration.whole.name.as_str(), &declaration.whole.fields);
        match declaration.role {
            Role::Uniform { .. } => names.extend([(name, None)]),
            Role::Block { is_named: true, .. } => names.extend([(name, Some(name))]),
            Role::Block { .. } => {
                names.extend(fields.iter().map(|own| (own.name.as_str(), Some(name))));
            }
        }
    }
    names
}

fn block_names(block: &Block, reflection: &Reflection) -> Vec<String> {
    let declarations = reflection.declarations.iter().map(|own| &own.whole);
    let own = declarations.filter(|whole| whole.name == block.name);
    let dimensions = own.map(|whole| &whole.array_sizes[..]).max();
    elements(&block.name, dimensions.unwrap_or_default())
}

struct Placer<'a> {
    leaves: HashMap<&'a str, usize>,
    placements: Vec<Placement>,
}

impl Placer<'_> {
    fn add(&mut self, members: &[Member], prefix: &str, start: u32) {
        for member in members {
            let is_struct = !member.members.is_empty();
            let (outer, length) = match member.array_sizes.split_last() {
                Some((&innermost, outer)) if !is_struct => (outer, innermost),
                _ => (&member.array_sizes[..], 1),
            };
            for (index, name) in (0..).zip(elements(&format!("{prefix}{}", member.name), outer)) {
                let offset = start + member.offset + index * length * member.stride;
                if is_struct {
                    self.add(&member.members, &format!("{name}."), offset);
                } else if let Some(&leaf) = self.leaves.get(name.as_str()) {
                    self.placements.push(Placement {
                        leaf,
                        offset,
                        elements: length,
                        element_stride: member.stride,
                        matrix_stride: member.matrix_stride.unwrap_or(0),
                        is_row_major: member.row_major,
                    });
                }
            }
        }
    }
}
