//! The limits that `docs/limits.md` states. Past one comes an error that names it.

/// Bytes in one file.
pub const SOURCE_BYTES: usize = 16 << 20;
