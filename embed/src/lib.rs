//! The code that the macro, the build helper and the command share, so that they behave alike.
//!
//! A program goes through the steps below. Each module imports only those in the rows above it.
//!
//! | Modules | Job |
//! |---|---|
//! | `api`, `digest`, [`names`], [`scalars`], [`stages`], [`threads`] | Small tools, and tables of names |
//! | [`disk`], [`duties`] | Reading and writing files; each [`Duty`](shaderopt_core::Duty) as a
//! list of fields |
//! | [`settings`] | The one table of options that all three interfaces read |
//! | `recipe` | A [`Recipe`] is a program as the user describes it. It expands to one [`Combination`] of options for each output. A [`Batch`] compiles those that share work. [`common`] checks the options that several programs have in common |
//! | `record` | A [`Record`] of each recipe is left for the language server |
//! | `embedding` | An [`Embedding`] holds the compiler's results, with every identifier and struct layout chosen. Both Rust and C are written from it |
//! | [`bindings`] | The fields of `Uniforms` and `Vertex`, for users of the crate `shaderopt` |
//! | [`rust`] | Turns all that into Rust tokens |
//!
//! None of this is public API: it may change with any release.

mod api;
pub mod bindings;
mod digest;
pub mod disk;
pub mod duties;
mod embedding;
pub mod names;
mod recipe;
mod record;
pub mod rust;
pub mod scalars;
pub mod settings;
pub mod stages;
pub mod threads;

pub use api::Api;
pub use embedding::{
    Code, Compiled, Element, Embedding, Field, Flavor, Group, Interface, Struct, digest_of_stages,
};
pub use recipe::{Axis, Batch, Combination, Message, Recipe, Variant, common, messages, targets};
pub use record::Record;
