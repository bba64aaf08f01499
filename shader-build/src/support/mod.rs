//! The folders and threads that the `shaderopt` command shares with this crate. Not public API.

mod folder;
mod jobserver;
mod threads;

pub use folder::{Found, find_programs};
pub use threads::Threads;
