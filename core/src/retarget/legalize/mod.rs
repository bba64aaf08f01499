//! The rewrites that every GLSL output needs, even in the source's own version. The optimizer may
//! leave IR that this version cannot write, or that its drivers get wrong.

pub mod arrays;
pub mod blanks;
pub mod headers;
pub mod precise;
pub mod sizes;
pub mod structs;
pub mod swizzles;
pub mod unused;
