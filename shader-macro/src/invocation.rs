//! The two forms of a call: an expression, or modules.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Token, Visibility};

/// The arguments stay tokens here, so that a mistake in one module leaves the others standing.
pub enum Invocation {
    Expression(TokenStream),
    Modules(Vec<Module>),
}

pub struct Module {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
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

impl Parse for Module {
    fn parse(input: ParseStream) -> syn::Result<Module> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        input.parse::<Token![mod]>()?;
        let name: Ident = input.parse()?;
        let expected = |span: Span| syn::Error::new(span, "expected the arguments, in braces");
        let body: Group = input.parse().map_err(|error| expected(error.span()))?;
        if body.delimiter() != Delimiter::Brace {
            return Err(expected(body.span()));
        }
        Ok(Module {
            attributes,
            visibility,
            name,
            arguments: body.stream(),
        })
    }
}
