shaderopt::shader! {
    version = "330 core", shared_blocks = ["Camra"];
    mod mesh { vertex = source("uniform Camera { vec4 eye; }; in vec3 position; in uint id; void main() {}") }
}

shaderopt::shader! {
    minfy = true;
    mod first { fragment = source("void main() {}") }
    mod second { fragment = source("void main() {}") }
}

fn main() {}
