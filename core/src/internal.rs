//! What shaderopt's other crates need beyond the public interface. It changes with any release.

pub use crate::api::{
    BlockDeclaration, Declaration, Formula, GlslcNumbering, Kind, Operation, Part, Role,
};
pub use crate::diagnostic::amend::{located, noted, replaced};
pub use crate::diagnostic::nearest;
pub use crate::ir::fold::number as number_of_bits;
pub use crate::language::{Api, Platform, Version, VulkanVersion};
pub use crate::language::{Math, Notation, Scalar, Shape};
pub use crate::limits::SOURCE_BYTES;
pub use crate::program::{Preprocessed, fault_in, optimize_for_each, preprocess};
pub use crate::reflect::{beyond, element_names, member_prefix, plain_members, root_of, union};
pub use crate::sort::{sort, sort_by_key, sorted_set};
pub use crate::source::read_stream;

/// Whether this build has the back end for SPIR-V. rustc generates no code for a branch that such a
/// constant rules out, which shortens a user's first build.
pub const HAS_SPIRV: bool = cfg!(feature = "spirv");
/// Whether this build has the back end for WGSL.
pub const HAS_WGSL: bool = cfg!(feature = "wgsl");
