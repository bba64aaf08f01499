//! Moves a stage from its source's version to the target's.
//!
//! [`version`] sets the new target. The passes after it rewrite what that target lacks, one kind
//! of thing a file, and leave alone what they cannot express. The stage is then optimized again,
//! and [`check`] reports what is still left. So only code that survives must fit the target.

pub mod arrays;
pub mod arrays_of_arrays;
pub mod builtins;
pub mod calls;
pub mod check;
pub mod clip_space;
pub mod declarations;
pub mod extensions;
pub mod indices;
pub mod legalize;
pub mod loops;
pub mod opengl;
pub mod state;
pub mod switches;
pub mod version;
pub mod vulkan;
#[cfg(feature = "wgsl")]
pub mod wgsl;

/// The help for an error that arises only because a stage is translated without its partners.
const TRANSLATE_TOGETHER: &str = "translate all stages in one call; `link = false` (`--no-link`) keeps their varyings as they are";
