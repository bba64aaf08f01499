//! The GLSL back end.
//!
//! The passes in [`prepare`] run first. [`emit`] then prints one module, and [`merge`] joins the
//! texts of all specializations of a stage into one.

mod extensions;
pub mod merge;
pub mod prepare;
mod presence;
mod print;

use super::tree::{self, Hints, Settings};
use crate::conditions::Condition;
use crate::ir::Module;
use crate::language::Name;

/// Whole lines, or whole statements of minified text, that stand under one open condition.
pub struct Run {
    pub text: String,
    pub when: Condition,
}

/// The text that follows the `#version` line.
pub struct Emitted {
    pub runs: Vec<Run>,
    /// The extensions that its `#extension` lines name.
    pub extensions: Vec<Name>,
}

pub fn emit(module: &Module, hints: &Hints, settings: &Settings) -> Emitted {
    let (unit, structs) = tree::build(module, hints, settings);
    let directives = extensions::needed_directives(module, &unit);
    let (mut text, mut extensions) = (String::new(), Vec::new());
    for directive in directives {
        text.extend([&directive.line, "\n"]);
        extensions.extend(directive.extension.clone());
    }
    let when = Condition::ALWAYS;
    let mut runs = vec![Run { text, when }];
    runs.extend(print::print(module, &unit, &structs, settings.minify));
    Emitted { runs, extensions }
}
