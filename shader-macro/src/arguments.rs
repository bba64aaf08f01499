//! The arguments of one program.

use std::path::{Path, PathBuf};

use proc_macro2::{Ident, Span, TokenStream};
use shaderopt_core::embed::{Axis, Recipe, Setting, Variant, nearest, stages};
use shaderopt_core::{Define, Input, OpenMacro, Source, Stage};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result, Token, token};

use crate::paths;
use crate::values::{self, Text, Values};

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "axes", "constants", "defines", "disable", "emit_version", "include", "keep", "link", "minify",
    "open", "optimize", "pack", "prelude", "strict_math", "undefine", "variants", "version",
];
const NEED_A_MODULE: &[&str] = &["axes", "constants", "variants"];

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Form {
    Expression,
    Module,
}

pub struct Arguments {
    pub recipe: Recipe,
    /// The stages, in the order written.
    pub stages: Vec<Stage>,
    /// Where each source is named, for its errors to point at.
    pub origins: Vec<(PathBuf, Span)>,
    pub values: Values,
    /// Whether a path had to be looked for without knowing the calling file.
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

    /// `whole` is where an error about the program as a whole points.
    pub fn parse(&mut self, tokens: TokenStream, whole: Span) -> Result<()> {
        let mut seen = Vec::new();
        let all =
            |input: ParseStream| values::separated(input, |one| self.argument(one, &mut seen));
        all.parse2(tokens)?;
        if self.stages.is_empty() {
            let message =
                "expected a shader, such as `\"blur.frag\"` or `fragment = \"blur.glsl\"`";
            return Err(Error::new(whole, message));
        }
        Ok(())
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
            let message = format!(
                "`{}` needs a module: `shader! {{ mod name {{ ... }} }}`",
                name.value
            );
            return Err(Error::new(name.span, message));
        }
        match name.value.as_str() {
            "variants" => self.variants(input)?,
            "axes" => {
                let axes = self.values.choices(input)?.into_iter();
                self.recipe.axes = axes.map(|(name, values)| Axis { name, values }).collect();
            }
            keyword => match stage_named(keyword) {
                Some(stage) => self.stage(stage, name.span, input)?,
                None => {
                    let settings = self.settings(&name, input)?;
                    self.recipe.settings.extend(settings);
                }
            },
        }
        Ok(())
    }

    fn file_with_extension(&mut self, input: ParseStream) -> Result<()> {
        let path = self.values.string(input)?;
        let Some((_, stage)) = stages::of_file(Path::new(&path.value)) else {
            let message = format!(
                "cannot tell the stage of `{0}`\n  = help: end its name in {1}, \
                 or give the stage: `fragment = {0:?}`",
                path.value,
                stages::USUAL_EXTENSIONS,
            );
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

    /// The value of an option that a variant can have too.
    fn settings(&mut self, name: &Text, input: ParseStream) -> Result<Vec<Setting>> {
        let flag = |setting: fn(bool) -> Setting| Ok(vec![setting(values::boolean(input)?)]);
        let mut each = |setting: fn(String) -> Setting| {
            let strings = self.values.strings(input)?;
            Ok(strings.into_iter().map(setting).collect())
        };
        match name.value.as_str() {
            "emit_version" => flag(Setting::EmitVersion),
            "link" => flag(Setting::Link),
            "minify" => flag(Setting::Minify),
            "optimize" => flag(Setting::Optimize),
            "pack" => flag(Setting::Pack),
            "strict_math" => flag(Setting::StrictMath),
            "constants" => each(Setting::Constant),
            "disable" => each(Setting::Disable),
            "keep" => each(Setting::Keep),
            "undefine" => each(|name| Setting::Define(Define::undefined(name))),
            "version" => Ok(vec![Setting::Version(self.values.strings(input)?)]),
            "include" => values::one_or_list(input, |input| self.include(input)),
            "prelude" => Ok(self
                .inputs(input)?
                .into_iter()
                .map(Setting::Prelude)
                .collect()),
            "open" => Ok(self.values.choices(input)?.into_iter().map(open).collect()),
            "defines" => self.defines(None, input),
            other => match stage_of_defines(other) {
                Some(stage) => self.defines(Some(stage), input),
                None => Err(Error::new(
                    name.span,
                    format!("a variant cannot set `{other}`"),
                )),
            },
        }
    }

    fn defines(&mut self, stage: Option<Stage>, input: ParseStream) -> Result<Vec<Setting>> {
        let entries =
            values::entries(input, |input| match input.parse::<Option<Token![=]>>()? {
                Some(_) => self.values.replacement(input),
                None => Ok("1".to_owned()),
            })?;
        let setting = |(name, value)| {
            let mut define = Define::new(name, value);
            define.stage = stage;
            Setting::Define(define)
        };
        Ok(entries.into_iter().map(setting).collect())
    }

    fn include(&mut self, input: ParseStream) -> Result<Setting> {
        let folder = self.values.string(input)?;
        Ok(Setting::Include(self.find(&folder, "folder")?))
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

    /// `source("...")`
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

fn open((name, values): (String, Vec<String>)) -> Setting {
    let mut open = OpenMacro::new(name, &[]);
    open.values = values;
    Setting::Open(open)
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

/// `name =`, where the name is that of an option or a stage.
fn option_name(input: ParseStream, seen: &mut Vec<String>) -> Result<Text> {
    let name = values::name(input)?;
    let word = name.value.as_str();
    if !OPTIONS.contains(&word) && stage_named(word).or(stage_of_defines(word)).is_none() {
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
    let known = OPTIONS.iter().chain(&keywords).copied();
    let help = match abbreviated.or(nearest(&name.value, known)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!(
            "the stages are {}\n  = help: the options are {}",
            keywords.join(", "),
            OPTIONS.join(", ")
        ),
    };
    let message = format!("unknown option or stage `{}`\n  = help: {help}", name.value);
    Error::new(name.span, message)
}
