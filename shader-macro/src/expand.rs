//! Compiles the programs of a call, and gives the tokens that replace it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use shaderopt_core::embed::{self, Combination, Embedding, Message, rust};
use shaderopt_core::{Options, Output, Severity};
use syn::Error;

use crate::arguments::{Arguments, Form};
use crate::invocation::{Invocation, Module};
use crate::paths;

pub fn invocation(invocation: Invocation) -> TokenStream {
    match invocation {
        Invocation::Expression(arguments) => expression(arguments),
        Invocation::Modules(modules) => modules.into_iter().map(module).collect(),
    }
}

fn expression(tokens: TokenStream) -> TokenStream {
    let mut program = Program::new(Form::Expression, Span::call_site());
    let compiled = program.compile(tokens);
    let dependencies = program.dependencies();
    let stages = &program.arguments.stages;
    let texts: Vec<&str> = match &compiled {
        Ok(compiled) => {
            let (_, output) = &compiled[0];
            stages.iter().filter_map(|&s| output.text(s)).collect()
        }
        // The number of stages may not be known. An error has any type, and so has `unreachable!`.
        Err(error) => {
            let errors = program.errors(error);
            let is_hidden = program.arguments.is_guesswork;
            let value = is_hidden.then(|| quote!(::core::unreachable!()));
            return quote!({ #dependencies #errors #value });
        }
    };
    match texts.as_slice() {
        [text] => quote!({ #dependencies #text }),
        _ => quote!({ #dependencies [#(#texts),*] }),
    }
}

fn module(module: Module) -> TokenStream {
    let Module {
        attributes,
        visibility,
        name,
        arguments,
    } = module;
    let mut program = Program::new(Form::Module, name.span());
    let items = match program.compile(arguments) {
        Ok(compiled) => {
            let outputs: Vec<_> = compiled.iter().map(|(c, output)| (c, output)).collect();
            let root = paths::manifest_folder();
            rust::items(&Embedding::new(&program.arguments.recipe, &outputs, &root))
        }
        // rustc does not report the names that are missing from a module with an error in it.
        Err(error) => {
            let mut items = rust::placeholders(&program.arguments.stages);
            items.extend(program.errors(&error));
            items
        }
    };
    let dependencies = program.dependencies();
    let has_doc = attributes.iter().any(|one| one.path().is_ident("doc"));
    let doc = (!has_doc).then(|| rust::module_doc(&name.to_string()));
    let lints = rust::allowed_lints();
    quote! {
        #(#attributes)* #doc #lints
        #visibility mod #name { #dependencies #items }
    }
}

struct Program {
    arguments: Arguments,
    /// Where an error points if it is not about one source.
    span: Span,
    files: BTreeSet<PathBuf>,
}

impl Program {
    fn new(form: Form, span: Span) -> Program {
        Program {
            arguments: Arguments::new(form),
            span,
            files: BTreeSet::new(),
        }
    }

    fn compile(&mut self, tokens: TokenStream) -> syn::Result<Vec<(Combination, Output)>> {
        self.arguments.parse(tokens, self.span)?;
        let recipe = &self.arguments.recipe;
        let defaults = Options::from_env();
        let defaults = defaults.map_err(|e| Error::new(self.span, &e.diagnostics[0].message))?;
        let combinations = recipe.combinations(&defaults);
        let combinations = combinations.map_err(|message| Error::new(self.span, message))?;

        let mut results = Vec::new();
        for combination in &combinations {
            let result = shaderopt_core::optimize(&recipe.sources, &combination.options);
            self.files.extend(match &result {
                Ok(output) => output.files.clone(),
                Err(error) => error.files.clone(),
            });
            results.push(result);
        }
        self.report(&embed::messages(&combinations, &results))?;
        let outputs = results.into_iter().flatten();
        Ok(combinations.into_iter().zip(outputs).collect())
    }

    /// Prints the warnings, since a stable macro cannot raise one, and returns the errors.
    fn report(&self, messages: &[Message]) -> syn::Result<()> {
        let mut errors: Option<Error> = None;
        for message in messages {
            let mut text = message.diagnostic.rendered_without_severity().to_owned();
            if let Some(variants) = message.variants() {
                text = embed::with_note(&text, &format!("in {variants}"));
            }
            if message.diagnostic.severity == Severity::Warning {
                eprintln!("warning: {text}\n");
                continue;
            }
            let error = Error::new(self.origin(message.diagnostic.file.as_deref()), text);
            match &mut errors {
                Some(errors) => errors.combine(error),
                None => errors = Some(error),
            }
        }
        errors.map_or(Ok(()), Err)
    }

    fn origin(&self, file: Option<&str>) -> Span {
        let mut origins = self.arguments.origins.iter();
        let origin = origins.find(|(path, _)| Some(path.as_path()) == file.map(Path::new));
        origin.map_or(self.span, |&(_, span)| span)
    }

    /// Without the calling file we may have missed the shader. The build will tell; the editor
    /// must not.
    fn errors(&self, error: &Error) -> TokenStream {
        if self.arguments.is_guesswork {
            return unless_in_editor(error);
        }
        error.to_compile_error()
    }

    /// Items that make Cargo build again when a file or a variable changes, and cost no bytes.
    fn dependencies(&self) -> TokenStream {
        let files = self.files.iter().filter_map(|file| file.to_str());
        let variables = &self.arguments.values.variables;
        quote! {
            #(const _: &[u8] = ::core::include_bytes!(#files);)*
            #(const _: ::core::option::Option<&str> = ::core::option_env!(#variables);)*
            const _: ::core::option::Option<&str> = ::core::option_env!("SHADEROPT");
        }
    }
}

fn unless_in_editor(error: &Error) -> TokenStream {
    let errors = error.clone().into_iter().map(Error::into_compile_error);
    quote!(#(#[cfg(not(rust_analyzer))] #errors)*)
}
