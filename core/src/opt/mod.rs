//! The passes over one stage, one a file or folder. The [table](crate::program) orders them.

mod algebra;
pub mod budget;
mod cost;
pub mod dce;
pub mod exactness;
pub mod exits;
pub mod inline;
pub mod loops;
pub mod mem2reg;
pub mod memory;
pub mod sample_rate;
pub mod simplify;
pub mod thread;
pub mod vectorize;
pub mod written;

pub use cost::{math_operations, operation_count, operations};

use crate::ir::Module;
use crate::language::{Platform, Version};

/// What every pass is told.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Nothing may trade text for speed.
    pub minify: bool,
    pub strict_math: bool,
    pub precompute: bool,
    /// If the host is compiled already, the precomputed uniforms that it can set.
    pub precomputable: Option<Vec<String>>,
    /// What to translate to.
    pub target: Option<Platform>,
    pub disabled: Vec<Part>,
}

/// Work that shares the walk of a pass, and can be switched off alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Algebra,
    IfConvert,
    Narrow,
}

impl Part {
    pub const ALL: [Part; 3] = [Part::Algebra, Part::IfConvert, Part::Narrow];
}

impl Settings {
    /// The version in which a stage will reach the driver.
    pub fn final_version(&self, module: &Module) -> Version {
        self.target
            .map_or(module.target.version, |target| target.version)
    }

    #[inline(always)]
    fn has(&self, part: Part) -> bool {
        self.disabled.is_empty() || !self.disabled.contains(&part)
    }
}
