use faulty::uniforms::U_COLOR;

shaderopt_macro::shader! {
    mod faulty { "types.frag" }
    mod sound { "good.frag" }
}

fn main() {
    let _: [&str; 3] = [faulty::FRAGMENT, faulty::DIGEST, U_COLOR.name];
    let _: &str = faulty::outputs::COLOR.name;
    let _: &str = sound::uniforms::U_COLOR.name;
    for (_kind, _source) in faulty::STAGES {}
}
