//! The tables with which Vulkan and WGSL variants turn `Uniforms` into bytes, and `Layout` into locations.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use shaderopt_core::internal::Kind;
use shaderopt_core::{BindingType, Output};

use super::plan;
use crate::bindings::{Bindings, Buffer, ValueSource};
use crate::rust::reflection::type_of;
use crate::rust::tokens::{ConstantPool, number, optional};

/// The name of a constant in `pool` that lists the `buffers` of `output`.
pub fn list(buffers: &[Buffer], output: &Output, pool: &mut ConstantPool) -> Ident {
    let buffers = buffers.iter().flat_map(|one| {
        let destinations = destinations(one, output).into_iter();
        destinations.map(move |destination| buffer(one, &destination, output))
    });
    pool.name_of(
        "BUFFERS",
        &quote!(&[::shaderopt::internal::Buffer]),
        &quote!(&[#(#buffers),*]),
    )
}

/// A slice with the first location of each attribute, if `output` declares it.
pub fn locations(bindings: &Bindings, output: &Output) -> TokenStream {
    let locations = bindings.attributes.iter().map(|attribute| {
        let mut inputs = output.pipeline.iter().flat_map(|one| &one.vertex_inputs);
        let first = inputs.find(|input| input.name == attribute.variable.name);
        optional(first.map(|input| input.location))
    });
    quote!(&[#(#locations),*])
}

/// The variant of `Destination` for each place that needs the bytes of `buffer`.
///
/// WGSL has a uniform buffer in place of the push constants. Stages that are not linked each have their own.
fn destinations(buffer: &Buffer, output: &Output) -> Vec<TokenStream> {
    let bound = |place: [u32; 3]| {
        let [set, binding, element] = place.map(number);
        quote!(Descriptor { set: #set, binding: #binding, element: #element })
    };
    if let Some((descriptor, element)) = buffer.descriptor {
        return vec![bound([descriptor.set, descriptor.binding, element])];
    }
    let entries = output.pipeline.iter().flat_map(|it| &it.bind_group_entries);
    let entries = entries.filter(|entry| matches!(entry.ty, BindingType::PushConstants { .. }));
    let in_wgsl = Vec::from_iter(entries.map(|entry| bound([entry.group, entry.binding, 0])));
    if in_wgsl.is_empty() {
        vec![quote!(PushConstants)]
    } else {
        in_wgsl
    }
}

/// An expression of the type `Buffer`.
fn buffer(buffer: &Buffer, destination: &TokenStream, output: &Output) -> TokenStream {
    let formulas = &output.reflection.precomputed;
    let (name, size) = (&buffer.name, number(buffer.size));
    let is_globals = buffer
        .descriptor
        .is_some_and(|(descriptor, _)| descriptor.is_globals);
    let (mut leaves, mut precomputed) = (Vec::new(), Vec::new());
    for (source, member) in &buffer.members {
        match *source {
            ValueSource::Leaf(at) => leaves.extend(plan::placement(at, member)),
            ValueSource::Precomputed(at) => {
                let ty = type_of(
                    Kind::Numbers(formulas[at].formula.shape),
                    &quote!(::shaderopt),
                );
                let placement = plan::placement(at, member);
                precomputed.push(quote!((#ty, #placement)));
            }
        }
    }
    quote!(::shaderopt::internal::Buffer {
        name: #name, destination: ::shaderopt::internal::Destination::#destination, size: #size,
        is_globals: #is_globals, leaves: &[#(#leaves),*], precomputed: &[#(#precomputed),*],
    })
}
