use shaderopt_macro::shader;

const EXPRESSION: &str = shader!("good.frag", axes = { FOG });

shader! {
    mod stage { "good.frag", variants = { other { vertex = "mismatch.vert" } } }
    mod empty { "good.frag", axes = { LIGHTS = [] } }
    mod twice { "good.frag", axes = { LIGHTS = [1, 1] } }
    mod faulty {
        fragment = source("void main() { gl_FragColor = vec4(VALUE); }"),
        axes = { VALUE = [1, one] },
    }
}

const TARGETS: &str = shader!("good.frag", target = ["120", "100"]);
const PRECOMPUTED: &str = shader!("good.frag", precompute = true);
const NO_VERSION: &str = shader!("good.frag", target = "es2");

shader! {
    mod nowhere { "good.frag", axes = { FOG }, clip_space = "up" }
}

fn main() {}
