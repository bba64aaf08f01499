//! The options as users write them. The macro, the helper, the command and the golden cases all
//! read [one table](crate::with_settings).

mod flags;
pub(crate) mod serial;
mod table;

pub use flags::{Flag, from_flags};

use std::path::PathBuf;

use shaderopt_core::{Define, Input, Mode, OpenMacro, Options, Stage};

use self::serial::{Reader, Serial, Writer};

/// The shape of an option's value, with the function that makes a [`Setting`] of one.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A `bool` that is `false` by default, and whose flag turns it on.
    On(fn(bool) -> Setting),
    /// A `bool` that is `true` by default, and whose flag turns it off.
    Off(fn(bool) -> Setting),
    /// One more string in a list.
    Text(fn(String) -> Setting),
    /// A whole list of versions, in place of an earlier one.
    Versions(fn(Vec<String>) -> Setting),
    /// One more name with a value, which is 1 if none is written.
    Map(fn((String, String)) -> Setting),
    /// One more macro with the values that it may have.
    Choice(fn(OpenMacro) -> Setting),
    /// One more folder.
    Folder(fn(PathBuf) -> Setting),
    /// One more file of GLSL.
    File(fn(Input) -> Setting),
}

#[rustfmt::skip]
macro_rules! value_of {
    (On) => { bool };
    (Off) => { bool };
    (Text) => { String };
    (Versions) => { Vec<String> };
    (Map) => { (String, String) };
    (Choice) => { OpenMacro };
    (Folder) => { PathBuf };
    (File) => { Input };
}

macro_rules! define_settings {
    ($(
        #[doc = $help:literal]
        $name:ident: $kind:ident {
            argument: $argument:ident,
            method: $($method:ident)and+,
            flag: $flag:expr,
            apply: $apply:expr,
        }
    )*) => {
        /// One change to [`Options`].
        #[derive(Clone, Debug, Hash)]
        pub enum Setting {
            $(#[doc = $help] $name(value_of!($kind)),)*
            /// A setting whose defines hold in one stage only
            InStage(Stage, Box<Setting>),
            /// Print the IR after this pass. Only the command has a place to print it
            DumpIr(String),
        }

        impl Setting {
            fn apply(self, options: &mut Options) {
                match self {
                    $(Setting::$name(value) => {
                        let apply: fn(&mut Options, value_of!($kind)) = $apply;
                        apply(options, value);
                    })*
                    Setting::InStage(stage, setting) => setting.apply_in(stage, options),
                    Setting::DumpIr(pass) => options.dump_ir.push(pass),
                }
            }
        }

        impl Serial for Setting {
            fn write(&self, to: &mut Writer) {
                match self.clone() {
                    $(Setting::$name(value) => (stringify!($argument).to_owned(), value).write(to),)*
                    Setting::InStage(stage, own) => ("in".to_owned(), (stage, *own)).write(to),
                    Setting::DumpIr(pass) => ("dump".to_owned(), pass).write(to),
                }
            }

            fn read(from: &mut Reader) -> Option<Setting> {
                match String::read(from)?.as_str() {
                    $(stringify!($argument) => Serial::read(from).map(Setting::$name),)*
                    "in" => Serial::read(from).map(|(stage, own)| Setting::in_stage(own, stage)),
                    "dump" => Serial::read(from).map(Setting::DumpIr),
                    _ => None,
                }
            }
        }

        /// The macro's arguments, by name.
        pub const ARGUMENTS: &[(&str, Kind)] =
            &[$((stringify!($argument), Kind::$kind(Setting::$name))),*];

        /// The command's flags.
        pub const FLAGS: &[(Flag, Kind)] = &[
            $(($flag.help($help.trim_ascii()), Kind::$kind(Setting::$name)),)*
            (DUMP_IR, Kind::Text(Setting::DumpIr)),
        ];
    };
}

crate::with_settings!(define_settings);

const DUMP_IR: Flag = Flag::new("dump-ir")
    .value("PASS")
    .with_commas()
    .help("Print the IR after this pass, to standard error");

impl Setting {
    /// Limits a define to one stage.
    #[must_use]
    pub fn in_stage(self, stage: Stage) -> Setting {
        Setting::InStage(stage, Box::new(self))
    }

    fn apply_in(self, stage: Stage, options: &mut Options) {
        let earlier = options.defines.len();
        self.apply(options);
        for define in &mut options.defines[earlier..] {
            define.stage = Some(stage);
        }
    }
}

/// Applies `settings` in order to `options`, which began as `defaults`.
pub fn apply(settings: &[Setting], options: &mut Options, defaults: &Options) {
    for setting in settings {
        setting.clone().apply(options);
    }
    // `optimize = true` does not overrule `SHADEROPT=off`.
    if options.mode == Mode::Optimize {
        options.mode = defaults.mode;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optimizing_again_gives_the_mode_of_the_environment() {
        let mut defaults = Options::default();
        defaults.mode = Mode::Check;
        let mut options = defaults.clone();
        apply(&[Setting::Optimize(false)], &mut options, &defaults);
        assert_eq!(options.mode, Mode::Verbatim);
        apply(&[Setting::Optimize(true)], &mut options, &defaults);
        assert_eq!(options, defaults);
    }
}
