//! Warns of a varying, or a part of one, that a stage reads and the previous stage has not written.
//! GLSL leaves the value undefined (section 4.3.4).

use super::uninitialized::{Kind, UninitializedUse};
use crate::diagnostic::{Lint, Problem};

pub fn check(usage: &UninitializedUse) -> Option<Problem> {
    let read = usage.read.filter(|_| usage.origin.kind == Kind::Varying)?;
    let message = format!(
        "{} is read, but the previous stage leaves it unset",
        usage.subject()
    );
    let warning = Lint::UnsetVarying
        .warning(message)
        .at(read)
        .label(usage.origin.span, "this starts without a value");
    let note = "some drivers give zero, others what an earlier draw left, and some refuse to link";
    Some(
        usage
            .with_path(warning)
            .note(note)
            .help("write it on every path"),
    )
}
