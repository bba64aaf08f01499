//! Compiles the programs in a call of `shader!`, and builds the tokens that replace the call.

use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use shaderopt_core::internal::{located, noted};
use shaderopt_core::{Options, Output, Severity};
use shaderopt_embed::disk::{Cache, Entry};
use shaderopt_embed::rust::{self, Programs, Sharing};
use shaderopt_embed::threads::{Cores, Threads};
use shaderopt_embed::{Batch, Code, Embedding, Flavor, Message, Record, common};
use syn::Error;

use crate::arguments::{Arguments, Form};
use crate::invocation::{Head, Invocation, Items, Module};
use crate::paths;

/// In the cache, this character follows the file name and the text of each warning. Neither can
/// contain it.
const END: char = '\0';

pub fn invocation(invocation: Invocation, flavor: Flavor) -> TokenStream {
    match invocation {
        Invocation::Expression(arguments) => expression(arguments, flavor),
        Invocation::Items(all) => items(all, flavor),
    }
}

fn items(
    Items {
        common,
        modules,
        structs,
    }: Items,
    flavor: Flavor,
) -> TokenStream {
    let (mut sharing, mut fields) = (Sharing::default(), Programs::default());
    let (mut tokens, mut programs) = (TokenStream::new(), Vec::new());
    for Module { head, arguments } in modules {
        let mut program = Program::new(Form::Module, flavor, head.name.span());
        let items = program.expand(common.clone(), arguments);
        tokens.extend(module(&head, &program, items, &mut sharing));
        fields.add(&head.name, &program.arguments.recipe, &head.conditions);
        programs.push(program);
    }
    tokens.extend(unknown_name(&programs).map(Error::into_compile_error));
    for Head {
        prefix,
        name,
        has_doc,
        ..
    } in structs
    {
        tokens.extend(match flavor {
            Flavor::Runtime => fields.definition(&prefix, &name, has_doc),
            Flavor::SelfContained => {
                let message = "a struct of programs needs `shaderopt::shader!`";
                Error::new(name.span(), message).into_compile_error()
            }
        });
    }
    tokens
}

/// The error for an option that names a resource which no program declares. We cannot tell that if a
/// program has failed.
fn unknown_name(programs: &[Program]) -> Option<Error> {
    let declared = programs
        .iter()
        .map(|program| program.declared_names.as_deref());
    let declared: String = declared.collect::<Option<_>>()?;
    programs.iter().find_map(|program| {
        let message = common::check_names(&program.arguments.recipe, &declared).err()?;
        Some(Error::new(program.span, message))
    })
}

fn expression(arguments: TokenStream, flavor: Flavor) -> TokenStream {
    let mut program = Program::new(Form::Expression, flavor, Span::call_site());
    // After an error we may not know the type that the value should have. `compile_error!` fits any
    // type. So does `unreachable!`, which is needed when the error is hidden from the editor.
    let value = program
        .expand(TokenStream::new(), arguments)
        .unwrap_or_else(|error| {
            let mut errors = program.errors(&error);
            if program.arguments.is_guesswork {
                errors.extend(quote!(::core::unreachable!()));
            }
            errors
        });
    let dependencies = program.dependencies();
    let warnings = program.warnings;
    quote!({ #dependencies #warnings #value })
}

fn module(
    head: &Head,
    program: &Program,
    items: syn::Result<TokenStream>,
    sharing: &mut Sharing,
) -> TokenStream {
    let Head { prefix, name, .. } = head;
    // The error goes inside the module, because rustc then does not report the names that are
    // missing from it.
    let mut items = items.unwrap_or_else(|error| {
        let mut items = rust::placeholders(
            program.arguments.recipe.first_api(),
            &program.arguments.stages,
        );
        items.extend(program.errors(&error));
        items
    });
    if program.flavor == Flavor::Runtime {
        items = sharing.module(name, items, head.is_conditional);
    }
    let dependencies = program.dependencies();
    let doc = (!head.has_doc).then(|| rust::module_doc(&name.to_string()));
    let lints = rust::allowed_lints();
    let warnings = &program.warnings;
    quote!(#doc #lints #prefix mod #name { #dependencies #warnings #items })
}

/// One program while it is being expanded.
struct Program {
    arguments: Arguments,
    flavor: Flavor,
    /// Where an error points if it is not about one source.
    span: Span,
    files: Vec<PathBuf>,
    /// Items that make rustc print the program's warnings.
    warnings: TokenStream,
    /// The result of [`common::declared_names`], once the program has compiled.
    declared_names: Option<String>,
}

impl Program {
    fn new(form: Form, flavor: Flavor, span: Span) -> Program {
        Program {
            arguments: Arguments::new(form),
            flavor,
            span,
            files: Vec::new(),
            warnings: TokenStream::new(),
            declared_names: None,
        }
    }

    /// The value of an expression, or the items of a module.
    fn expand(&mut self, common: TokenStream, arguments: TokenStream) -> syn::Result<TokenStream> {
        self.arguments.parse(common, arguments, self.span)?;
        let defaults = Options::from_env();
        let defaults = defaults.map_err(|e| Error::new(self.span, &e.diagnostics[0].message))?;

        let cache = Cache::open(Path::new(env!("OUT_DIR")).join("cache"));
        let Arguments { recipe, form, .. } = &self.arguments;
        let key = Cache::key(&(
            recipe,
            form,
            self.flavor,
            &defaults,
            paths::manifest_folder(),
        ));
        let entry = match cache.load(&key, &key) {
            Some(entry) => Ok(entry),
            None => self
                .compile(&defaults)
                .inspect(|entry| cache.store(&key, &key, entry)),
        };
        if let Ok(entry) = &entry {
            self.files.clone_from(&entry.files);
        }
        // The language server needs the record most while the program has errors.
        if let Some(caller) = self.span.unwrap().local_file() {
            Record::store(
                Path::new(env!("OUT_DIR")),
                [&caller; 2],
                &self.arguments.recipe,
                &self.files,
            );
        }
        let entry = entry?;
        let [code, warnings, declared_names] = entry.texts;
        self.declared_names = Some(declared_names);
        let mut parts = warnings.split(END);
        while let (Some(file), Some(text)) = (parts.next(), parts.next()) {
            self.warn(file, text);
        }
        // `proc_macro2` would first check the text with its own lexer, which is unoptimized here.
        let code = code.parse::<proc_macro::TokenStream>();
        Ok(code.map_err(|error| Error::new(self.span, error))?.into())
    }

    /// Reports a warning. On stable Rust a macro cannot emit a warning directly, so we declare a
    /// deprecated constant with the warning as its note, and use it. For a self-contained module we
    /// only print the text.
    fn warn(&mut self, file: &str, text: &str) {
        if self.flavor == Flavor::SelfContained {
            return eprintln!("warning: {text}\n");
        }
        let used = Ident::new("SHADER_WARNING", self.origin(Some(file)));
        self.warnings.extend(quote! {
            const _: () = {
                #[deprecated(note = #text)]
                const #used: () = ();
                #used
            };
        });
    }

    /// Compiles the program. The texts of the entry are its code, its warnings and its declared names.
    fn compile(&mut self, defaults: &Options) -> syn::Result<Entry<3>> {
        let recipe = &self.arguments.recipe;
        let combinations = recipe.combinations(defaults);
        let combinations = combinations.map_err(|message| Error::new(self.span, message))?;
        let batches = Batch::all(&recipe.sources, &combinations);
        let results = Cores::default().map(&batches, &Batch::compile);
        let results = Vec::from_iter(results.into_iter().flatten());
        if let Some(error) = results
            .iter()
            .rev()
            .find_map(|result| result.as_ref().err())
        {
            self.files.clone_from(&error.files);
        }
        let warnings = self.warnings(&shaderopt_embed::messages(&combinations, &results))?;

        let outputs: Vec<&Output> = results.iter().flatten().collect();
        let code = match self.arguments.form {
            Form::Expression => self.value(outputs[0]),
            Form::Module => {
                let root = paths::manifest_folder();
                let embedding = Embedding::new(recipe, &combinations, &outputs, &root, self.flavor);
                // Record the files now. If the next step fails, an edit to one of them must still
                // rebuild the crate.
                self.files = outputs
                    .iter()
                    .flat_map(|output| output.files.clone())
                    .collect();
                rust::items(&embedding).map_err(|message| Error::new(self.span, message))?
            }
        };
        Ok(Entry::new(
            [code.to_string(), warnings, common::declared_names(&outputs)],
            &outputs,
        ))
    }

    fn value(&self, output: &Output) -> TokenStream {
        let stages = self.arguments.stages.iter();
        let shaders =
            stages.filter_map(|&stage| output.shaders.iter().find(|it| it.stage == stage));
        let codes = Vec::from_iter(shaders.map(|shader| rust::literal(Code::of(shader))));
        match codes.as_slice() {
            [code] => code.clone(),
            _ => quote!([#(#codes),*]),
        }
    }

    /// The warnings in the form in which the cache stores them, or the errors if there are any.
    fn warnings(&self, messages: &[Message]) -> syn::Result<String> {
        let mut warnings = String::new();
        let mut errors: Option<Error> = None;
        for message in messages {
            let diagnostic = match message.variants() {
                Some(variants) => noted(&message.diagnostic, &format!("in {variants}")),
                None => message.diagnostic.clone(),
            };
            if diagnostic.severity == Severity::Warning {
                let file = diagnostic.file.as_deref().unwrap_or_default();
                warnings += &format!("{file}{END}{}{END}", located(&diagnostic));
                continue;
            }
            let text = diagnostic.rendered_without_severity();
            let error = Error::new(self.origin(diagnostic.file.as_deref()), text);
            match &mut errors {
                Some(errors) => errors.combine(error),
                None => errors = Some(error),
            }
        }
        errors.map_or(Ok(warnings), Err)
    }

    /// The argument that names `file`, or else the whole program.
    fn origin(&self, file: Option<&str>) -> Span {
        let mut origins = self.arguments.origins.iter();
        let origin = origins.find(|(path, _)| Some(path.as_path()) == file.map(Path::new));
        origin.map_or(self.span, |&(_, span)| span)
    }

    /// The tokens that report `error`. If we had to guess where the shader is, the error may be
    /// wrong, so it is hidden from rust-analyzer. A real build knows the calling file, and reports
    /// any true error.
    fn errors(&self, error: &Error) -> TokenStream {
        if self.arguments.is_guesswork {
            return unless_in_editor(error);
        }
        error.to_compile_error()
    }

    /// Items that make Cargo rebuild the crate when a file or an environment variable changes. They
    /// add nothing to the binary.
    fn dependencies(&self) -> TokenStream {
        let files = self.files.iter().filter(|file| file.is_file());
        let files = files.filter_map(|file| file.to_str());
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
