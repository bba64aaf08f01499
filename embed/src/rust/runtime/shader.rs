//! `Shader`, with the tables behind its implementation of the trait.

use proc_macro2::TokenStream;
use quote::quote;
use shaderopt_core::Precomputed;
use shaderopt_core::internal::{Component, Kind};

use super::{Constants, origin, type_of};
use crate::bindings::{AttributePlan, Bindings, BlockPlan, Leaf, Placement, Plan};
use crate::rust::reflection::terminated;
use crate::rust::{ident, index, number, optional, variants};
use crate::{Compiled, Embedding, targets};

pub fn items(
    embedding: &Embedding,
    bindings: &Bindings,
    derive: Option<TokenStream>,
) -> TokenStream {
    let (key_type, key, lookup) = key(embedding);
    let mut plans = Constants::new("PLAN", quote!(::shaderopt::internal::Plan));
    let entries = in_order(embedding).into_iter().map(|position| {
        let variant = &embedding.variants[position];
        let plan = plans.name_of(&plan(
            &bindings.plan(variant),
            &variant.output.reflection.precomputed,
        ));
        entry(embedding, position, &quote!(&#plan))
    });
    let entries: Vec<TokenStream> = entries.collect();
    let count = index(entries.len());
    let plans = plans.items;
    let leaves = bindings.leaves.iter().map(leaf);
    let (signatures, origin) = origin::items(embedding);
    quote! {
        #key_type
        #[doc = "The program, for what is generic over `shaderopt::Shader`."]
        #[derive(Clone, Copy, Debug)]
        pub struct Shader;
        impl ::shaderopt::Shader for Shader {
            type Key = #key;
            type Uniforms = Uniforms;
            type Layout = Layout;
            const NAME: &'static str = ::core::module_path!();
            const UNIFORMS: &'static [Variable] = UNIFORMS;
            const ATTRIBUTES: &'static [Variable] = ATTRIBUTES;
            const OUTPUTS: &'static [Variable] = OUTPUTS;
            const BLOCKS: &'static [Block] = BLOCKS;
            const VARIANTS: &'static [::shaderopt::Variant] = &VARIANTS;
            const LEAVES: &'static [Variable] = &[#(#leaves),*];
            const ORIGIN: ::shaderopt::internal::Origin = #origin;
            #lookup
            #derive
        }
        static VARIANTS: [::shaderopt::Variant; #count] = [#(#entries),*];
        #plans
        #signatures
    }
}

/// The definition of the key, its type, and the function that takes it. The context chooses the
/// target, so that is no part of it.
fn key(embedding: &Embedding) -> (Option<TokenStream>, TokenStream, TokenStream) {
    let has_targets = !embedding.targets.is_empty();
    let dimensions = &embedding.dimensions[..embedding.dimensions.len() - usize::from(has_targets)];
    let variants = quote!(&'static [::shaderopt::Variant]);
    if dimensions.is_empty() {
        return (
            None,
            quote!(()),
            quote!(fn variants((): ()) -> #variants { &VARIANTS }),
        );
    }
    let targets = embedding.targets.len().max(1);
    let (first, count) = (variants::index(dimensions, targets), index(targets));
    let lookup = quote!(fn variants(key: Key) -> #variants { &VARIANTS[#first..][..#count] });
    (Some(variants::key_type(dimensions)), quote!(Key), lookup)
}

/// The positions of the variants, with the best target of each key first.
fn in_order(embedding: &Embedding) -> Vec<usize> {
    let all = 0..embedding.variants.len();
    let best_first = targets::by_preference(&embedding.targets);
    if best_first.is_empty() {
        return all.collect();
    }
    let firsts = all.step_by(best_first.len());
    let of_key = |first: usize| best_first.iter().map(move |target| first + target);
    firsts.flat_map(of_key).collect()
}

fn entry(embedding: &Embedding, position: usize, plan: &TokenStream) -> TokenStream {
    let variant = &embedding.variants[position];
    let module = (!embedding.dimensions.is_empty()).then(|| {
        let name = ident(&variant.module);
        quote!(variants::#name::)
    });
    let duties = if embedding.is_translated {
        quote!(#module DUTIES)
    } else {
        quote!(&[])
    };
    let (name, target, position) = (variant.combination.name(), target(variant), index(position));
    quote! {
        ::shaderopt::Variant {
            name: #name,
            target: #target,
            stages: &#module STAGES,
            digest: #module DIGEST,
            duties: #duties,
            position: #position,
            plan: #plan,
        }
    }
}

fn target(variant: &Compiled) -> TokenStream {
    let Some(target) = variant.target() else {
        return quote!(None);
    };
    let (name, is_es) = (target.to_string(), target.is_es());
    let number = number(target.macro_value().into());
    quote!(Some(::shaderopt::Target { name: #name, number: #number, is_es: #is_es }))
}

/// Each C string is a constant of its own, as rustc limits the steps in one.
fn leaf(leaf: &Leaf) -> TokenStream {
    let (name, terminated) = (&leaf.name, terminated(&leaf.name));
    let (ty, glsl_type, active) = (type_of(leaf.kind), &leaf.glsl_type, leaf.active);
    let [array_size, location, binding] =
        [leaf.array_size, leaf.location, leaf.binding].map(optional);
    quote! {
        Variable {
            name: #name,
            c_name: const { c_str(#terminated) },
            ty: #ty,
            glsl_type: #glsl_type,
            array_size: #array_size,
            location: #location,
            binding: #binding,
            active: #active,
        }
    }
}

fn derived(uniform: &Precomputed) -> TokenStream {
    let shape = uniform.formula.shape;
    leaf(&Leaf {
        name: uniform.name.clone(),
        path: String::new(),
        block: None,
        glsl_type: uniform.glsl_type.clone(),
        kind: Kind::Numbers(Component::Float, shape.columns, shape.rows),
        array_size: None,
        location: None,
        binding: None,
        active: true,
        default: Vec::new(),
    })
}

fn plan(plan: &Plan, precomputed: &[Precomputed]) -> TokenStream {
    let attributes = plan.attributes.iter().map(attribute);
    let outputs = plan.outputs.iter().map(|(name, location, index)| {
        let (location, index) = (number(*location), number(*index));
        quote!((#name, #location, #index))
    });
    let blocks = plan.blocks.iter().map(block);
    let shadowed = plan.shadowed.iter().copied().map(index);
    let derived = precomputed.iter().map(derived);
    quote! {
        ::shaderopt::internal::Plan {
            attributes: &[#(#attributes),*],
            outputs: &[#(#outputs),*],
            blocks: &[#(#blocks),*],
            shadowed: &[#(#shadowed),*],
            derived: &[#(#derived),*],
        }
    }
}

fn attribute(attribute: &AttributePlan) -> TokenStream {
    let location = number(attribute.location);
    let (is_stated, is_fed_as_floats) = (attribute.is_stated, attribute.is_fed_as_floats);
    quote! {
        ::shaderopt::internal::AttributePlan {
            location: #location,
            is_stated: #is_stated,
            is_fed_as_floats: #is_fed_as_floats,
        }
    }
}

fn block(block: &BlockPlan) -> TokenStream {
    let (name, binding, is_fixed) = (&block.name, number(block.binding), block.is_fixed);
    let (start, end) = (index(block.leaves.start), index(block.leaves.end));
    let members = block.members.iter().map(placement);
    quote! {
        ::shaderopt::internal::BlockPlan {
            name: #name,
            binding: #binding,
            leaves: #start..#end,
            is_fixed: #is_fixed,
            members: &[#(#members),*],
        }
    }
}

fn placement(member: &Placement) -> TokenStream {
    let (leaf, is_row_major) = (index(member.leaf), member.is_row_major);
    let (offset, elements) = (number(member.offset), number(member.elements));
    let (element_stride, matrix_stride) =
        (number(member.element_stride), number(member.matrix_stride));
    quote! {
        ::shaderopt::internal::Placement {
            leaf: #leaf,
            offset: #offset,
            elements: #elements,
            element_stride: #element_stride,
            matrix_stride: #matrix_stride,
            is_row_major: #is_row_major,
        }
    }
}
