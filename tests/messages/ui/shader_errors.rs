use shaderopt_macro::shader;

const SYNTAX: &str = shader!("syntax.frag");
const TYPES: &str = shader!("types.frag");
const MISMATCH: [&str; 2] = shader!("mismatch.vert", "mismatch.frag");

fn main() {}
