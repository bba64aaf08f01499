//! From the IR back to GLSL.
//!
//! 1. `legalize` bends the IR to what the version can write.
//! 2. `schedule` decides which values are printed inside their users, and which need a variable.
//! 3. `interference` and `coalesce` let values share variables, which ends SSA.
//! 4. `translate` builds a syntax `tree`; `tidy` shortens it and `declare` places declarations.
//! 5. `names` chooses names and `print` writes the text.

mod coalesce;
mod declare;
mod extensions;
mod footprint;
mod interference;
pub mod legalize;
mod names;
mod presence;
mod print;
mod schedule;
mod tidy;
mod totals;
mod translate;
mod tree;

use crate::conditions::Condition;
use crate::ir::Module;
use crate::language::Name;

pub struct Settings<'a> {
    pub minify: bool,
    /// Names that the host may define as macros.
    pub reserved: &'a [String],
}

/// Whole lines, or whole statements of minified text, that stand under one open condition.
pub struct Run {
    pub text: String,
    pub when: Condition,
}

/// The text that follows the `#version` line.
pub struct Emitted {
    pub runs: Vec<Run>,
    /// Those that its `#extension` lines name.
    pub extensions: Vec<Name>,
}

/// The module must have been legalized.
pub fn emit(module: &Module, settings: &Settings) -> Emitted {
    let schedule = schedule::Schedule::of(module, settings.minify);
    let mut unit = translate::translate(module, &schedule, settings.minify);
    tidy::tidy(&mut unit, settings.minify);
    declare::declare(&mut unit);
    let structs = names::choose(module, &mut unit, settings);
    let directives = extensions::needed_directives(module, &unit);
    let mut runs = vec![Run {
        text: directives
            .iter()
            .flat_map(|own| [&own.line, "\n"])
            .collect(),
        when: Condition::ALWAYS,
    }];
    runs.extend(print::print(module, &unit, &structs, settings.minify));
    let extensions = directives.iter().filter_map(|own| own.extension.clone());
    Emitted {
        runs,
        extensions: extensions.collect(),
    }
}
