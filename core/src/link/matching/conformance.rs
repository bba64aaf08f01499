//! Who objects to a program, which decides whether it fails the build.

use crate::diagnostic::Problem;
use crate::language::{Fact, Version};

/// From the mildest to the gravest. Only the last is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conformance {
    Allowed,
    /// The specification forbids it, and neither Mesa nor WebGL minds.
    Tolerated,
    /// Browsers refuse it, in the versions that they have.
    WebGl,
    /// Mesa refuses it, and other drivers need not.
    Mesa,
    /// The specification forbids it.
    Forbidden,
}

impl Conformance {
    pub fn when(self, condition: bool) -> Conformance {
        if condition {
            self
        } else {
            Conformance::Allowed
        }
    }

    /// `Forbidden` under `condition`, and otherwise this.
    pub fn or_forbidden(self, condition: bool) -> Conformance {
        if condition {
            Conformance::Forbidden
        } else {
            self
        }
    }

    /// The error as it is, or a warning that says who objects, or nothing.
    pub fn apply(self, version: Version, error: Problem) -> Option<Problem> {
        let note = match self {
            Conformance::Forbidden => return Some(error),
            Conformance::Mesa => "Mesa's drivers refuse this".to_owned(),
            Conformance::WebGl if version.has(Fact::InWebGl) => "WebGL refuses this".to_owned(),
            Conformance::Tolerated => {
                format!("`#version {version}` forbids this, though many drivers do not insist")
            }
            Conformance::WebGl | Conformance::Allowed => return None,
        };
        Some(error.into_warning().note(note))
    }
}
