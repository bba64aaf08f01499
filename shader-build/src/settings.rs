//! The options that a build, a program and a variant all have.

/// Defines the methods on a type with a list `settings`. A `Build` is changed in place, as in `cc`,
/// and the others are passed along, so the caller gives the receiver.
macro_rules! option_methods {
    ($this:ident, [$($receiver:tt)+] -> $returned:ty) => {
        fn set($($receiver)+, setting: Setting) -> $returned {
            $this.settings.push(setting);
            $this
        }

        /// Adds a folder that `#include` searches.
        pub fn include($this: $returned, folder: impl Into<PathBuf>) -> $returned {
            $this.set(Setting::Include(folder.into()))
        }

        /// Adds a file that every stage reads before its own.
        pub fn prelude($this: $returned, file: impl Into<PathBuf>) -> $returned {
            $this.set(Setting::Prelude(Input::File(file.into())))
        }

        /// Defines a macro in every stage.
        pub fn define($this: $returned, name: &str, value: impl ToString) -> $returned {
            $this.set(Setting::Define(Define::new(name, value.to_string())))
        }

        /// Defines a macro in one stage.
        pub fn stage_define(
            $this: $returned,
            stage: Stage,
            name: &str,
            value: impl ToString,
        ) -> $returned {
            let define = Define::new(name, value.to_string());
            $this.set(Setting::Define(define.in_stage(stage)))
        }

        /// Pins a macro as not defined, also one that a driver might define.
        pub fn undefine($this: $returned, name: &str) -> $returned {
            $this.set(Setting::Define(Define::undefined(name)))
        }

        /// Leaves a macro for the host to define at run time: as one of `values` or, with none,
        /// either defined or not.
        pub fn open($this: $returned, name: &str, values: &[&str]) -> $returned {
            $this.set(Setting::Open(OpenMacro::new(name, values)))
        }

        /// Sets the GLSL version, such as `"300 es"`, in place of the source's `#version`.
        pub fn version($this: $returned, version: &str) -> $returned {
            $this.versions(&[version])
        }

        /// Asks for one text that is valid as each version. Needs `emit_version(false)`.
        pub fn versions($this: $returned, versions: &[&str]) -> $returned {
            let versions = versions.iter().map(|&version| version.to_owned());
            $this.set(Setting::Version(versions.collect()))
        }

        /// Whether the output starts with its `#version` line. Default: `true`.
        pub fn emit_version($this: $returned, on: bool) -> $returned {
            $this.set(Setting::EmitVersion(on))
        }

        /// Whether the stages are one complete program, optimized together. Default: `true`.
        pub fn link($this: $returned, on: bool) -> $returned {
            $this.set(Setting::Link(on))
        }

        /// Whether varyings may share slots. Default: `true`.
        pub fn pack($this: $returned, on: bool) -> $returned {
            $this.set(Setting::Pack(on))
        }

        /// Keeps an interface variable declared, and never renames or packs it.
        pub fn keep($this: $returned, name: &str) -> $returned {
            $this.set(Setting::Keep(name.to_owned()))
        }

        /// Whether to print the shortest text instead of readable text. Default: `false`.
        pub fn minify($this: $returned, on: bool) -> $returned {
            $this.set(Setting::Minify(on))
        }

        /// Whether to leave out every rewrite that can change rounding. Default: `false`.
        pub fn strict_math($this: $returned, on: bool) -> $returned {
            $this.set(Setting::StrictMath(on))
        }

        /// With `false`, embeds the author's text unparsed and reflects nothing. Default: `true`.
        pub fn optimize($this: $returned, on: bool) -> $returned {
            $this.set(Setting::Optimize(on))
        }

        /// Reflects the value of a global GLSL constant.
        pub fn constant($this: $returned, name: &str) -> $returned {
            $this.set(Setting::Constant(name.to_owned()))
        }

        /// Leaves out an optimizer pass. The names of passes may change in any release.
        pub fn disable($this: $returned, pass: &str) -> $returned {
            $this.set(Setting::Disable(pass.to_owned()))
        }
    };
}

pub(crate) use option_methods;
