//! The constant `ORIGIN`, which holds what `reload` needs to compile a program again.

use proc_macro2::TokenStream;
use quote::quote;
use shaderopt_core::Mode;
use shaderopt_core::internal::sorted_set;

use super::plan::range;
use crate::bindings::{Bindings, initializers, signatures};
use crate::disk::{digest_of_file, from_root};
use crate::embedding::Embedding;
use crate::rust::tokens::{ConstantPool, number};

/// An expression of the type `shaderopt::internal::Origin`. It refers to constants in `pool`.
pub fn expression(
    embedding: &Embedding,
    bindings: &Bindings,
    pool: &mut ConstantPool,
) -> TokenStream {
    let signatures = embedding.reflections().map(|reflection| {
        let (items, hashes): (Vec<_>, Vec<_>) = signatures(reflection).into_iter().unzip();
        let list = quote!(&[#((#items, #hashes)),*]);
        pool.name_of("SIGNATURES", &quote!(&[(&str, &str)]), &list)
    });
    let signatures = Vec::from_iter(signatures);
    let initializers = embedding.reflections().map(|reflection| {
        let all = initializers(reflection).into_iter().map(|(name, bits)| {
            let bits = bits.into_iter().map(number);
            quote!((#name, &[#(#bits),*]))
        });
        let ty = quote!(&[(&str, &[u32])]);
        pool.name_of("INITIALIZERS", &ty, &quote!(&[#(#all),*]))
    });
    let (blocks, leaves): (Vec<_>, Vec<_>) =
        (bindings.blocks.iter().map(|it| (&it.0, range(&it.1)))).unzip();
    let recipe = embedding.recipe.serialize(embedding.root);
    let mut variants = embedding.variants.iter();
    let is_optimized = variants.all(|variant| variant.combination.options.mode != Mode::Check);

    let outputs = embedding.variants.iter().map(|variant| variant.output);
    let files = outputs.flat_map(|output| output.files.iter().chain(&output.absent_files));
    let files = files.map(|file| (from_root(file, embedding.root), file));
    let mut files = sorted_set(files);
    files.dedup_by(|later, earlier| later.0 == earlier.0);
    let paths = files.iter().map(|(path, _)| path);
    let hashes = files.iter().map(|(_, file)| digest_of_file(file));
    quote! {
        ::shaderopt::internal::Origin {
            folder: ::core::option_env!("CARGO_MANIFEST_DIR"),
            recipe: &[#(#recipe),*],
            is_optimized: #is_optimized,
            files: &[#((#paths, #hashes)),*],
            signatures: &[#(#signatures),*],
            initializers: &[#(#initializers),*],
            blocks: &[#((#blocks, #leaves)),*],
        }
    }
}
