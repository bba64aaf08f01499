//! What a program declares for its host.

mod union;

pub use union::{beyond, union};
