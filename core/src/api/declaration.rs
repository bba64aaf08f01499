//! Each uniform with the full tree of its type, from which the generator makes Rust structs.

use super::{Constant, Member};
use crate::language::Shape;

/// The declaration of a uniform or of a uniform block.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The name and type of the whole uniform. For a block, both are the name of the block.
    pub whole: Part,
    /// Whether it is a plain uniform or a block.
    pub role: Role,
    /// `false` if the type has more fields than reflection lists, so that `whole` is cut short.
    pub is_complete: bool,
}

/// What a [`Declaration`] declares, with the facts that apply only to that kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// A uniform outside a block.
    Uniform {
        /// Its initializer, split by the names that GL gives its parts: a struct has a value for
        /// each field.
        defaults: Vec<Constant>,
    },
    /// A uniform block.
    Block {
        /// Whether it has an instance name. If so, GL calls its members `Block.member`.
        is_named: bool,
        /// Its memory layout, or `std140` if the driver may choose the layout. The list is empty if
        /// the length of an array is not known.
        members: Vec<Member>,
    },
}

/// A variable, or a field of a struct or a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The name of the variable or field.
    pub name: String,
    /// Its GLSL type, or the type of one element if it is an array.
    pub glsl_type: String,
    /// The kind of that type.
    pub kind: Kind,
    /// The length of each array dimension, outermost first. A length that only the driver knows is
    /// 0.
    pub array_sizes: Vec<u32>,
    /// The fields of a struct or a block.
    pub fields: Vec<Part>,
}

/// The kind of a type that is not an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A scalar, a vector or a matrix.
    Numbers(Shape),
    /// Any sampler.
    Sampler,
    /// Any image.
    Image,
    /// A struct or a block.
    Struct,
    /// A type that `glUniform*` cannot set, such as an atomic counter.
    Other,
}
