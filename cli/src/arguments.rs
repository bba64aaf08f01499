//! The command line.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, ColorChoice, Parser, ValueEnum, ValueHint};
use shaderopt_core::embed::names::is_identifier;
use shaderopt_core::embed::{fault_in, stages};
use shaderopt_core::{Define, Input, Mode, OpenMacro, Options, Stage};

use crate::Failure;

const SOURCES: &str = "Sources";
const COMPILING: &str = "Compiling";
const RESULTS: &str = "Results";
const DEBUGGING: &str = "Debugging";

const AFTER_HELP: &str = "\
Examples:
  shaderopt blur.frag -D TAPS=9                      print one optimized stage
  shaderopt sky.vert sky.frag --out-dir out          link, pack and write a program
  shaderopt shaders --out-dir out --minify           every program in a folder
  shaderopt sky.vert sky.frag --check --report text  show what would be removed and packed
  shaderopt -S vert a.glsl -S frag b.glsl --check    files with any extension

With SHADEROPT=off, shaders are checked and the author's text is written.
The exit status is 1 if a shader is refused or a file cannot be written, and 2 for a wrong call.";

/// Checks, links and optimizes GLSL shaders.
#[derive(Parser)]
#[command(name = "shaderopt", version, arg_required_else_help = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// The stages of one program, folders of programs, or `-` for standard input
    #[arg(value_name = "FILE", required_unless_present = "completions")]
    pub inputs: Vec<PathBuf>,

    /// The stage of the files after it, or of all if it comes last: vert, tesc, tese, geom, frag
    /// or comp
    #[arg(short = 'S', long, value_parser = stage, help_heading = SOURCES)]
    pub stage: Vec<Stage>,
    /// Define a macro, in one stage if it starts with `vert:`, `frag:` and so on
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = define, help_heading = SOURCES)]
    define: Vec<Define>,
    /// Pin a macro as not defined
    #[arg(short = 'U', long, value_name = "NAME", value_parser = undefine, help_heading = SOURCES)]
    undefine: Vec<Define>,
    /// Leave a macro for the host to define at run time
    #[arg(long, value_name = "NAME[=A,B]", value_parser = open, help_heading = SOURCES)]
    open: Vec<OpenMacro>,
    /// Search this folder for `#include`
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = SOURCES)]
    include: Vec<PathBuf>,
    /// Read this file before every stage
    #[arg(long, value_name = "FILE", help_heading = SOURCES)]
    prelude: Vec<PathBuf>,
    /// The version, such as `330` or `300 es`; several need --no-emit-version
    #[arg(long, value_name = "V", value_delimiter = ',', help_heading = SOURCES)]
    glsl_version: Vec<String>,

    /// Leave out the `#version` line, for a host that prepends it
    #[arg(long, help_heading = COMPILING)]
    no_emit_version: bool,
    /// Optimize each stage alone
    #[arg(long, help_heading = COMPILING)]
    pub no_link: bool,
    /// Keep varyings in separate slots
    #[arg(long, help_heading = COMPILING)]
    no_pack: bool,
    /// Never remove, rename or pack this interface variable
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = COMPILING)]
    keep: Vec<String>,
    /// Print the shortest text
    #[arg(long, help_heading = COMPILING)]
    minify: bool,
    /// Leave out every rewrite that can change rounding
    #[arg(long, help_heading = COMPILING)]
    strict_math: bool,
    /// Write the author's text unparsed, with includes and defines
    #[arg(long, help_heading = COMPILING)]
    no_optimize: bool,
    /// How many programs compile at once [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = COMPILING)]
    pub jobs: Option<NonZero<usize>>,

    /// Write each stage to this folder, under its own name
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = RESULTS)]
    pub out_dir: Option<PathBuf>,
    /// Write the one stage to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir", help_heading = RESULTS)]
    pub output: Option<PathBuf>,
    /// Write no GLSL
    #[arg(long, help_heading = RESULTS)]
    pub check: bool,
    /// Write a rule for Make, Ninja or Bazel that lists every file read
    #[arg(long, value_name = "FILE", conflicts_with = "check", help_heading = RESULTS)]
    pub depfile: Option<PathBuf>,
    /// Print what the optimizer did; JSON has the reflection too
    #[arg(long, value_name = "FORMAT", help_heading = RESULTS)]
    pub report: Option<Format>,
    /// List the value of this GLSL constant in the reflection
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = RESULTS)]
    constant: Vec<String>,
    /// The form of errors and warnings; JSON has one object on each line
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = RESULTS)]
    pub message_format: Format,
    /// When errors have color
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = RESULTS)]
    pub color: ColorChoice,
    /// Print no progress and no summary
    #[arg(short, long, help_heading = RESULTS)]
    pub quiet: bool,

    /// Leave out an optimizer pass
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = DEBUGGING)]
    disable: Vec<String>,
    /// Print the IR after a pass, to standard error
    #[arg(long, value_name = "PASS", value_delimiter = ',', help_heading = DEBUGGING)]
    dump_ir: Vec<String>,

    /// Print the completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<clap_complete::Shell>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Arguments {
    pub fn options(&self, matches: &ArgMatches) -> Result<Options, Failure> {
        let usage = |error: shaderopt_core::Error| error.diagnostics[0].message.clone();
        let mut options = Options::from_env().map_err(|error| Failure::Usage(usage(error)))?;
        options.include.clone_from(&self.include);
        if self.inputs.iter().any(|input| is_standard_stream(input)) {
            options.include.push(".".into());
        }
        options.prelude = self.prelude.iter().cloned().map(Input::File).collect();
        options.defines = self.defines(matches);
        options.open.clone_from(&self.open);
        options.version.clone_from(&self.glsl_version);
        options.emit_version = !self.no_emit_version;
        options.link = !self.no_link;
        options.pack = !self.no_pack;
        options.keep.clone_from(&self.keep);
        options.minify = self.minify;
        options.strict_math = self.strict_math;
        options.constants.clone_from(&self.constant);
        options.disable.clone_from(&self.disable);
        options.dump_ir.clone_from(&self.dump_ir);
        if self.no_optimize {
            options.mode = Mode::Verbatim;
        }
        match fault_in(&options) {
            Some(fault) => Err(Failure::Usage(fault.rendered_without_severity().to_owned())),
            None => Ok(options),
        }
    }

    /// `-D` and `-U` in the order given.
    fn defines(&self, matches: &ArgMatches) -> Vec<Define> {
        let mut defines = with_positions(matches, "define", &self.define);
        defines.extend(with_positions(matches, "undefine", &self.undefine));
        defines.sort_by_key(|&(position, _)| position);
        defines.into_iter().map(|(_, one)| one.clone()).collect()
    }

    pub fn has_folder(&self) -> bool {
        self.inputs.iter().any(|input| input.is_dir())
    }

    /// Whether GLSL goes to standard output.
    pub fn prints_glsl(&self) -> bool {
        let has_file = self
            .output
            .as_deref()
            .is_some_and(|o| !is_standard_stream(o));
        !self.check && self.out_dir.is_none() && !has_file
    }
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The `values` of the argument `id`, each with its position on the command line.
pub fn with_positions<'a, T>(
    matches: &ArgMatches,
    id: &str,
    values: &'a [T],
) -> Vec<(usize, &'a T)> {
    let positions = matches.indices_of(id).into_iter().flatten();
    positions.zip(values).collect()
}

fn stage(name: &str) -> Result<Stage, &'static str> {
    stages::by_name(name).ok_or("expected vert, tesc, tese, geom, frag or comp")
}

fn define(text: &str) -> Result<Define, &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let mut define = undefine(name)?;
    define.value = Some(value.to_owned());
    Ok(define)
}

fn undefine(text: &str) -> Result<Define, &'static str> {
    match text.split_once(':') {
        Some((only, name)) => Ok(Define::undefined(macro_name(name)?).in_stage(stage(only)?)),
        None => Ok(Define::undefined(macro_name(text)?)),
    }
}

fn open(text: &str) -> Result<OpenMacro, &'static str> {
    let (name, values) = match text.split_once('=') {
        Some((name, values)) => (name, values.split(',').collect()),
        None => (text, Vec::new()),
    };
    Ok(OpenMacro::new(macro_name(name)?, &values))
}

fn macro_name(name: &str) -> Result<&str, &'static str> {
    let rule = "the name of a macro has letters, digits and `_`, and starts with no digit";
    is_identifier(name).then_some(name).ok_or(rule)
}
