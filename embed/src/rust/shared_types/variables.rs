// The descriptions of what a program declares. This file is copied into generated code.

/// A uniform, an attribute or a fragment output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The name that GL uses for it, such as `tint` or `lights[0].color`.
    pub name: &'static str,
    /// The same name, for functions that take a C string.
    pub c_name: &'static ::core::ffi::CStr,
    /// Its type, or the type of one element if it is an array.
    pub ty: Type,
    /// That type as GLSL spells it.
    pub glsl_type: &'static str,
    /// The number of elements if it is an array, or 0 if only the driver knows that number.
    pub array_size: Option<u32>,
    /// The value of its `layout(location = ...)`.
    pub location: Option<u32>,
    /// The value of its `layout(binding = ...)`.
    pub binding: Option<u32>,
    /// Its descriptor set, if the source is written for Vulkan.
    pub set: Option<u32>,
    /// Its binding within that set. `binding` differs from it if the OpenGL target, which has no
    /// sets, needed new numbers.
    pub source_binding: Option<u32>,
    /// Whether the optimized program uses it.
    pub active: bool,
}

/// A uniform or storage block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The name of the block, which is the one that GL uses, and not its instance name.
    pub name: &'static str,
    /// The same name, for functions that take a C string.
    pub c_name: &'static ::core::ffi::CStr,
    /// `GL_UNIFORM_BUFFER` or `GL_SHADER_STORAGE_BUFFER`.
    pub target: u32,
    /// Its size in bytes without any run-time array, or `None` if the driver chooses the layout.
    pub size: Option<u32>,
    /// The number of elements if it is an array, or 0 if only the driver knows that number.
    pub array_size: Option<u32>,
    /// The value of its `layout(binding = ...)`.
    pub binding: Option<u32>,
    /// Its descriptor set, if the source is written for Vulkan.
    pub set: Option<u32>,
    /// Its binding within that set. `binding` differs from it if the OpenGL target, which has no
    /// sets, needed new numbers.
    pub source_binding: Option<u32>,
    /// Whether the optimized program uses it.
    pub active: bool,
}

/// A GLSL type that is neither a struct nor an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `float` is `Scalar(Float)`.
    Scalar(Scalar),
    /// `ivec3` is `Vector(Int, 3)`.
    Vector(Scalar, u8),
    /// `mat2x3`, with two columns of three rows, is `Matrix(Float, 2, 3)`.
    Matrix(Scalar, u8, u8),
    /// Any sampler.
    Sampler,
    /// Any image.
    Image,
    /// A type that `glUniform*` cannot set, such as an atomic counter.
    Other,
}

// This stands in for a C string literal, which edition 2018 does not have.
#[doc(hidden)]
#[must_use]
pub const fn c_str(bytes: &[u8]) -> &::core::ffi::CStr {
    match ::core::ffi::CStr::from_bytes_with_nul(bytes) {
        Ok(name) => name,
        Err(_) => ::core::panic!("a name ends at its only zero byte"),
    }
}
