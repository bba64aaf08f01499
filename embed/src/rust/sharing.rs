//! Makes equal structs the same Rust type across the programs of one `shader!` call or one `Build`,
//! so that one `Camera` value serves every program that declares that block.
//!
//! Each program is generated and cached on its own, so its tokens define all its structs. Each
//! definition is wrapped in a marker, `shareable! { Name "hash" items }`. When the modules are put
//! together, the first marker with a given hash is replaced with its items, and every later one
//! with a type alias of that first type. An `impl` for such structs has the name `_`, and its later
//! markers are replaced with nothing.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;

use super::tokens::ident;
use crate::digest::digest;

/// Writes the markers for one module. It remembers the hash of each struct, by name.
#[derive(Default)]
pub struct Shareable(HashMap<String, String>);

impl Shareable {
    /// Wraps the `items` that define the struct `name` in a marker. `nested` names the structs in
    /// its fields, which must have been marked already, since their hashes are part of its own.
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

    /// The hash of a struct that has been marked.
    pub fn hash(&self, name: &str) -> &[u8] {
        self.0[name].as_bytes()
    }
}

/// Wraps an `impl` in a marker, so that it is kept only once for the structs with these `hashes`.
pub fn once_for(hashes: &[&[u8]], implementation: &TokenStream) -> TokenStream {
    let hash = digest(hashes);
    quote!(shareable! { _ #hash #implementation })
}

/// What a marker says about the items in it.
#[derive(Debug)]
pub struct Marker {
    /// The name of the struct, or `_` for an `impl`.
    pub name: String,
    /// Equal for the items that can stand for each other.
    pub hash: String,
    /// The path to the module that holds the marker, from the parent of the programs' modules.
    pub path: Vec<String>,
}

/// Replaces each marker in the `items` of the module at `path`, and in nested modules. `replace` is
/// also given the items in the marker.
pub fn replace_markers(
    items: TokenStream,
    path: &[String],
    replace: &mut dyn FnMut(Marker, TokenStream) -> TokenStream,
) -> TokenStream {
    let mut replaced: Vec<TokenTree> = Vec::new();
    for token in items {
        match (&replaced[..], token) {
            ([.., TokenTree::Ident(word), TokenTree::Ident(name)], TokenTree::Group(body))
                if word == "mod" =>
            {
                let path = [path, &[name.to_string()]].concat();
                let items = replace_markers(body.stream(), &path, replace);
                replaced.push(Group::new(Delimiter::Brace, items).into());
            }
            ([.., TokenTree::Ident(word), TokenTree::Punct(_)], TokenTree::Group(mark))
                if word == "shareable" =>
            {
                replaced.truncate(replaced.len() - 2);
                let mut tokens = mark.stream().into_iter();
                let mut next = || tokens.next().map_or(String::new(), |it| it.to_string());
                let (name, hash, path) = (next(), next(), path.to_vec());
                replaced.extend(replace(Marker { name, hash, path }, tokens.collect()));
            }
            (_, token) => replaced.push(token),
        }
    }
    replaced.into_iter().collect()
}

/// For each hash seen so far, the path to the module that has the items.
#[derive(Debug, Default)]
pub struct Sharing(HashMap<String, Vec<String>>);

impl Sharing {
    /// Replaces the markers in the `items` of the module `name`. A module that `is_conditional` has
    /// a `cfg` attribute and may not be compiled, so later modules do not use its types.
    pub fn module(
        &mut self,
        name: &Ident,
        items: TokenStream,
        is_conditional: bool,
    ) -> TokenStream {
        let before = is_conditional.then(|| self.0.clone());
        let items = replace_markers(items, &[name.to_string()], &mut |marker, items| {
            self.substitute(marker).unwrap_or(items)
        });
        if let Some(before) = before {
            self.0 = before;
        }
        items
    }

    /// What takes the place of a marker's items, or `None` if they are the first of their kind and
    /// stay.
    pub fn substitute(&mut self, Marker { name, hash, path }: Marker) -> Option<TokenStream> {
        let Some(owner) = self.0.get(&hash) else {
            self.0.insert(hash, path);
            return None;
        };
        if name == "_" {
            return Some(TokenStream::new());
        }
        // Go up only as far as the common ancestor. If the call stands inside a function, a path
        // through that function's scope would not resolve.
        let common = path.iter().zip(owner).take_while(|(a, b)| a == b).count();
        let up = "super::".repeat(path.len() - common);
        let down = String::from_iter(owner[common..].iter().flat_map(|module| [module, "::"]));
        // A `pub use` would also import a constant of the same name, as the block `U` has one.
        let alias = format!(
            "#[doc = \"The same type as in an earlier program that declares it alike.\"]
            pub type {name} = {up}{down}{name};"
        );
        Some(alias.parse().expect("these are all identifiers"))
    }
}
