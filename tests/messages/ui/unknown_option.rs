use shaderopt_macro::shader;

const NEAR: &str = shader!("good.frag", minfy = true);
const FAR: &str = shader!("good.frag", level = 3);

fn main() {}
