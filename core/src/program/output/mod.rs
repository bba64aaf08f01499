//! Puts together what a compilation returns.

pub mod comments;
pub mod print;
pub mod summary;
pub mod warnings;
