//! Checks, links, optimizes and embeds GLSL shaders from a build script.
//!
//! ```no_run
//! // build.rs
//! use shaderopt_build::{Build, Program};
//!
//! Build::new()
//!     .include("shaders/lib")
//!     .dir("shaders/post")
//!     .program(
//!         Program::new("mesh")
//!             .files(["shaders/mesh.vert", "shaders/mesh.frag"])
//!             .axis("LIGHTS", ["1", "4"]),
//!     )
//!     .compile("shaders");
//! ```
//!
//! The crate then gets one module for each program from
//! `include!(concat!(env!("OUT_DIR"), "/shaders.rs"));`.
//!
//! Programs compile in parallel, and an edit recompiles only those that read the file.

mod build;
mod c;
mod cargo;
mod checked_in;
mod error;
mod generate;
mod jobserver;
mod methods;
mod print;
mod program;
mod rust;
mod unit;

pub use build::Build;
pub use error::Error;
pub use program::{Program, Variant};
pub use shaderopt_core::{Diagnostic, Stage};
