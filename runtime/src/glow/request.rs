//! The description of the program to link, without the generic type of its shader.

use std::fmt;

use super::Setup;
use crate::{Variable, Variant};

/// Everything that is needed to link one variant. The GLSL is passed separately, because a reload
/// replaces it.
pub struct LinkRequest {
    pub name: &'static str,
    pub variant: &'static Variant,
    pub leaves: &'static [Variable],
    pub attributes: &'static [Variable],
    pub setup: Setup,
}

impl fmt::Display for LinkRequest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.variant.name {
            "" => write!(f, "`{}`", self.name),
            variant => write!(f, "`{}` ({variant})", self.name),
        }
    }
}
