//! The constants that hold a program's GLSL, such as `VERTEX` and `STAGES`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use shaderopt_core::Stage;

use super::tokens::{ident, index, number};
use super::{duties, shared_types};
use crate::embedding::{Compiled, Embedding};
use crate::stages;

/// The constants of one `variant`, for a module that lies `depth` levels below the program's.
/// `text` gives the expression for an index into [`Embedding::texts`].
pub fn constants(
    embedding: &Embedding,
    variant: &Compiled,
    text: &dyn Fn(usize) -> TokenStream,
    depth: usize,
) -> TokenStream {
    let shaders = variant.shaders.iter();
    let shaders: Vec<_> = shaders.map(|&(stage, at)| (stage, text(at))).collect();
    let report = variant.output.report.to_string();
    let mut constants = stage_constants(&shaders, &variant.digest, &report);
    if embedding.is_translated {
        let types = shared_types::path(embedding.flavor, depth);
        constants.extend(duties::list(&variant.output.reflection.duties, &types));
    }
    constants
}

/// Empty constants for a program that did not compile. They have the right types, so that the code
/// which uses them gives no further errors.
pub fn placeholders(stages: &[Stage]) -> TokenStream {
    let shaders: Vec<_> = stages.iter().map(|&stage| (stage, quote!(""))).collect();
    TokenStream::from_iter([stage_constants(&shaders, "", ""), files(&[])])
}

fn stage_constants(shaders: &[(Stage, TokenStream)], digest: &str, report: &str) -> TokenStream {
    let mut constants = TokenStream::new();
    let mut pairs = Vec::new();
    for (stage, text) in shaders {
        let (name, doc) = (stage_constant(*stage), stage_doc(*stage));
        constants.extend(quote!(#[doc = #doc] pub const #name: &str = #text;));
        let gl_enum = number(stages::names(*stage).gl_enum);
        pairs.push(quote!((#gl_enum, #name)));
    }
    let count = index(shaders.len());
    quote! {
        #constants
        #[doc = "For each stage in pipeline order, the argument to `glCreateShader` and the GLSL."]
        pub const STAGES: [(u32, &str); #count] = [#(#pairs),*];
        #[doc = "A hash of all stages, which can serve as the key of a cached program binary."]
        pub const DIGEST: &str = #digest;
        #[doc = "What the optimizer did, for people to read."]
        pub const REPORT: &str = #report;
    }
}

pub fn files(files: &[String]) -> TokenStream {
    quote! {
        #[doc = "Every file that the program is made from."]
        pub const FILES: &[&str] = &[#(#files),*];
    }
}

/// The name of the constant with the GLSL of `stage`, such as `VERTEX`.
pub fn stage_constant(stage: Stage) -> Ident {
    ident(&stages::names(stage).keyword.to_ascii_uppercase())
}

pub fn stage_doc(stage: Stage) -> String {
    format!("The GLSL of the `{}` stage.", stages::names(stage).keyword)
}
