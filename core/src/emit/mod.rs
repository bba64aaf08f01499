//! The back ends, which turn the IR into output.
//!
//! [`tree`] leaves SSA form and builds a syntax tree, as any text language needs. [`glsl`] prints it.

pub mod glsl;
pub mod tree;
