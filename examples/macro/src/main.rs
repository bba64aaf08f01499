//! Prints a program that was linked, optimized and packed while this crate was built.

shaderopt_macro::shader! {
    mod sparks { "shaders/sparks.vert", "shaders/sparks.geom", "shaders/sparks.frag" }
}

fn main() {
    println!("// vertex\n{}", sparks::VERTEX);
    println!("// geometry\n{}", sparks::GEOMETRY);
    println!("// fragment\n{}", sparks::FRAGMENT);
    println!("{}", sparks::REPORT);

    for uniform in [sparks::uniforms::U_TIME, sparks::uniforms::U_FOG_DENSITY] {
        let state = if uniform.active { "used" } else { "removed" };
        println!("uniform {} {}: {state}", uniform.glsl_type, uniform.name);
    }
}
