use shaderopt_macro::shader;

const FILE: &str = shader!("missing.frag");
const FOLDER: &str = shader!("good.frag", include = ["missing"]);

fn main() {}
