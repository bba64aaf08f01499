//! Links and binds programs with [glow](https://docs.rs/glow/0.18).
//!
//! ```no_run
//! # shaderopt::shader! { mod flat {
//! #     vertex = source("in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }"),
//! #     fragment = source("uniform vec4 tint; out vec4 color; void main() { color = tint; }"),
//! #     version = "330 core",
//! # } }
//! # fn draw(gl: &glow::Context, buffer: glow::Buffer) -> Result<(), shaderopt::glow::Error> {
//! let mut program = shaderopt::glow::Program::<flat::Shader>::new(gl)?;
//! program.set_layout(gl, &flat::Vertex::LAYOUT, &[buffer])?;
//! program.bind(gl, &flat::Uniforms { tint: [1.0, 0.5, 0.0, 1.0] });
//! # Ok(()) } fn main() {}
//! ```
//!
//! As in glow, each call takes the context. That context must be current, and it must be the one
//! with which the program was made.
#![expect(unsafe_code, reason = "every call of GL is unsafe")]

mod attributes;
mod blocks;
mod context;
mod duties;
mod layout;
mod link;
pub(crate) mod linking;
mod owner;
mod pair;
mod points;
mod program;
mod programs;
#[cfg(feature = "reload")]
mod reload;
mod request;
mod shared;
mod state;
#[cfg(feature = "reload")]
mod unchanged;
mod uniforms;
mod upload;
mod variants;

#[doc(hidden)]
pub use glow::Context;

pub use crate::error::Error;
pub use linking::Linking;
pub use program::Program;
pub use request::Setup;
pub use variants::Variants;
