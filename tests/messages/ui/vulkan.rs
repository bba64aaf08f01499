use shaderopt_macro::shader;

const TARGET: &[u32] = shader!("good.frag", target = "vulkan2.0");
const BINDING: &[u32] = shader!("good.frag", target = "vulkan1.1", bindings = { a = (1, 2, 3) });

shader! {
    mod faulty { "good.frag", target = "vulkan1.1", spirv_version = "1.6" }
}

// The stage of a module that failed still has the right type.
const WORDS: &[u32] = faulty::FRAGMENT;

fn main() {}
