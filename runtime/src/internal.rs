//! The types that generated code needs beyond the public interface. They may change with any
//! release.
//!
//! A *leaf* is a part of `Uniforms` that one `glUniform*` call sets: a scalar, a vector, a matrix,
//! a sampler or an image, or a one-dimensional array of those. Leaves are referred to by their
//! index in `Shader::LEAVES`.

use core::ops::Range;

#[cfg(feature = "bytemuck")]
pub use bytemuck;

#[cfg(any(feature = "spirv", feature = "wgsl"))]
pub use crate::buffer::{Buffer, Destination};
#[cfg(feature = "glow")]
pub use crate::glow::linking::{Link, LinkRequests, LinkedPrograms, Reloads};
pub use crate::usually::UsualScalar;
pub use crate::vertices::{Field, Record, Wanted};
use crate::{Numbers, Pointer, Type, Variable};

/// Implemented by `Uniforms`, and by each struct in it.
pub trait Leaves {
    /// Calls `visit` with the type and the value of each leaf, in order.
    fn each(&self, visit: &mut impl FnMut(Type, Numbers<'_>));

    /// Like [`Leaves::each`], but passes each shared block as a whole, so that the visitor can skip
    /// one that has not changed.
    #[inline]
    fn accept(&self, visitor: &mut impl Visitor) {
        self.each(&mut {
            #[cfg_attr(not(debug_assertions), inline(always))]
            |ty, value| visitor.leaf(ty, value)
        });
    }
}

pub trait Visitor {
    fn leaf(&mut self, ty: Type, value: Numbers<'_>);

    #[cfg(feature = "std")]
    fn shared<T: Copy + Leaves>(&mut self, block: &crate::Shared<T>);
}

/// Implemented by `Layout`.
pub trait Feeds {
    /// Calls `visit` with the pointer of each attribute, in the order of `Shader::ATTRIBUTES`.
    fn each(&self, visit: &mut impl FnMut(Option<Pointer>));
}

/// What the build has decided about linking and binding one variant.
#[derive(Debug)]
pub struct Plan {
    /// An entry for each of `Shader::ATTRIBUTES`.
    pub attributes: &'static [AttributePlan],
    /// The name, location and dual-source index of each output that must be bound before linking.
    pub outputs: &'static [(&'static str, u32, u32)],
    /// An entry for each uniform block, or for each element of an array of blocks.
    pub blocks: &'static [BlockPlan],
    /// The leaves of each shared block, in the order of the fields of `Uniforms`.
    pub shared: &'static [Range<usize>],
    /// The leaves that must not be uploaded. They belong to other variants, and in this variant
    /// their name in GL refers to a different leaf.
    pub shadowed: &'static [usize],
    /// The precomputed uniforms, which `Shader::derive` computes from the leaves.
    pub derived: &'static [Variable],
}

#[derive(Debug)]
pub struct AttributePlan {
    /// The first of its locations.
    pub location: u32,
    /// Whether the source states that location. If not, the build chose it.
    pub is_stated: bool,
    /// Whether it holds integers in the source, and floats on the target.
    pub is_fed_as_floats: bool,
}

#[derive(Debug)]
pub struct BlockPlan {
    /// Such as `Camera` or `Light[1]`.
    pub name: &'static str,
    pub binding: u32,
    /// The leaves that are its members.
    pub leaves: Range<usize>,
    /// Whether the source fixes the layout, as `std140` does. If not, `members` is right only in
    /// WebGL.
    pub is_fixed: bool,
    /// Where its members lie, assuming `std140` if the driver may choose. The list is empty if the
    /// layout depends on a macro that the application defines at run time.
    pub members: &'static [Placement],
}

/// Where a leaf lies in the buffer of its block. Distances are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub leaf: usize,
    pub offset: usize,
    /// The length of the array in this variant. The leaf may be longer, to fit another variant.
    pub elements: usize,
    pub element_stride: usize,
    pub matrix_stride: usize,
    pub is_row_major: bool,
}

#[cfg(any(feature = "glow", feature = "spirv", feature = "wgsl"))]
impl Placement {
    /// The offset of each scalar, element by element and column by column, if the leaf has type `ty`.
    pub(crate) fn offsets(self, ty: Type) -> impl Iterator<Item = usize> {
        let (columns, rows) = ty.shape();
        let (mut column_stride, mut row_stride) = (self.matrix_stride, 4 * ty.words());
        if self.is_row_major && columns > 1 {
            core::mem::swap(&mut column_stride, &mut row_stride);
        }
        let spread = |count: usize, stride: usize| {
            move |start: usize| (0..count).map(move |index| start + index * stride)
        };
        spread(self.elements, self.element_stride)(self.offset)
            .flat_map(spread(columns, column_stride))
            .flat_map(spread(rows, row_stride))
    }
}

/// Everything that is needed to compile a program again. It ends up in the binary only with the
/// feature `reload`.
#[derive(Debug)]
pub struct Origin {
    /// The folder of the crate, to which the other paths are relative.
    pub folder: Option<&'static str>,
    /// The program's sources and options, serialized as strings.
    pub recipe: &'static [&'static str],
    /// `false` if the program was built with the environment variable `SHADEROPT=off`.
    pub is_optimized: bool,
    /// The path and hash of each file that the compiler read or looked for.
    pub files: &'static [(&'static str, &'static str)],
    /// For each variant, a description and a hash of each declaration that the generated Rust
    /// depends on.
    pub signatures: &'static [&'static [(&'static str, &'static str)]],
    /// For each variant, the name and the bits of each initializer.
    pub initializers: &'static [&'static [(&'static str, &'static [u32])]],
    /// The name and the leaves of each uniform block of any variant, or of each element of an array of blocks.
    pub blocks: &'static [(&'static str, Range<usize>)],
}

/// Keeps the code that computes precomputed uniforms, if the feature for it is on. Otherwise the
/// module is replaced with one error, and the method with nothing, so that no other errors follow.
#[cfg(feature = "precompute")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_precompute {
    ($kind:ident: $($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "precompute"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_precompute {
    (method: $($item:tt)*) => {};
    (module: $($item:tt)*) => {
        ::core::compile_error!(
            "the option `precompute` needs the feature `precompute` of the crate `shaderopt`\n  \
             = help: add it to that dependency's `features` in Cargo.toml"
        );
    };
}

/// Keeps the items that name types of wgpu, if the feature for that is on.
#[cfg(feature = "wgpu")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_wgpu {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "wgpu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_wgpu {
    ($($item:tt)*) => {};
}

/// Derives `Pod` for a struct without padding, if the feature for that is on.
#[cfg(feature = "bytemuck")]
#[doc(hidden)]
#[macro_export]
macro_rules! pod {
    ($definition:item) => {
        #[derive($crate::internal::bytemuck::Pod, $crate::internal::bytemuck::Zeroable)]
        #[bytemuck(crate = "::shaderopt::internal::bytemuck")]
        $definition
    };
}

#[cfg(not(feature = "bytemuck"))]
#[doc(hidden)]
#[macro_export]
macro_rules! pod {
    ($definition:item) => {
        $definition
    };
}

#[cfg(not(feature = "glow"))]
#[doc(hidden)]
#[macro_export]
macro_rules! programs {
    ($($definition:tt)*) => {
        ::core::compile_error!(
            "a struct of programs needs the feature `glow` of the crate `shaderopt`\n  \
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
