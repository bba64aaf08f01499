//! The optimization passes that work on one stage. Each has its own file or folder, and the [table
//! of passes](crate::program) decides their order.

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

pub use cost::{math_operations, operation_count, operations, weighted_operation_count};

use crate::ir::Module;
use crate::language::{Api, Math, Platform, Scalar, Target, TrackedPlatform, Version};

/// The options that passes depend on.
#[derive(Clone, Debug)]
pub struct Settings {
    /// If set, no pass makes the text longer in order to make it faster.
    pub minify: bool,
    pub strict_math: bool,
    pub precompute: bool,
    pub precompute_blocks: bool,
    /// When shaders are reloaded into a running application, the precomputed uniforms that it knows
    /// how to set.
    pub precomputable: Option<Vec<String>>,
    /// What to translate to.
    pub target: Option<TrackedPlatform>,
    pub disabled: Vec<Part>,
}

/// An optimization that runs as part of another pass, but can be disabled by itself.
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
        self.ask_final_version(module, |version| version)
    }

    /// One fact about that version. Targets that agree on it can still [share work](TrackedPlatform).
    pub fn ask_final_version<T: Copy + PartialEq + 'static>(
        &self,
        module: &Module,
        question: fn(Version) -> T,
    ) -> T {
        match &self.target {
            Some(target) => target.ask(move |platform| question(platform.version())),
            None => question(module.target.version),
        }
    }

    /// The whole target. No other target can [share](TrackedPlatform) the work that follows this call.
    pub fn platform(&self) -> Option<Platform> {
        self.target.as_ref().map(TrackedPlatform::get)
    }

    /// The API that will run the output.
    pub fn api(&self) -> Api {
        self.target
            .as_ref()
            .map_or(Api::OpenGl, TrackedPlatform::api)
    }

    #[inline(always)]
    fn has(&self, part: Part) -> bool {
        self.disabled.is_empty() || !self.disabled.contains(&part)
    }
}

/// Whether the passes may find more to do in a module because it has been translated, even if its code is the
/// same. They treat all versions from 1.30 and ES 3.00 on alike. An older one lacks functions that they could
/// use, such as `min` on integers, and needs more inlining.
pub fn depends_on_translation(module: &Module) -> bool {
    let is_old = |target: &Target| !target.offers_math(Math::Min, Scalar::Int);
    (module.origin.as_ref()).is_some_and(|origin| is_old(origin) || is_old(&module.target))
}
