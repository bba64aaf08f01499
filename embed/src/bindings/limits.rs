//! What `Uniforms` may hold, as `docs/limits.md` states. It lives on the stack, and rustc compiles
//! a constant for each leaf.

pub const MOST_LEAVES: u64 = 1 << 15;
pub const MOST_NUMBERS: u64 = 1 << 18;

pub fn too_large(name: &str) -> String {
    format!(
        "`{name}` makes `Uniforms` too large\n  = note: it holds up to {MOST_NUMBERS} numbers, \
         under up to {MOST_LEAVES} names\n  = help: put the data into a texture or a storage block"
    )
}
