//! What generated code needs beyond the public interface. It changes with any release.
//!
//! A *leaf* is a part of `Uniforms` that one `glUniform*` sets: a scalar, vector, matrix or unit, or
//! an array of those.

use core::ops::Range;

use crate::{Numbers, Pointer, Type, Variable};

/// `Uniforms`, or a struct in it.
pub trait Leaves {
    /// Visits the type and the value of each leaf.
    fn each(&self, visit: &mut impl FnMut(Type, Numbers<'_>));
}

/// `Layout`.
pub trait Feeds {
    /// Visits the source of each attribute.
    fn each(&self, visit: &mut impl FnMut(Option<Pointer>));
}

/// How one variant is linked and bound.
#[derive(Debug)]
pub struct Plan {
    /// One for each of the program's attributes.
    pub attributes: &'static [AttributePlan],
    /// The outputs that are bound before linking: name, location and index.
    pub outputs: &'static [(&'static str, u32, u32)],
    /// Each uniform block, or each element of an array of them.
    pub blocks: &'static [BlockPlan],
    /// The leaves of other variants whose names this one gives to another uniform or block.
    pub shadowed: &'static [usize],
    /// Uniforms that the author did not write, and that are computed from the leaves.
    pub derived: &'static [Variable],
}

#[derive(Debug)]
pub struct AttributePlan {
    /// The first of its locations.
    pub location: u32,
    /// Whether the source gives that.
    pub is_stated: bool,
    /// Whether it holds integers in the source, and floats on the target.
    pub is_fed_as_floats: bool,
}

#[derive(Debug)]
pub struct BlockPlan {
    /// Such as `Camera` or `Light[1]`.
    pub name: &'static str,
    pub binding: u32,
    pub leaves: Range<usize>,
    /// Whether `members` holds on every driver, and not only in WebGL.
    pub is_fixed: bool,
    /// Its layout, which is `std140` where the driver may choose. Empty if it is not known.
    pub members: &'static [Placement],
}

/// Where a leaf lies in the buffer of its block. Distances are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub leaf: usize,
    pub offset: usize,
    /// Another variant's array may be longer, and then so is the leaf.
    pub elements: usize,
    pub element_stride: usize,
    pub matrix_stride: usize,
    pub is_row_major: bool,
}

/// What it takes to compile a program again. Only the feature `reload` puts this into a binary.
#[derive(Debug)]
pub struct Origin {
    /// The crate's folder, where relative paths start.
    pub folder: Option<&'static str>,
    /// The program's sources and options, as words.
    pub recipe: &'static [&'static str],
    /// False under `SHADEROPT=off`.
    pub is_optimized: bool,
    /// Each file that was looked for, with a hash of it.
    pub files: &'static [(&'static str, &'static str)],
    /// For each variant, a name and a hash for all that the generated Rust relies on.
    pub signatures: &'static [&'static [(&'static str, &'static str)]],
}

/// Imports the arithmetic that precomputed uniforms need.
#[cfg(feature = "precompute")]
#[doc(hidden)]
#[macro_export]
macro_rules! use_precompute {
    () => {
        use $crate::precompute::*;
    };
}

#[cfg(not(feature = "precompute"))]
#[doc(hidden)]
#[macro_export]
macro_rules! use_precompute {
    () => {
        ::core::compile_error!(
            "the option `precompute` needs the feature `precompute` of the crate `shaderopt`\n  \
             = help: add it to that dependency's `features` in Cargo.toml"
        );
    };
}

/// Writes `numbers` one after another, from the start of `bytes`.
pub fn put<T: Copy, const N: usize>(bytes: &mut [u8], numbers: &[T], to_bytes: fn(T) -> [u8; N]) {
    for (bytes, &number) in bytes.as_chunks_mut().0.iter_mut().zip(numbers) {
        *bytes = to_bytes(number);
    }
}
