use shaderopt_macro::shader;

const FLAG: &str = shader!("good.frag", minify = "yes");
const TEXT: &str = shader!("good.frag", version = 330);
const DEFINES: &str = shader!("good.frag", defines = ["A"]);
const VALUE: &str = shader!("good.frag", defines = { A = 'a' });
const NO_VALUE: &str = shader!("good.frag", minify);
const MACRO: &str = shader!(stringify!(good.frag));
const VARIABLE: &str = shader!(env!("SHADEROPT_NO_SUCH_VARIABLE"));

fn main() {}
