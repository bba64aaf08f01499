//! Turns the generated items of each program into the text of a Rust module.

use std::slice::from_ref;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{TokenStreamExt, quote};
use shaderopt_embed::names::{Case, identifier};
use shaderopt_embed::rust::{self, Marker, Programs, Sharing, replace_markers};
use shaderopt_embed::{Embedding, Flavor};

use crate::print::{print, print_nested};
use crate::unit::Unit;

/// Stands on a line of its own where a marker was, while a module is printed.
const PLACEHOLDER: &str = "shareable;";

/// The text that the cache stores for a program: its module, already printed, as that is slow.
///
/// What becomes of a [`Marker`] depends on the other programs, so each is kept as four fields between
/// zero bytes: its name, hash and path, and the text of its items. No printed token has a zero byte.
pub fn generate(unit: &Unit, embedding: &Embedding) -> Result<String, String> {
    let (items, mut markers) = (rust::items(embedding)?, Vec::new());
    let items = replace_markers(items, from_ref(&unit.module), &mut |marker, items| {
        let Marker { name, hash, path } = marker;
        let (items, path) = (print_nested(items, path.len()), path.join("::"));
        markers.push(format!("\0{name}\0{hash}\0{path}\0{items}\0"));
        PLACEHOLDER.parse().expect("it is valid Rust")
    });
    let (mut text, mut markers) = (String::new(), markers.iter());
    for line in module(unit, items).split_inclusive('\n') {
        let is_placeholder = line.trim_ascii() == PLACEHOLDER;
        text += (is_placeholder.then(|| markers.next()).flatten()).map_or(line, String::as_str);
    }
    Ok(text)
}

/// The finished module of each program, from the text that [`generate`] returned for it.
pub fn modules<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut sharing = Sharing::default();
    let finish = |text: &str| {
        let mut module = String::new();
        // Each run of ordinary text is followed by the four fields of a marker, or by the end.
        for fields in Vec::from_iter(text.split('\0')).chunks(5) {
            module += fields[0];
            let &[_, name, hash, path, items] = fields else {
                break;
            };
            let marker = Marker {
                name: name.to_owned(),
                hash: hash.to_owned(),
                path: path.split("::").map(str::to_owned).collect(),
            };
            let depth = marker.path.len();
            match sharing.substitute(marker) {
                None => module += items,
                Some(nothing) if nothing.is_empty() => {}
                Some(alias) => module += &print_nested(alias, depth),
            }
        }
        module
    };
    texts.map(finish).collect()
}

/// The struct `type_name`, with a field for each of `units`.
pub fn programs_struct(type_name: &str, units: &[Unit], flavor: Flavor) -> Result<String, String> {
    if flavor == Flavor::SelfContained {
        return Err("`programs_struct` needs `runtime(true)`".to_owned());
    }
    let mut programs = Programs::default();
    for unit in units {
        programs.add(&name(unit), unit.recipe.as_ref()?, &TokenStream::new());
    }
    let type_name = Ident::new(&identifier(type_name, Case::Camel), Span::call_site());
    Ok(print(programs.definition(&quote!(pub), &type_name, false)))
}

fn module(unit: &Unit, items: TokenStream) -> String {
    let name = name(unit);
    let doc = rust::module_doc(&unit.name);
    let lints = rust::allowed_lints();
    let mut module = quote!(#doc #lints pub mod #name);
    module.append(Group::new(Delimiter::Brace, items));
    print(module)
}

fn name(unit: &Unit) -> Ident {
    Ident::new(&unit.module, Span::call_site())
}
