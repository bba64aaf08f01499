//! The command line.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{ColorChoice, Parser, ValueEnum, ValueHint};
use shaderopt_core::Stage;
use shaderopt_embed::stages;

const RESULTS: &str = "Results";

const AFTER_HELP: &str = "\
Examples:
  shaderopt blur.frag -D TAPS=9                      print one optimized stage
  shaderopt sky.vert sky.frag --out-dir out          link, pack and write a program
  shaderopt shaders --out-dir out --minify           every program in a folder
  shaderopt shaders --out-dir out --target 330,100   translate, into out/330 and out/100
  shaderopt sky.frag --target vulkan1.1 -o sky.spv   compile to SPIR-V
  shaderopt sky.vert sky.frag --check --report text  show what would be removed and packed
  shaderopt -S vert a.glsl -S frag b.glsl --check    files with any extension

With SHADEROPT=off, shaders are checked but written unoptimized.
The exit status is 1 if a shader has an error or a file cannot be written, and 2 for wrong arguments.";

/// Checks, links and optimizes GLSL shaders.
#[derive(Parser)]
#[command(name = "shaderopt", version, arg_required_else_help = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// The stages of one program, folders of programs, or `-` for standard input
    #[arg(value_name = "FILE", required_unless_present_any = ["completions", "lsp"])]
    pub inputs: Vec<PathBuf>,

    /// The stage of the files after this flag, or of all files if the flag comes last: vert, tesc,
    /// tese, geom, frag, comp, or the file extension of another stage, such as mesh or rgen
    #[arg(short = 'S', long, value_parser = stages::parse)]
    pub stage: Vec<Stage>,
    /// How many programs compile at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,

    /// Write each stage to this folder, under its own name
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = RESULTS)]
    pub out_dir: Option<PathBuf>,
    /// Write the one stage to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "out_dir", help_heading = RESULTS)]
    pub output: Option<PathBuf>,
    /// Only check the shaders, and write none
    #[arg(long, help_heading = RESULTS)]
    pub check: bool,
    /// Write a rule for Make or Ninja that lists every file read
    #[arg(long, value_name = "FILE", conflicts_with = "check", help_heading = RESULTS)]
    pub depfile: Option<PathBuf>,
    /// Print what the optimizer did; the JSON format includes the reflection
    #[arg(long, value_name = "FORMAT", help_heading = RESULTS)]
    pub report: Option<Format>,
    /// The format of errors and warnings; JSON prints one object per line
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = RESULTS)]
    pub message_format: Format,
    /// When to color errors and warnings
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = RESULTS)]
    pub color: ColorChoice,
    /// Print no progress and no summary
    #[arg(short, long, help_heading = RESULTS)]
    pub quiet: bool,

    /// Run as a language server on standard input and output
    #[arg(long, exclusive = true)]
    pub lsp: bool,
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
    pub fn reads_standard_input(&self) -> bool {
        self.inputs.iter().any(|input| is_standard_stream(input))
    }

    pub fn has_folder(&self) -> bool {
        self.inputs.iter().any(|input| input.is_dir())
    }

    /// Whether the shaders go to standard output.
    pub fn prints_shaders(&self) -> bool {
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
