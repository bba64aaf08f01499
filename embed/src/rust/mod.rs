//! Generates the Rust items in a program's module.
//!
//! The items need only `core`, and in [`Flavor::Runtime`] the crate `shaderopt`. They have no
//! `unsafe`, and are valid in every edition from 2018 on.

mod duties;
mod keys;
mod pipeline;
mod programs;
mod reflection;
mod runtime;
mod shaders;
mod shared_types;
mod sharing;
mod structs;
mod tokens;
mod variants;
mod wgsl;

pub use programs::Programs;
pub use shaders::{literal, placeholders};
pub use shared_types::all as shared_types;
pub use sharing::{Marker, Sharing, replace_markers};

use proc_macro2::TokenStream;
use quote::quote;

use crate::embedding::{Embedding, Flavor};

const NEEDS_RUNTIME: &str = "`precompute` needs the crate `shaderopt`, whose `Uniforms` computes the new uniforms\n  \
    = help: use `shaderopt::shader!` or `Build::runtime`, with that crate's feature `precompute`";

const USUALLY_NEEDS_RUNTIME: &str = "`usually` needs the crate `shaderopt`, which chooses a program by the values in `Uniforms`\n  \
    = help: use `shaderopt::shader!` or `Build::runtime`";

const SHARING_NEEDS_RUNTIME: &str = "`shared_blocks` needs the crate `shaderopt`, as it changes the fields of `Uniforms`\n  \
    = help: use `shaderopt::shader!` or `Build::runtime`";

/// The `#[allow]` attribute for the module around [`items`]. No application uses every item, and
/// the other lints would complain about names and numbers that the shader's author chose.
pub fn allowed_lints() -> TokenStream {
    quote! {
        #[allow(
            dead_code, non_camel_case_types, non_snake_case, non_upper_case_globals, unused_imports,
            clippy::approx_constant, clippy::enum_variant_names, clippy::excessive_precision,
            clippy::large_const_arrays, clippy::large_stack_arrays, clippy::module_inception,
            clippy::pub_underscore_fields, clippy::struct_excessive_bools,
            clippy::struct_field_names, clippy::unreadable_literal, clippy::upper_case_acronyms,
            clippy::cast_lossless, clippy::derivable_impls, clippy::large_types_passed_by_value,
            clippy::too_many_lines, clippy::type_complexity, clippy::used_underscore_binding,
            clippy::single_range_in_vec_init
        )]
    }
}

/// The documentation attribute for the module of the program `name`.
pub fn module_doc(name: &str) -> TokenStream {
    let doc = format!("The shader program {}.", tokens::code(name));
    quote!(#[doc = #doc])
}

/// The contents of a program's module. In [`Flavor::Runtime`] they are not yet valid Rust: the
/// caller must replace their [`Marker`]s, as [`Sharing`] tells it to.
///
/// # Errors
/// If the program cannot have typed [bindings](crate::bindings), or if it needs them for
/// `precompute`, `usually` or `shared_blocks` and the module is self-contained.
pub fn items(embedding: &Embedding) -> Result<TokenStream, String> {
    let mut items = if embedding.has_variants() {
        variants::items(embedding)
    } else {
        let code = |index: usize| literal(embedding.codes[index]);
        shaders::constants(embedding, &embedding.variants[0], &code, 0)
    };
    items.extend([
        shaders::files(&embedding.files),
        reflection::items(&embedding.interface, embedding.flavor, 0),
        reflection::lists(&embedding.interface, embedding.flavor),
    ]);
    match embedding.flavor {
        Flavor::SelfContained if embedding.precomputes() => return Err(NEEDS_RUNTIME.to_owned()),
        Flavor::SelfContained if embedding.specializes() => {
            return Err(USUALLY_NEEDS_RUNTIME.to_owned());
        }
        Flavor::SelfContained if !embedding.recipe.shared_blocks.is_empty() => {
            return Err(SHARING_NEEDS_RUNTIME.to_owned());
        }
        Flavor::SelfContained => items.extend(shared_types::copy_for(embedding)),
        Flavor::Runtime => items.extend(runtime::items(embedding)?),
    }
    Ok(items)
}
