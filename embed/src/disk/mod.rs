//! Access to files: finding programs in a folder, caching generated code, and writing outputs.

mod cache;
mod folder;
mod paths;
mod write;

pub use cache::{Cache, Entry, digest_of_file};
pub use folder::{Found, check_partners, find_programs};
pub(crate) use paths::{from_root, portable};
pub use write::{behind_links, is_stream, write_all};
