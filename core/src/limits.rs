//! The limits that `docs/limits.md` states. Past one comes an error that names it.

/// Bytes in one file.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Variants of one program, in the macro and in a build script.
pub const VARIANTS: usize = 4096;

/// Parts of one uniform or block that are reflected. The compiler itself takes more.
pub const REFLECTED_PARTS: usize = 4096;
