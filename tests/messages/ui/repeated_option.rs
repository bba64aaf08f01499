use shaderopt_macro::shader;

const OPTION: &str = shader!("good.frag", minify = true, minify = false);
const DEFINE: &str = shader!("good.frag", defines = { A, A = 2 });

fn main() {}
