//! The files and threads that the `shaderopt` command shares with this crate. Not public API.

mod folder;
mod jobserver;
mod threads;
mod write;

use std::io;
use std::path::Path;

pub use folder::{Found, find_programs};
pub use threads::Threads;
pub use write::write_all;

fn failure(action: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {action} `{}`: {error}", path.display())
}
