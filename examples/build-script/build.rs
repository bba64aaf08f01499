use shaderopt_build::{Build, Program};

fn main() {
    let mesh = Program::new("mesh")
        .files(["shaders/mesh.vert", "shaders/mesh.frag"])
        .variant("rigid", [])
        .variant("skinned", [("SKINNED", "1")])
        .axis("LIGHTS", [1, 4]);
    Build::new()
        .include("shaders/lib")
        .dir("shaders/post")
        .program(mesh)
        .compile("shaders");
}
