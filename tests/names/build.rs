use shaderopt_build::{Build, Program};

include!("src/texts.rs");

fn main() {
    let program = Program::new(format!("odd {}", ODD))
        .files([FILE])
        .define("UNUSED", DEFINE)
        .variant(ODD, [])
        .axis("AXIS", [DEFINE]);
    Build::new()
        .program(program)
        .c_library(true)
        .compile("shaders");
}
