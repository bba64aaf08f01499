//! The implementation of the trait `shaderopt::vulkan::VulkanShader`, for a program with Vulkan
//! targets.

use proc_macro2::TokenStream;
use quote::quote;

use super::{buffers, shader, specialized};
use crate::Api;
use crate::bindings::Bindings;
use crate::embedding::Embedding;
use crate::rust::tokens::{ConstantPool, index, number};

/// # Errors
/// If `Uniforms` cannot fill the buffers of a variant.
pub fn items(
    embedding: &Embedding,
    bindings: &Bindings,
    pool: &mut ConstantPool,
) -> Result<Option<TokenStream>, String> {
    let Some(group) = embedding.group(Api::Vulkan) else {
        return Ok(None);
    };
    let ty = quote!(::shaderopt::vulkan::Variant);
    let entry = |position| entry(embedding, bindings, position, pool);
    let entries: Vec<TokenStream> = group
        .by_preference()
        .into_iter()
        .map(entry)
        .collect::<Result<_, _>>()?;
    let lookup = shader::lookup(
        embedding,
        Some(group),
        "vulkan_variants",
        "VULKAN_VARIANTS",
        &ty,
    );
    let (count, globals) = (index(entries.len()), globals_method(embedding));
    Ok(Some(quote! {
        impl ::shaderopt::vulkan::VulkanShader for Shader {
            const VULKAN_VARIANTS: &'static [#ty] = &VULKAN_VARIANTS;
            #lookup
        }
        static VULKAN_VARIANTS: [#ty; #count] = [#(#entries),*];
        #globals
    }))
}

/// The `shaderopt::vulkan::Variant` for the variant at `position`.
fn entry(
    embedding: &Embedding,
    bindings: &Bindings,
    position: usize,
    pool: &mut ConstantPool,
) -> Result<TokenStream, String> {
    let variant = &embedding.variants[position];
    let module = shader::path_to(embedding, variant);
    let buffers = bindings.buffers(variant, embedding)?;
    let buffers = buffers::list(&buffers, variant.output, pool);
    let locations = buffers::locations(bindings, variant.output);
    let (name, position) = (variant.combination.name(), index(position));
    let specialized = specialized::expression(embedding, bindings, variant, pool)?;
    Ok(quote! {
        ::shaderopt::vulkan::Variant {
            name: #name,
            stages: &#module STAGES,
            digest: #module DIGEST,
            duties: #module DUTIES,
            pipeline: &#module PIPELINE,
            buffers: #buffers,
            specialized: #specialized,
            position: #position,
            locations: #locations,
        }
    })
}

/// `Uniforms::globals`, if any variant has that block. Its result fits the largest.
///
/// Stages that are not linked may each have such a block. One result could not serve them all, so the
/// method is then left out, and the application writes each of the variant's `buffers`.
fn globals_method(embedding: &Embedding) -> Option<TokenStream> {
    let mut largest = None;
    for pipeline in embedding.variants.iter().flat_map(|it| &it.output.pipeline) {
        let mut globals = pipeline.descriptors.iter().filter(|one| one.is_globals);
        largest = largest.max(globals.next().and_then(|one| one.size));
        if globals.next().is_some() {
            return None;
        }
    }
    let size = number(largest?);
    Some(quote! {
        impl Uniforms {
            #[doc = "The bytes of the block `Globals` in `variant`, which holds the uniforms outside blocks."]
            #[must_use]
            pub fn globals(&self, variant: &::shaderopt::vulkan::Variant) -> [u8; #size] {
                let mut bytes = [0; #size];
                if let Some(buffer) = variant.buffers.iter().find(|buffer| buffer.is_globals) {
                    <Shader as ::shaderopt::vulkan::VulkanShader>::write(variant, buffer, self, &mut bytes);
                }
                bytes
            }
        }
    })
}
