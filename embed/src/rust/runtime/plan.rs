//! The `Plan` of a variant, which tells the crate `shaderopt` how to link and bind it. The type and
//! its fields are documented in that crate's module `internal`.
//!
//! A plan covers everything that the variant declares, whether or not it is used, because a reload
//! may bring any declaration into use.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;
use shaderopt_core::internal::{Kind, Role, element_names, member_prefix, plain_members, root_of};
use shaderopt_core::{Block, BlockKind, Duty, PlainMember, Reflection, Variable};

use crate::bindings::{Allocator, Attribute, Bindings, outputs_to_bind};
use crate::embedding::Compiled;
use crate::rust::reflection;
use crate::rust::tokens::{index, number};

/// An expression of the type `shaderopt::internal::Plan`.
pub fn expression(bindings: &Bindings, variant: &Compiled) -> TokenStream {
    let reflection = &variant.output.reflection;
    let attributes = bindings.attributes.iter().map(|a| attribute(a, variant));
    let outputs = outputs_to_bind(reflection).into_iter();
    let outputs = outputs.map(|(name, location, index)| quote!((#name, #location, #index)));
    let blocks = blocks(bindings, reflection);
    let shared = bindings
        .shared
        .iter()
        .map(|block| range(&bindings.leaves_of(&block.name)));
    let shadowed = shadowed(bindings, reflection).into_iter().map(index);
    let derived = reflection.precomputed.iter().map(|uniform| {
        let kind = Kind::Numbers(uniform.formula.shape);
        let variable = Variable::new(uniform.name.clone(), uniform.glsl_type.clone(), kind);
        reflection::variable(&variable, &quote!(::shaderopt))
    });
    quote! {
        ::shaderopt::internal::Plan {
            attributes: &[#(#attributes),*],
            outputs: &[#(#outputs),*],
            blocks: &[#(#blocks),*],
            shared: &[#(#shared),*],
            shadowed: &[#(#shadowed),*],
            derived: &[#(#derived),*],
        }
    }
}

pub fn range(range: &Range<usize>) -> TokenStream {
    let [start, end] = [range.start, range.end].map(index);
    quote!(#start..#end)
}

fn attribute(attribute: &Attribute, variant: &Compiled) -> TokenStream {
    let declared = attribute.in_variant(variant);
    let name = attribute.variable.name.clone();
    let duties = &variant.output.reflection.duties;
    // The optimizer removes an unused attribute before translation, so translation never reports
    // `Duty::FeedAsFloats` for it.
    let would_be_floats = !declared.is_some_and(|declared| declared.active)
        && (variant.target()).is_some_and(|target| !target.version().has_integer_attributes());
    let is_fed_as_floats = would_be_floats || duties.contains(&Duty::FeedAsFloats { name });
    let stated = declared.and_then(|declared| declared.location);
    let (location, is_stated) = (
        number(stated.unwrap_or(attribute.location)),
        stated.is_some(),
    );
    quote!(::shaderopt::internal::AttributePlan {
        location: #location, is_stated: #is_stated, is_fed_as_floats: #is_fed_as_floats,
    })
}

/// The indices of the leaves that this variant must not upload.
///
/// `tint` may be a plain uniform in one variant and a member of a block in another. `Uniforms` then
/// has two leaves that GL calls `tint`, and only the one that this variant declares may be sent.
fn shadowed(bindings: &Bindings, reflection: &Reflection) -> Vec<usize> {
    // The first word of each uniform's name in GL, with the block that holds the uniform.
    let mut declared = HashSet::new();
    for declaration in &reflection.declarations {
        let (name, fields) = (declaration.whole.name.as_str(), &declaration.whole.fields);
        match declaration.role {
            Role::Uniform { .. } => declared.extend([(name, None)]),
            Role::Block { is_named: true, .. } => declared.extend([(name, Some(name))]),
            Role::Block { .. } => declared.extend(fields.iter().map(|f| (&*f.name, Some(name)))),
        }
    }
    let names: HashSet<&str> = declared.iter().map(|&(name, _)| name).collect();
    let is_shadowed = |&index: &usize| {
        let leaf = &bindings.leaves[index];
        let name = root_of(&leaf.variable.name);
        names.contains(name) && !declared.contains(&(name, leaf.block.as_deref()))
    };
    (0..bindings.leaves.len()).filter(is_shadowed).collect()
}

/// A `BlockPlan` for each uniform block, or for each element of an array of blocks. A block without
/// a `binding` gets the lowest binding point that is free, after the shared blocks have taken theirs.
fn blocks(bindings: &Bindings, reflection: &Reflection) -> Vec<TokenStream> {
    let blocks = reflection.blocks.iter();
    let blocks = blocks.filter(|block| block.kind == BlockKind::Uniform);
    let stated = |block: &Block| {
        let first = block.binding?;
        Some(first..first.saturating_add(block_names(block, reflection).len() as u32))
    };
    let mut points = Allocator(blocks.clone().filter_map(stated).collect());
    let mut shared = HashMap::new();
    for block in blocks.clone().filter(|block| block.binding.is_none()) {
        let found = bindings.shared.iter().find(|it| it.name == block.name);
        shared.extend(
            found
                .filter(|it| points.try_take(it.position))
                .map(|it| (&it.name, it.position)),
        );
    }
    let mut plans = Vec::new();
    for block in blocks {
        let names = block_names(block, reflection);
        let fixed = block.binding.or(shared.get(&block.name).copied());
        let first = fixed.unwrap_or_else(|| points.take(names.len() as u32));
        for (binding, name) in (first..).zip(names) {
            let leaves = bindings.leaves_of(&name);
            let range = range(&leaves);
            let members = placements(bindings, &name, leaves, reflection);
            let (binding, is_fixed) = (number(binding), block.size.is_some());
            plans.push(quote!(::shaderopt::internal::BlockPlan {
                name: #name, binding: #binding, leaves: #range,
                is_fixed: #is_fixed, members: &[#(#members),*],
            }));
        }
    }
    plans
}

/// The name of the block, or the name of each element if it is an array of blocks.
fn block_names(block: &Block, reflection: &Reflection) -> Vec<String> {
    let declarations = reflection.declarations.iter().map(|one| &one.whole);
    let declarations = declarations.filter(|whole| whole.name == block.name);
    let lengths = declarations.map(|whole| &whole.array_sizes[..]).max();
    element_names(&block.name, lengths.unwrap_or_default()).collect()
}

/// A `Placement` for each of the `leaves` of the block `name` that this variant declares. The list
/// is empty if the layout of the block depends on a macro that the application defines at run time.
fn placements(
    bindings: &Bindings,
    name: &str,
    leaves: Range<usize>,
    reflection: &Reflection,
) -> Vec<TokenStream> {
    let declarations = reflection.declarations.iter();
    let mut layouts = declarations.filter_map(|declaration| match &declaration.role {
        Role::Block { is_named, members } if declaration.whole.name == root_of(name) => {
            Some((*is_named, members))
        }
        _ => None,
    });
    let first = layouts.next();
    let Some((is_named, members)) = first.filter(|&first| layouts.all(|other| other == first))
    else {
        return Vec::new();
    };
    let members = plain_members(members, &member_prefix(name, is_named), leaves.len());
    let with_name = |index: usize| (&bindings.leaves[index].variable.name, index);
    let leaves: HashMap<&String, usize> = leaves.map(with_name).collect();
    let placed = |member: &PlainMember| placement(*leaves.get(&member.name)?, member);
    members.iter().filter_map(placed).collect()
}

/// The `Placement` that stores the value with the index `leaf` in `member`.
pub fn placement(leaf: usize, member: &PlainMember) -> Option<TokenStream> {
    let (leaf, offset) = (index(leaf), number(member.offset?));
    let (elements, stride) = (
        number(member.array_size.unwrap_or(1)),
        number(member.stride),
    );
    let (matrix_stride, row_major) = (number(member.matrix_stride.unwrap_or(0)), member.row_major);
    Some(quote!(::shaderopt::internal::Placement {
        leaf: #leaf, offset: #offset, elements: #elements, element_stride: #stride,
        matrix_stride: #matrix_stride, is_row_major: #row_major,
    }))
}
