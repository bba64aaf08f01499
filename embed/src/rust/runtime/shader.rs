//! The type `Shader` of a program, and its implementation of the trait `shaderopt::Shader`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{origin, plan, specialized};
use crate::Api;
use crate::bindings::Bindings;
use crate::embedding::{Compiled, Embedding, Group};
use crate::rust::tokens::{ConstantPool, ident, index};
use crate::rust::{keys, reflection};

/// `derive` is the trait's method that computes precomputed uniforms, if the program has any.
///
/// # Errors
/// If `Uniforms` cannot tell when to use a specialized program.
pub fn items(
    embedding: &Embedding,
    bindings: &Bindings,
    derive: Option<TokenStream>,
) -> Result<TokenStream, String> {
    let (key, key_definition) = key(embedding);
    let group = embedding.group(Api::OpenGl);
    let lookup = lookup(
        embedding,
        group,
        "variants",
        "VARIANTS",
        &quote!(::shaderopt::Variant),
    );
    let mut pool = ConstantPool::default();
    let entry = |position| entry(embedding, bindings, position, &mut pool);
    let entries: Vec<TokenStream> = group
        .into_iter()
        .flat_map(Group::by_preference)
        .map(entry)
        .collect::<Result<_, _>>()?;
    let count = index(entries.len());
    let targets = index(group.map_or(1, |group| group.targets.len().max(1)));
    // Each leaf becomes an inline constant, because rustc limits the steps that evaluating one
    // constant may take, and checking the C strings of a long list would exceed the limit.
    let leaves = bindings.leaves.iter();
    let leaves = leaves.map(|leaf| reflection::variable(&leaf.variable, &quote!(::shaderopt)));
    let origin = origin::expression(embedding, bindings, &mut pool);
    let constants = pool.items;
    Ok(quote! {
        #key_definition
        #[doc = "The program as a type, for code that is generic over `shaderopt::Shader`."]
        #[derive(Clone, Copy, Debug)]
        pub struct Shader;
        impl ::shaderopt::Shader for Shader {
            type Key = #key;
            type Uniforms = Uniforms;
            type Layout = Layout;
            const NAME: &'static str = ::core::module_path!();
            const UNIFORMS: &'static [::shaderopt::Variable] = UNIFORMS;
            const ATTRIBUTES: &'static [::shaderopt::Variable] = ATTRIBUTES;
            const OUTPUTS: &'static [::shaderopt::Variable] = OUTPUTS;
            const BLOCKS: &'static [::shaderopt::Block] = BLOCKS;
            const VARIANTS: &'static [::shaderopt::Variant] = &VARIANTS;
            const LEAVES: &'static [::shaderopt::Variable] = &[#(const { #leaves }),*];
            const TARGETS: usize = #targets;
            const ORIGIN: ::shaderopt::internal::Origin = #origin;
            #lookup
            #derive
        }
        static VARIANTS: [::shaderopt::Variant; #count] = [#(#entries),*];
        #constants
    })
}

/// The type of the key, and its definition if it is not `()`. The key has no field for the target,
/// since the context or the device decides the target.
fn key(embedding: &Embedding) -> (TokenStream, Option<TokenStream>) {
    if embedding.dimensions.is_empty() {
        return (quote!(()), None);
    }
    (
        quote!(Key),
        Some(keys::key_type(&Vec::from_iter(&embedding.dimensions))),
    )
}

/// The method `name`, which gives the part of the static `table` that a key selects. The table has
/// the variants of `group` [by preference](Group::by_preference), and its entries have the type `ty`.
pub fn lookup(
    embedding: &Embedding,
    group: Option<&Group>,
    name: &str,
    table: &str,
    ty: &TokenStream,
) -> TokenStream {
    let (name, table, (key, _)) = (ident(name), ident(table), key(embedding));
    let Some(group) = group.filter(|_| !embedding.dimensions.is_empty()) else {
        let pattern = if embedding.dimensions.is_empty() {
            quote!(())
        } else {
            quote!(_)
        };
        return quote!(fn #name(#pattern: #key) -> &'static [#ty] { &#table });
    };
    let targets = group.targets.len().max(1);
    let first = keys::key_index(&Vec::from_iter(&embedding.dimensions), targets);
    let count = index(targets);
    quote!(fn #name(key: Key) -> &'static [#ty] { &#table[#first..][..#count] })
}

/// The path from the program's module to the constants of `variant`, with a final `::`.
pub fn path_to(embedding: &Embedding, variant: &Compiled) -> Option<TokenStream> {
    embedding.has_variants().then(|| {
        let name = ident(&variant.module);
        quote!(variants::#name::)
    })
}

/// The `shaderopt::Variant` for the variant at `position`.
fn entry(
    embedding: &Embedding,
    bindings: &Bindings,
    position: usize,
    pool: &mut ConstantPool,
) -> Result<TokenStream, String> {
    let variant = &embedding.variants[position];
    let module = path_to(embedding, variant);
    let duties = embedding.is_translated.then(|| quote!(#module DUTIES));
    let duties = duties.unwrap_or(quote!(&[]));
    let target = variant.target().map_or(quote!(None), |target| {
        let target = reflection::target(target.version(), &quote!(::shaderopt));
        quote!(Some(#target))
    });
    let plan = plan::expression(bindings, variant);
    let plan = pool.name_of("PLAN", &quote!(::shaderopt::internal::Plan), &plan);
    let (name, position) = (variant.combination.name(), index(position));
    let specialized = specialized::expression(embedding, bindings, variant, pool)?;
    Ok(quote! {
        ::shaderopt::Variant {
            name: #name,
            target: #target,
            stages: &#module STAGES,
            digest: #module DIGEST,
            duties: #duties,
            specialized: #specialized,
            position: #position,
            plan: &#plan,
        }
    })
}
