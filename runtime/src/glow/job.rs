//! One variant of a program, as it is to be linked.

use std::fmt;

use super::Setup;
use crate::{Variable, Variant};

/// What is linked, but for its text, which a reload replaces.
pub struct Job {
    pub name: &'static str,
    pub variant: &'static Variant,
    pub leaves: &'static [Variable],
    pub attributes: &'static [Variable],
    pub setup: Setup,
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.variant.name {
            "" => write!(f, "`{}`", self.name),
            variant => write!(f, "`{}` ({variant})", self.name),
        }
    }
}
