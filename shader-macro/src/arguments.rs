//! Parses the arguments of one program in a call of `shader!`.

use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Span, TokenStream};
use shaderopt_core::internal::{Platform, Version, nearest, sort};
use shaderopt_core::{Input, OpenMacro, Source, Stage, UsualUniform};
use shaderopt_embed::settings::{ARGUMENTS, Setting, ValueKind};
use shaderopt_embed::{Axis, Recipe, Variant, common, stages};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result, Token, token};

use crate::paths;
use crate::values::{self, Text, Values};

/// The options that are not in the table of settings, because the command does not have them.
const WITHOUT_FLAG: [&str; 4] = ["axes", "shared_blocks", "usually", "variants"];
/// The options that an expression cannot have, as their results are items.
const NEED_A_MODULE: &[&str] = &["axes", "constants", "shared_blocks", "usually", "variants"];

/// Whether a program expands to an expression or to a module.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Form {
    Expression,
    Module,
}

pub struct Arguments {
    pub recipe: Recipe,
    /// The stages, in the order written.
    pub stages: Vec<Stage>,
    /// The name of each source, with the argument that gives it. Errors in a source point at its
    /// argument.
    pub origins: Vec<(PathBuf, Span)>,
    pub values: Values,
    /// Whether we had to guess where a path starts, because an editor did not tell us the calling
    /// file.
    pub is_guesswork: bool,
    pub form: Form,
}

impl Arguments {
    pub fn new(form: Form) -> Arguments {
        Arguments {
            recipe: Recipe::default(),
            stages: Vec::new(),
            origins: Vec::new(),
            values: Values::default(),
            is_guesswork: false,
            form,
        }
    }

    /// Parses the `common` arguments of the call, and then the program's own `tokens`. An error about
    /// the program as a whole points at `whole`.
    pub fn parse(&mut self, common: TokenStream, tokens: TokenStream, whole: Span) -> Result<()> {
        self.list(common)?;
        common::make_optional(&mut self.recipe.settings);
        self.list(tokens)?;
        if self.stages.is_empty() {
            let message =
                "expected a shader, such as `\"blur.frag\"` or `fragment = \"blur.glsl\"`";
            return Err(Error::new(whole, message));
        }
        Ok(())
    }

    fn list(&mut self, tokens: TokenStream) -> Result<()> {
        let mut seen = Vec::new();
        let all =
            |input: ParseStream| values::separated(input, |one| self.argument(one, &mut seen));
        all.parse2(tokens).map(drop)
    }

    fn argument(&mut self, input: ParseStream, seen: &mut Vec<String>) -> Result<()> {
        if is_inline(input) {
            return Err(input.error("inline text needs its stage: `fragment = source(...)`"));
        }
        if !input.peek(Ident::peek_any) || values::is_macro_call(input) {
            return self.file_with_extension(input);
        }
        let name = option_name(input, seen)?;
        if self.form == Form::Expression && NEED_A_MODULE.contains(&name.value.as_str()) {
            return Err(needs_a_module(&format!("`{}`", name.value), name.span));
        }
        match name.value.as_str() {
            "variants" => self.variants(input)?,
            "shared_blocks" => self
                .recipe
                .shared_blocks
                .extend(self.values.strings(input)?),
            "axes" => {
                let axes = self.values.choices(input)?.into_iter();
                self.recipe.axes = axes.map(|(name, values)| Axis { name, values }).collect();
            }
            keyword => match stage_named(keyword) {
                Some(stage) => self.stage(stage, name.span, input)?,
                None => {
                    let settings = self.settings(&name, input)?;
                    if self.form == Form::Expression {
                        check_in_expression(&settings, name.span)?;
                    }
                    self.recipe.settings.extend(settings);
                }
            },
        }
        Ok(())
    }

    fn file_with_extension(&mut self, input: ParseStream) -> Result<()> {
        let path = self.values.string(input)?;
        let Some((_, stage)) = stages::of_file(Path::new(&path.value)) else {
            let guess = stages::guess(Path::new(&path.value));
            let keyword = guess.map_or("STAGE", |stage| stages::names(stage).keyword);
            let mut message = format!(
                "cannot tell the stage of `{0}`\n  = help: end its name in {1}, \
                 or give the stage: `{keyword} = {0:?}`",
                path.value,
                stages::USUAL_EXTENSIONS,
            );
            if guess.is_none() {
                let keywords = stages::ALL.each_ref().map(|names| names.keyword);
                message += &format!("\n  = note: the stages are {}", keywords.join(", "));
            }
            return Err(Error::new(path.span, message));
        };
        self.add_stage(stage, path.span)?;
        let file = self.file(&path)?;
        self.recipe.sources.push(Source::new(stage, file));
        Ok(())
    }

    fn stage(&mut self, stage: Stage, span: Span, input: ParseStream) -> Result<()> {
        self.add_stage(stage, span)?;
        let span = input.span();
        let inputs = self.inputs(input)?;
        if inputs.is_empty() {
            return Err(Error::new(span, "expected at least one source"));
        }
        let sources = inputs.into_iter().map(|input| Source::new(stage, input));
        self.recipe.sources.extend(sources);
        Ok(())
    }

    fn add_stage(&mut self, stage: Stage, span: Span) -> Result<()> {
        if self.stages.contains(&stage) {
            let message = format!(
                "the program already has a {stage} stage\n  = help: to join files into one stage, \
                 write `{} = [\"first\", \"second\"]`",
                stages::names(stage).keyword
            );
            return Err(Error::new(span, message));
        }
        self.stages.push(stage);
        Ok(())
    }

    fn variants(&mut self, input: ParseStream) -> Result<()> {
        let variants = values::entries(input, |input| {
            if !input.peek(token::Brace) {
                return Ok(Vec::new());
            }
            let body;
            syn::braced!(body in input);
            let mut seen = Vec::new();
            let settings = values::separated(&body, |input| {
                let name = option_name(input, &mut seen)?;
                self.settings(&name, input)
            });
            Ok(settings?.concat())
        })?;
        let variant = |(name, settings)| Variant { name, settings };
        self.recipe.variants = variants.into_iter().map(variant).collect();
        Ok(())
    }

    /// Parses the value of an option from the table of settings. Named variants can have these too.
    fn settings(&mut self, name: &Text, input: ParseStream) -> Result<Vec<Setting>> {
        if let Some(stage) = stage_of_defines(&name.value) {
            let defines = self.values.map(input)?.into_iter().map(Setting::Define);
            return Ok(defines.map(|define| define.in_stage(stage)).collect());
        }
        if name.value == "usually" {
            return self.usually(input);
        }
        let Some(&(_, kind)) = ARGUMENTS.iter().find(|(option, _)| *option == name.value) else {
            let message = format!("a variant cannot set `{}`", name.value);
            return Err(Error::new(name.span, message));
        };
        Ok(match kind {
            ValueKind::On(setting) | ValueKind::Off(setting) => {
                vec![setting(values::boolean(input)?)]
            }
            ValueKind::Text(setting) => each(self.values.strings(input)?, setting),
            ValueKind::Single(setting) => vec![setting(self.values.string(input)?.value)],
            ValueKind::Versions(setting) => vec![setting(self.checked(input, Version::parse)?)],
            ValueKind::Targets(setting) => vec![setting(self.checked(input, Platform::parse)?)],
            ValueKind::Binding(setting) => each(values::bindings(input)?, setting),
            ValueKind::Map(setting) => each(self.values.map(input)?, setting),
            ValueKind::Choice(setting) => {
                each(self.values.choices(input)?, |one| setting(open(one)))
            }
            ValueKind::Folder(setting) => each(self.folders(input)?, setting),
            ValueKind::File(setting) => each(self.inputs(input)?, setting),
        })
    }

    /// Parses `defaults` or `{ NAME = value }`.
    fn usually(&mut self, input: ParseStream) -> Result<Vec<Setting>> {
        if input.peek(token::Brace) {
            let setting = |(name, value)| Setting::Usually(UsualUniform::new(name, value));
            return Ok(each(self.values.uniforms(input)?, setting));
        }
        let span = input.span();
        if !values::name(input).is_ok_and(|word| word.value == "defaults") {
            let message = "expected `defaults`, or values such as `{ gamma = 2.2 }`";
            return Err(Error::new(span, message));
        }
        Ok(vec![Setting::UsuallyDefaults])
    }

    /// Parses a list of strings, and fails at the first one that `parse` refuses.
    fn checked<T>(
        &mut self,
        input: ParseStream,
        parse: fn(&str) -> std::result::Result<T, String>,
    ) -> Result<Vec<String>> {
        values::one_or_list(input, |input| {
            let Text { value, span } = self.values.string(input)?;
            parse(&value).map_err(|message| Error::new(span, message))?;
            Ok(value)
        })
    }

    fn folders(&mut self, input: ParseStream) -> Result<Vec<PathBuf>> {
        values::one_or_list(input, |input| {
            let folder = self.values.string(input)?;
            self.find(&folder, "folder")
        })
    }

    fn inputs(&mut self, input: ParseStream) -> Result<Vec<Input>> {
        values::one_or_list(input, |input| {
            if is_inline(input) {
                return self.inline(input);
            }
            let path = self.values.string(input)?;
            self.file(&path)
        })
    }

    fn file(&mut self, path: &Text) -> Result<Input> {
        let found = self.find(path, "file")?;
        self.origins.push((found.clone(), path.span));
        Ok(Input::File(found))
    }

    /// Parses `source("...")`.
    fn inline(&mut self, input: ParseStream) -> Result<Input> {
        input.parse::<Ident>()?;
        let body;
        syn::parenthesized!(body in input);
        let Text { value: text, span } = self.values.string(&body)?;
        body.parse::<Option<Token![,]>>()?;
        let name = PathBuf::from(format!("<source at line {}>", span.unwrap().line()));
        self.origins.push((name.clone(), span));
        Ok(Input::Text { name, text })
    }

    fn find(&mut self, path: &Text, kind: &str) -> Result<PathBuf> {
        self.is_guesswork |= paths::calling_folder(path.span).is_none();
        paths::find(path, kind)
    }
}

fn check_in_expression(settings: &[Setting], span: Span) -> Result<()> {
    match settings {
        [Setting::Target(all)] if all.len() > 1 => Err(needs_a_module("a list of targets", span)),
        // Only a module has the Rust that computes the precomputed uniforms.
        [Setting::Precompute(true)] => Err(needs_a_module("`precompute`", span)),
        [Setting::PrecomputeBlocks(true)] => Err(needs_a_module("`precompute_blocks`", span)),
        _ => Ok(()),
    }
}

fn needs_a_module(what: &str, span: Span) -> Error {
    let message = format!("{what} needs a module: `shader! {{ mod name {{ ... }} }}`");
    Error::new(span, message)
}

fn each<T>(values: Vec<T>, setting: impl Fn(T) -> Setting) -> Vec<Setting> {
    values.into_iter().map(setting).collect()
}

fn open((name, values): (String, Vec<String>)) -> OpenMacro {
    let mut open = OpenMacro::new(name, &[]);
    open.values = values;
    open
}

fn is_inline(input: ParseStream) -> bool {
    let name = input.cursor().ident();
    name.is_some_and(|(name, _)| name == "source") && input.peek2(token::Paren)
}

fn stage_named(keyword: &str) -> Option<Stage> {
    let found = stages::ALL.iter().find(|names| names.keyword == keyword);
    found.map(|names| names.stage)
}

fn stage_of_defines(option: &str) -> Option<Stage> {
    stage_named(option.strip_suffix("_defines")?)
}

fn options() -> Vec<&'static str> {
    let settings = ARGUMENTS.iter().map(|&(name, _)| name);
    let mut options: Vec<&str> = settings.chain(WITHOUT_FLAG).collect();
    sort(&mut options);
    options
}

/// Parses `name =`, and checks that the name is that of an option or a stage.
fn option_name(input: ParseStream, seen: &mut Vec<String>) -> Result<Text> {
    let name = values::name(input)?;
    let word = name.value.as_str();
    if !options().contains(&word) && stage_named(word).or(stage_of_defines(word)).is_none() {
        return Err(unknown_option(&name));
    }
    values::only_once(&name, seen)?;
    if input.parse::<Option<Token![=]>>()?.is_none() {
        let message = format!("expected `=` and a value after `{word}`");
        return Err(Error::new(name.span, message));
    }
    Ok(name)
}

fn unknown_option(name: &Text) -> Error {
    let keywords: Vec<&str> = stages::ALL.iter().map(|names| names.keyword).collect();
    let abbreviated = stages::by_name(&name.value).map(|stage| stages::names(stage).keyword);
    let options = options();
    let known = options.iter().chain(&keywords).copied();
    let help = match abbreviated.or(nearest(&name.value, known)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "the stages are {}\n  = help: the options are {}",
            keywords.join(", "),
            options.join(", ")
        ),
    };
    let message = format!("unknown option or stage `{}`\n  = help: {help}", name.value);
    Error::new(name.span, message)
}
