//! Warns of a function that can end without a `return`, if its result is used. GLSL leaves that
//! result undefined (section 6.4).

use super::uninitialized::{Kind, UninitializedUse};
use crate::diagnostic::{Lint, Problem};

pub fn check(usage: &UninitializedUse) -> Option<Problem> {
    let call = usage.read.filter(|_| usage.origin.kind == Kind::Result)?;
    let message = format!("{} can end without returning a value", usage.subject());
    let warning = Lint::MissingReturn
        .warning(message)
        .at(usage.origin.span)
        .label(call, "its result is used here")
        .note(
            "some drivers give zero, others the value of another path, and some refuse the shader",
        );
    Some(warning.help("add a `return` at its end"))
}
