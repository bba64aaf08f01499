//! Uniforms as their author declared them, for the generator of Rust types.

use super::{Constant, Member};
use crate::language::Shape;

/// A uniform or a uniform block.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// Its name and type. A block has its own name for both.
    pub whole: Part,
    /// What else there is to know.
    pub role: Role,
    /// False if it has too many parts to list.
    pub is_complete: bool,
}

/// What a [`Declaration`] declares.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// A uniform outside a block.
    Uniform {
        /// Its initializer, with one value for each name that GL gives its parts.
        defaults: Vec<Constant>,
    },
    /// A uniform block.
    Block {
        /// Whether it has an instance name, so that GL puts the block's name before each member's.
        is_named: bool,
        /// Its layout, which is `std140` where the driver may choose. Empty if a length is unknown.
        members: Vec<Member>,
    },
}

/// A variable, or a field of a struct or a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its name.
    pub name: String,
    /// The GLSL type of one element.
    pub glsl_type: String,
    /// What that type is.
    pub kind: Kind,
    /// The length of each array dimension, outermost first; 0 where the driver decides it.
    pub array_sizes: Vec<u32>,
    /// The fields of a struct or a block.
    pub fields: Vec<Part>,
}

/// A type that is no array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A scalar, a vector or a matrix, with its columns and rows. A vector is one column.
    Numbers(Shape),
    /// Any sampler.
    Sampler,
    /// Any image.
    Image,
    /// A struct or a block.
    Struct,
    /// What no `glUniform*` sets.
    Other,
}
