//! Lists the programs that `build.rs` made, and picks one variant at run time.

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

fn main() {
    println!("tonemap, from {:?}:\n{}", tonemap::FILES, tonemap::REPORT);

    for variant in &mesh::VARIANTS {
        let bytes = variant.vertex.len() + variant.fragment.len();
        println!("mesh ({}): {bytes} bytes", variant.name);
    }

    let chosen = mesh::get(mesh::Key {
        variant: mesh::Variant::Skinned,
        lights: mesh::Lights::V1,
    });
    println!("\n// {}\n{}", chosen.name, chosen.vertex);
}
