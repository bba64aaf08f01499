//! The cache and the output files of the macro, the helper and the command. The compiler itself
//! writes nothing.

mod cache;
mod write;

pub use cache::{Cache, Entry};
pub use write::write_all;
