//! The constants that hold a program's code, such as `VERTEX` and `STAGES`.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, TokenStream, TokenTree};
use quote::quote;
use shaderopt_core::Stage;
use shaderopt_core::internal::{HAS_SPIRV, HAS_WGSL};

use super::tokens::{ident, index, number};
use super::{duties, pipeline, shared_types, wgsl};
use crate::Api;
use crate::embedding::{Code, Compiled, Embedding};
use crate::stages;

/// The constants of one `variant`, for a module that lies `depth` levels below the program's.
/// `code` gives the expression for an index into [`Embedding::codes`].
pub fn constants(
    embedding: &Embedding,
    variant: &Compiled,
    code: &dyn Fn(usize) -> TokenStream,
    depth: usize,
) -> TokenStream {
    let shaders = variant.shaders.iter();
    let shaders: Vec<_> = shaders.map(|&(stage, at)| (stage, code(at))).collect();
    let (api, report) = (variant.combination.api(), variant.output.report.to_string());
    let mut constants = stage_constants(api, &shaders, &variant.digest, &report);
    let types = shared_types::path(embedding.flavor, depth);
    if embedding.is_translated {
        constants.extend(duties::list(&variant.output.reflection.duties, &types));
    }
    constants.extend(variant.output.pipeline.iter().map(|one| match api {
        Api::WebGpu if HAS_WGSL => wgsl::constant(one, &types),
        Api::Vulkan if HAS_SPIRV => pipeline::constant(one, &types),
        _ => unreachable!("only SPIR-V and WGSL have a pipeline"),
    }));
    constants
}

/// Empty constants for a program that did not compile. They have the right types, so that the code
/// which uses them gives no further errors.
pub fn placeholders(api: Api, stages: &[Stage]) -> TokenStream {
    let empty = literal(match api {
        Api::OpenGl | Api::WebGpu => Code::Text(""),
        Api::Vulkan => Code::Words(&[]),
    });
    let shaders: Vec<_> = stages.iter().map(|&stage| (stage, empty.clone())).collect();
    TokenStream::from_iter([stage_constants(api, &shaders, "", ""), files(&[])])
}

/// An expression for `code`, whose type is `&str` or `&[u32]`.
pub fn literal(code: Code) -> TokenStream {
    let words = match code {
        Code::Text(text) => return quote!(#text),
        Code::Words(words) => words,
    };
    // The suffix spares rustc a type variable for each of many thousands of words.
    let mut list: Vec<TokenTree> = Vec::with_capacity(2 * words.len());
    let comma = Punct::new(',', Spacing::Alone);
    for &word in words {
        list.push(Literal::u32_suffixed(word).into());
        list.push(comma.clone().into());
    }
    let list = Group::new(Delimiter::Bracket, list.into_iter().collect());
    quote!(#list.as_slice())
}

/// The type of a stage's code for `api`, without the reference to it.
pub fn code_type(api: Api) -> TokenStream {
    match api {
        Api::OpenGl | Api::WebGpu => quote!(str),
        Api::Vulkan => quote!([u32]),
    }
}

fn stage_constants(
    api: Api,
    shaders: &[(Stage, TokenStream)],
    digest: &str,
    report: &str,
) -> TokenStream {
    let (ty, mut constants) = (code_type(api), TokenStream::new());
    let mut pairs = Vec::new();
    for (stage, code) in shaders {
        let (name, doc) = (stage_constant(*stage), stage_doc(api, *stage));
        constants.extend(quote!(#[doc = #doc] pub const #name: &#ty = #code;));
        let kind = number(api.stage_number(*stage));
        pairs.push(quote!((#kind, #name)));
    }
    let (count, doc) = (index(shaders.len()), stages_doc(api));
    quote! {
        #constants
        #[doc = #doc]
        pub const STAGES: [(u32, &#ty); #count] = [#(#pairs),*];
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

/// The name of the constant with the code of `stage`, such as `VERTEX`.
pub fn stage_constant(stage: Stage) -> Ident {
    ident(&stages::names(stage).keyword.to_ascii_uppercase())
}

pub fn stage_doc(api: Api, stage: Stage) -> String {
    let language = match api {
        Api::OpenGl => "GLSL",
        Api::Vulkan => "SPIR-V",
        Api::WebGpu => "WGSL",
    };
    format!(
        "The {language} of the `{}` stage.",
        stages::names(stage).keyword
    )
}

pub fn stages_doc(api: Api) -> &'static str {
    match api {
        Api::OpenGl => {
            "For each stage in pipeline order, the argument to `glCreateShader` and the GLSL."
        }
        Api::Vulkan => {
            "For each stage in pipeline order, its `VkShaderStageFlagBits` and its SPIR-V."
        }
        Api::WebGpu => "For each stage in pipeline order, its `GPUShaderStage` flag and its WGSL.",
    }
}
