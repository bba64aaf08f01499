//! The constant `DUTIES`, which lists what the application must do on a target.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use shaderopt_core::Duty;

use super::tokens::{constant_value, ident, number, optional, scalar_variant};
use crate::duties::{FieldValue, Fields, describe, member_fields};
use crate::scalars;

/// `types` is the [path](super::shared_types::path) to the type `Duty`.
pub fn list(duties: &[Duty], types: &TokenStream) -> TokenStream {
    let duties = duties.iter().map(describe).map(|(kind, fields)| {
        let (kind, fields) = (ident(kind), braced(fields, types));
        quote!(#types::Duty::#kind #fields)
    });
    quote! {
        #[doc = "What the application must do on the target."]
        pub const DUTIES: &[#types::Duty] = &[#(#duties),*];
    }
}

/// `{ name: value, ... }`, or nothing for a duty without fields.
fn braced(fields: Fields, types: &TokenStream) -> Option<TokenStream> {
    let names = fields.iter().map(|(name, _)| ident(name));
    let values = fields.iter().map(|&(_, value)| expression(value, types));
    (!fields.is_empty()).then(|| quote!({ #(#names: #values),* }))
}

fn expression(value: FieldValue, types: &TokenStream) -> TokenStream {
    match value {
        FieldValue::Text(text) => quote!(#text),
        FieldValue::Number(value) => number(value).into_token_stream(),
        FieldValue::OptionalNumber(value) => optional(value),
        FieldValue::Flag(flag) => quote!(#flag),
        FieldValue::Constant(value) => {
            let variant = scalar_variant(scalars::type_of(value));
            let numbers = scalars::flatten(value).into_iter().map(constant_value);
            quote!(#types::Numbers::#variant(&[#(#numbers),*]))
        }
        FieldValue::Members(members) => {
            let members = members.iter().map(|one| braced(member_fields(one), types));
            quote!(&[#(#types::PlainMember #members),*])
        }
    }
}
