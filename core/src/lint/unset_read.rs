//! Warns of a variable, a part of one or an `out` parameter that is read before it is written. GLSL
//! leaves the value undefined (section 5.8).

use super::uninitialized::{Kind, UninitializedUse, WHAT_DRIVERS_DO};
use crate::diagnostic::{Lint, Problem};

pub fn check(usage: &UninitializedUse) -> Option<Problem> {
    let (subject, origin) = (usage.subject(), &usage.origin);
    let (message, help) = match origin.kind {
        Kind::Variable => (
            "is read before it is written",
            "give it a value where it is declared",
        ),
        Kind::Output => ("is read before it is written", "write it first"),
        Kind::Parameter => (
            "is read before its function has written it",
            "write it on every path, or make it `inout` to keep the caller's value",
        ),
        Kind::Varying | Kind::Result => return None,
    };
    let warning = Lint::UnsetRead
        .warning(format!("{subject} {message}"))
        .at(usage.read?)
        .label(origin.span, "this starts without a value");
    Some(usage.with_path(warning).note(WHAT_DRIVERS_DO).help(help))
}
