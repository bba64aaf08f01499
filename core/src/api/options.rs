//! The options that the macro, the build helper and the command share.

use std::path::PathBuf;

use super::{Error, Input, Source, UsualUniform};
use crate::Stage;
use crate::diagnostic::Problem;
use crate::source::Sources;

/// How to compile a program. Start from [`Options::default`] and set fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Folders that `#include` searches, in order, after the folder of the including file.
    pub include: Vec<PathBuf>,
    /// Text that every stage reads before its own.
    pub prelude: Vec<Input>,
    /// Macros that are defined before a stage is read. If two have the same name, the later one
    /// wins.
    pub defines: Vec<Define>,
    /// Pairs of a macro and a preprocessor condition. The macro is defined as 1 where the condition
    /// holds.
    pub defined_if: Vec<(String, String)>,
    /// Macros that the application defines at run time. Conditions on them stay in the output.
    pub open: Vec<OpenMacro>,
    /// The GLSL version to read the source as, such as `"330 core"` or `"300 es"`, instead of its
    /// `#version`. A list of several needs `emit_version = false`, and gives one text that is valid
    /// in all of them.
    pub version: Vec<String>,
    /// What to translate to: a GLSL version such as `"100"` or `"330 core"`, SPIR-V for
    /// `"vulkan1.0"` to `"vulkan1.4"`, or `"wgsl"`. `version` still says how the source is read.
    pub target: Option<String>,
    /// If the program is compiled once for each of several targets, all of them. Each then reads the
    /// source in the same way, and gets the same block layouts.
    #[doc(hidden)]
    pub all_targets: Vec<String>,
    /// The conventions that the source follows: `"opengl"`, `"vulkan"` or `"webgpu"`. The words
    /// `"depth_zero_to_one"` and `"y_down"` each change one part of `"opengl"`. The output converts
    /// `gl_Position` to the target's conventions. If the list is empty, nothing is converted.
    pub clip_space: Vec<String>,
    /// Whether the program draws to a texture. With `clip_space`, every target then stores the same
    /// rows in memory, instead of showing the same picture on the screen.
    pub offscreen: bool,
    /// Bindings for resources to which the source gives none. If two have the same name, the later
    /// one wins.
    pub bindings: Vec<Binding>,
    /// If set, bindings and locations follow glslc's rules. `shaderopt-glslc` uses this.
    #[doc(hidden)]
    pub glslc: Option<GlslcNumbering>,
    /// The name that `main` gets in SPIR-V.
    pub entry_point: Option<String>,
    /// The version of SPIR-V, such as `"1.4"`, instead of the newest that the target guarantees.
    pub spirv_version: Option<String>,
    /// Whether SPIR-V carries its source and line numbers, for a debugger.
    pub debug: bool,
    /// Uniforms and specialization constants to replace with constants, each with its value as a
    /// GLSL constant expression. If two have the same name, the later one wins.
    pub uniforms: Vec<(String, String)>,
    /// The names in `defines` that come from an axis of variants. Such a name may refer to a
    /// uniform instead of a macro, and then fixes that uniform's value.
    #[doc(hidden)]
    pub axes: Vec<String>,
    /// Whether the output starts with its `#version` line. Default: `true`.
    pub emit_version: bool,
    /// Whether several stages are one complete program, and are optimized together.
    /// Default: `true`.
    pub link: bool,
    /// Whether the varyings of a linked program may share slots. Default: `true`.
    pub pack: bool,
    /// Interface variables that stay declared, and are never renamed or packed.
    pub keep: Vec<String>,
    /// A comment that contains one of these texts stays in the output, as a `/*! */` comment does.
    pub keep_comments: Vec<String>,
    /// Whether to print the shortest text instead of readable text.
    pub minify: bool,
    /// Whether to leave out every rewrite that can change the rounding of a result.
    pub strict_math: bool,
    /// Whether to move arithmetic that depends only on uniforms out of the shader. The application
    /// must then set each uniform in [`Reflection::precomputed`](super::Reflection::precomputed).
    pub precompute: bool,
    /// As `precompute`, which it implies, and the members of uniform blocks and push constants are
    /// inputs too. The application must then compute the results again whenever it changes a block.
    pub precompute_blocks: bool,
    /// If set, only the precomputed uniforms with these names may be made. Reload uses this,
    /// because a running application has code to compute only those that its build made.
    #[doc(hidden)]
    pub precomputable: Option<Vec<String>>,
    /// Uniforms with the values that they have most of the time. The output then has a
    /// [second program](super::Output::specialized) for those values, if that saves enough. If two have
    /// the same name, the later one wins.
    pub usually: Vec<UsualUniform>,
    /// Whether each uniform that `usually` does not name has its initializer as its usual value.
    pub usually_defaults: bool,
    /// How much of the compiler runs.
    pub mode: Mode,
    /// Global GLSL constants whose values the reflection lists.
    pub constants: Vec<String>,
    /// The lints to turn off, such as `"unset_read"`.
    pub allow: Vec<String>,
    /// Whether any warning fails the build.
    pub deny_warnings: bool,
    /// Optimizer passes that do not run. The names of passes may change in any release.
    pub disable: Vec<String>,
    /// Optimizer passes after which the IR is written to [`Output::ir`](super::Output::ir).
    pub dump_ir: Vec<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            include: Vec::new(),
            prelude: Vec::new(),
            defines: Vec::new(),
            defined_if: Vec::new(),
            open: Vec::new(),
            version: Vec::new(),
            target: None,
            all_targets: Vec::new(),
            clip_space: Vec::new(),
            offscreen: false,
            bindings: Vec::new(),
            glslc: None,
            entry_point: None,
            spirv_version: None,
            debug: false,
            uniforms: Vec::new(),
            axes: Vec::new(),
            emit_version: true,
            link: true,
            pack: true,
            keep: Vec::new(),
            keep_comments: Vec::new(),
            minify: false,
            strict_math: false,
            precompute: false,
            precompute_blocks: false,
            precomputable: None,
            usually: Vec::new(),
            usually_defaults: false,
            mode: Mode::Optimize,
            constants: Vec::new(),
            allow: Vec::new(),
            deny_warnings: false,
            disable: Vec::new(),
            dump_ir: Vec::new(),
        }
    }
}

impl Options {
    /// The defaults, but with [`Mode::Check`] if the environment has `SHADEROPT=off`.
    ///
    /// A build script that calls this should print `cargo:rerun-if-env-changed=SHADEROPT`.
    ///
    /// # Errors
    /// If `SHADEROPT` is set to anything but `on`, `off` or nothing.
    pub fn from_env() -> Result<Options, Error> {
        let value = std::env::var_os("SHADEROPT").unwrap_or_default();
        let mode = match &*value.to_string_lossy() {
            "" | "on" => Mode::Optimize,
            "off" => Mode::Check,
            other => {
                let message = format!("SHADEROPT is `{other}`, but must be `on` or `off`");
                let diagnostics = vec![Problem::error(message).render(&Sources::new())];
                return Err(Error {
                    diagnostics,
                    files: Vec::new(),
                    absent_files: Vec::new(),
                });
            }
        };
        Ok(Options {
            mode,
            ..Options::default()
        })
    }

    /// Whether `precompute` or `precompute_blocks` is set.
    pub fn precomputes(&self) -> bool {
        self.precompute || self.precompute_blocks
    }

    /// Whether `usually` or `usually_defaults` is set.
    pub fn specializes(&self) -> bool {
        !self.usually.is_empty() || self.usually_defaults
    }

    /// The entries of `usually`. Of several with the same name, only the last is listed.
    pub(crate) fn usual_uniforms(&self) -> Vec<&UsualUniform> {
        let mut entries: Vec<&UsualUniform> = Vec::new();
        for entry in &self.usually {
            entries.retain(|earlier| earlier.name != entry.name);
            entries.push(entry);
        }
        entries
    }

    /// The inputs that `stage` reads, in order: the prelude, and then the sources of that stage.
    pub(crate) fn inputs_of<'a>(&'a self, stage: Stage, sources: &'a [Source]) -> Vec<&'a Input> {
        let inputs = sources.iter().filter(|source| source.stage == stage);
        let inputs = inputs.map(|source| &source.input);
        self.prelude.iter().chain(inputs).collect()
    }

    /// The defines that apply to `stage`. Of several with the same name, only the last is listed.
    pub(crate) fn defines_of(&self, stage: Stage) -> Vec<&Define> {
        let mut defines: Vec<&Define> = Vec::new();
        for define in &self.defines {
            if define.stage.is_none_or(|only| only == stage) {
                defines.retain(|earlier| earlier.name != define.name);
                defines.push(define);
            }
        }
        defines
    }
}

/// How much of the compiler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Check, reflect and optimize.
    Optimize,
    /// Check and reflect, but give the author's text, with includes spliced in and defines written
    /// after `#version`. The environment variable `SHADEROPT=off` selects this.
    Check,
    /// Give the same text as [`Mode::Check`], but without parsing it or reflecting anything.
    /// `optimize = false` selects this.
    Verbatim,
}

/// Which numbers glslc would choose by itself. It is an error if the source lacks any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GlslcNumbering {
    /// `-fauto-bind-uniforms`
    pub binds_uniforms: bool,
    /// `-fauto-map-locations`
    pub maps_locations: bool,
}

/// A macro whose value is fixed at build time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Define {
    /// The macro's name.
    pub name: String,
    /// Its replacement text. `None` means that the macro is known to be undefined.
    pub value: Option<String>,
    /// The only stage that sees it, or `None` for all.
    pub stage: Option<Stage>,
}

impl Define {
    /// Like `#define name value`.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Define {
        Define {
            value: Some(value.into()),
            ..Define::undefined(name)
        }
    }

    /// States that a macro is undefined, even if it is one that a driver might define.
    pub fn undefined(name: impl Into<String>) -> Define {
        Define {
            name: name.into(),
            value: None,
            stage: None,
        }
    }

    /// Limits the define to one stage.
    #[must_use]
    pub fn in_stage(self, stage: Stage) -> Define {
        let stage = Some(stage);
        Define { stage, ..self }
    }
}

/// A macro that the application defines at run time, by prepending a `#define` line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OpenMacro {
    /// The macro's name.
    pub name: String,
    /// The values that the application chooses from. If the list is empty, it chooses only whether
    /// the macro is defined.
    pub values: Vec<String>,
}

impl OpenMacro {
    /// A macro that has one of `values` at run time. Without any values, it is either defined or
    /// undefined.
    pub fn new(name: impl Into<String>, values: &[&str]) -> OpenMacro {
        OpenMacro {
            name: name.into(),
            values: values.iter().map(|&value| value.to_owned()).collect(),
        }
    }
}

/// The binding of a block, a sampler or an image to which the source gives none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The name of the block, and not of its instance, or the name of the uniform.
    pub name: String,
    /// Its descriptor set. `None` leaves it in the set that it would otherwise have.
    pub set: Option<u32>,
    /// Its binding.
    pub binding: u32,
    /// Whether the program may lack the resource. If not, that is an error.
    #[doc(hidden)]
    pub is_optional: bool,
}

impl Binding {
    /// Like `layout(binding = ...)` on the declaration of `name`.
    pub fn new(name: impl Into<String>, binding: u32) -> Binding {
        Binding {
            name: name.into(),
            set: None,
            binding,
            is_optional: false,
        }
    }

    /// Like `layout(set = ...)`.
    #[must_use]
    pub fn in_set(self, set: u32) -> Binding {
        let set = Some(set);
        Binding { set, ..self }
    }
}
