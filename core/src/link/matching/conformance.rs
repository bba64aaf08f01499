//! Which implementations refuse a mismatch. That decides whether it is an error or a warning.

use crate::diagnostic::Problem;
use crate::language::{Fact, Version};

/// In order of severity. Only the last is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conformance {
    Allowed,
    /// The specification forbids it, but Mesa and WebGL accept it.
    Tolerated,
    /// WebGL refuses it. This matters only for the versions that WebGL has.
    WebGl,
    /// Mesa refuses it, but other drivers may accept it.
    Mesa,
    /// The specification forbids it.
    Forbidden,
}

impl Conformance {
    /// This if `condition` is true, and otherwise `Allowed`.
    pub fn when(self, condition: bool) -> Conformance {
        if condition {
            self
        } else {
            Conformance::Allowed
        }
    }

    /// `Forbidden` if `condition` is true, and otherwise this.
    pub fn or_forbidden(self, condition: bool) -> Conformance {
        if condition {
            Conformance::Forbidden
        } else {
            self
        }
    }

    /// Returns the error unchanged, or as a warning that says who refuses the program, or `None` if
    /// nobody does.
    pub fn apply(self, version: Version, error: Problem) -> Option<Problem> {
        let note = match self {
            Conformance::Forbidden => return Some(error),
            Conformance::Mesa => "Mesa's drivers refuse this".to_owned(),
            Conformance::WebGl if version.has(Fact::InWebGl) => "WebGL refuses this".to_owned(),
            Conformance::Tolerated => {
                format!("`#version {version}` forbids this, though many drivers accept it")
            }
            Conformance::WebGl | Conformance::Allowed => return None,
        };
        Some(error.into_warning().note(note))
    }
}
