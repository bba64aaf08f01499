use shaderopt_macro::shader;

const BOTH: [&str; 2] = shader!("good.frag", "types.frag");

fn main() {}
