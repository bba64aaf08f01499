shaderopt::shader! { mod wrong_word { "good.frag", usually = default } }
shaderopt::shader! { mod no_value { "good.frag", usually = { u_color } } }
shaderopt::shader! { mod misspelt { "good.frag", usually = { u_colour = "vec4(1)" } } }
shaderopt::shader! {
    usually = { u_colour = "vec4(1)" };
    mod in_common { "good.frag" }
}
shaderopt_macro::shader! { mod self_contained { "good.frag", usually = defaults } }

fn main() {
    let _: &str = shaderopt::shader!("good.frag", usually = defaults);
}
