use shaderopt_macro::shader;

const EXTENSION: &str = shader!("good.glsl");
const KEYWORD: &str = shader!(frag = "good.frag");
const INLINE: &str = shader!(source("void main() {}"));
const NONE: &str = shader!(minify = true);
const GUESSED: &str = shader!("computeShader.cs");

fn main() {}
