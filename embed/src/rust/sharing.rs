//! Makes equal structs one type within a `shader!` call or a `Build`.
//!
//! Programs are generated and cached one by one, so each has all its structs, marked as
//! `shareable! { Name "hash" items }`. The first with a hash keeps its items, and the others
//! re-export that type.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;

use super::tokens::ident;
use crate::digest::digest;

/// The hashes of the structs in one module, by name.
#[derive(Default)]
pub struct Shareable(HashMap<String, String>);

impl Shareable {
    /// `nested` names the structs in its fields, which have been marked before.
    pub fn mark<'a>(
        &mut self,
        name: &str,
        nested: impl Iterator<Item = &'a str>,
        items: TokenStream,
    ) -> TokenStream {
        let text = items.to_string();
        let mut parts = vec![text.as_bytes()];
        parts.extend(nested.map(|name| self.0[name].as_bytes()));
        let hash = digest(&parts);
        self.0.insert(name.to_owned(), hash.clone());
        let name = ident(name);
        quote!(shareable! { #name #hash #items })
    }
}

/// The structs of the modules so far: for each hash, the path from their parent to its module.
#[derive(Debug, Default)]
pub struct Sharing(HashMap<String, Vec<Ident>>);

impl Sharing {
    /// Resolves the marks in the `items` of the next module. One that is `conditional`, and so may
    /// not be compiled, lends its types to no other.
    pub fn module(
        &mut self,
        name: &Ident,
        items: TokenStream,
        is_conditional: bool,
    ) -> TokenStream {
        let before = is_conditional.then(|| self.0.clone());
        let items = self.resolve(items, &mut vec![name.clone()]);
        if let Some(before) = before {
            self.0 = before;
        }
        items
    }

    fn resolve(&mut self, items: TokenStream, path: &mut Vec<Ident>) -> TokenStream {
        let mut resolved: Vec<TokenTree> = Vec::new();
        for token in items {
            match (&resolved[..], token) {
                ([.., TokenTree::Ident(word), TokenTree::Ident(name)], TokenTree::Group(body))
                    if word == "mod" =>
                {
                    path.push(name.clone());
                    let items = self.resolve(body.stream(), path);
                    resolved.push(Group::new(Delimiter::Brace, items).into());
                    path.pop();
                }
                ([.., TokenTree::Ident(word), TokenTree::Punct(_)], TokenTree::Group(mark))
                    if word == "shareable" =>
                {
                    resolved.truncate(resolved.len() - 2);
                    resolved.extend(self.define_or_use(mark.stream(), path));
                }
                (_, token) => resolved.push(token),
            }
        }
        resolved.into_iter().collect()
    }

    fn define_or_use(&mut self, mark: TokenStream, path: &[Ident]) -> TokenStream {
        let mut tokens = mark.into_iter();
        let name = tokens.next();
        let hash = tokens.next().map_or(String::new(), |hash| hash.to_string());
        let Some(owner) = self.0.get(&hash) else {
            self.0.insert(hash, path.to_vec());
            return tokens.collect();
        };
        // No further up than need be: a module inside a function cannot be named from another.
        let common = path.iter().zip(owner).take_while(|(a, b)| a == b).count();
        let up = path[common..].iter().map(|_| quote!(super));
        let down = &owner[common..];
        quote!(pub use #(#up::)* #(#down::)* #name;)
    }
}
