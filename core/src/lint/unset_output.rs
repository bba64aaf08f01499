//! A colour, a depth or a position that a stage ends without having written: sections 7.1 and 4.3.6.

use super::garbage::{Kind, Leak, WHAT_DRIVERS_DO};
use crate::diagnostic::{Lint, Problem};

pub fn check(leak: &Leak) -> Option<Problem> {
    if leak.origin.kind != Kind::Output || leak.read.is_some() {
        return None;
    }
    // As with `gl_FragData`, an array is declared for more draw buffers than the host turns on.
    if leak.is_element_that_no_path_writes() {
        return None;
    }
    let message = format!(
        "the stage can end without having written {}",
        leak.subject()
    );
    let warning = Lint::UnsetOutput.warning(message).at(leak.origin.span);
    let warning = warning.label(leak.origin.main, "write all of it at the start of this");
    Some(leak.with_path(warning).note(WHAT_DRIVERS_DO))
}
