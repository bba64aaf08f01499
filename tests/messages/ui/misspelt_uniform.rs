shaderopt_macro::shader! { mod flat { "good.frag" } }

fn main() {
    let _ = flat::uniforms::U_COLOUR;
}
