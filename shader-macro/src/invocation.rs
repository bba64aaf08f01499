//! Parses the two forms of a call of `shader!`: an expression, or a list of modules.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{Token, token};

/// The arguments are parsed later, so that a mistake in one module does not affect the others.
pub enum Invocation {
    Expression(TokenStream),
    Modules(Vec<Module>),
}

pub struct Module {
    pub attributes: Vec<TokenTree>,
    pub has_doc: bool,
    /// Whether the module has a `cfg` or `cfg_attr` attribute, which may remove it.
    pub is_conditional: bool,
    pub visibility: Vec<TokenTree>,
    pub name: Ident,
    pub arguments: TokenStream,
}

impl Parse for Invocation {
    fn parse(input: ParseStream) -> syn::Result<Invocation> {
        if !starts_module(input) {
            return Ok(Invocation::Expression(input.parse()?));
        }
        let mut modules = Vec::new();
        while !input.is_empty() {
            modules.push(input.parse()?);
        }
        Ok(Invocation::Modules(modules))
    }
}

fn starts_module(input: ParseStream) -> bool {
    input.peek(Token![#]) || input.peek(Token![pub]) || input.peek(Token![mod])
}

/// Parses the brackets of an attribute, and returns the name at their start.
fn attribute_name(input: ParseStream) -> syn::Result<String> {
    let inside;
    syn::bracketed!(inside in input);
    let name = inside.cursor().ident();
    Ok(name.map_or(String::new(), |(name, _)| name.to_string()))
}

impl Parse for Module {
    fn parse(input: ParseStream) -> syn::Result<Module> {
        let mut attributes = Vec::new();
        let mut names = Vec::new();
        while input.peek(Token![#]) {
            attributes.push(input.parse()?);
            names.push(attribute_name(&input.fork())?);
            attributes.push(input.parse()?);
        }
        let mut visibility = Vec::new();
        while input.peek(Token![pub]) || input.peek(token::Paren) {
            visibility.push(input.parse()?);
        }
        input.parse::<Token![mod]>()?;
        let name: Ident = input.parse()?;
        let expected = |span: Span| syn::Error::new(span, "expected the arguments, in braces");
        let body: Group = input.parse().map_err(|error| expected(error.span()))?;
        if body.delimiter() != Delimiter::Brace {
            return Err(expected(body.span()));
        }
        Ok(Module {
            attributes,
            has_doc: names.iter().any(|name| name == "doc"),
            is_conditional: names.iter().any(|name| name.starts_with("cfg")),
            visibility,
            name,
            arguments: body.stream(),
        })
    }
}
