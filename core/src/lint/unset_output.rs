//! Warns if a stage can end without having written a colour, the depth or the position. GLSL leaves
//! such an output undefined (sections 7.1 and 4.3.6).

use super::uninitialized::{Kind, UninitializedUse, WHAT_DRIVERS_DO};
use crate::diagnostic::{Lint, Problem};

pub fn check(usage: &UninitializedUse) -> Option<Problem> {
    if usage.origin.kind != Kind::Output || usage.read.is_some() {
        return None;
    }
    // An array of colours often has more elements than the application has draw buffers.
    if usage.is_element_that_no_path_writes() {
        return None;
    }
    let message = format!(
        "the stage can end without having written {}",
        usage.subject()
    );
    let warning = Lint::UnsetOutput.warning(message).at(usage.origin.span);
    let warning = warning.label(
        usage.origin.main,
        "write all of it at the start of this function",
    );
    Some(usage.with_path(warning).note(WHAT_DRIVERS_DO))
}
