//! The `shaderopt` command.

fn main() {}
