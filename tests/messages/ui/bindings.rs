use shaderopt::feed;

shaderopt::shader! {
    mod mesh {
        vertex = source("#version 330
            uniform vec3 shift; uniform float scale; in vec3 position; in uint id;
            void main() { gl_Position = vec4(position * scale + shift, id); }"),
    }
}

struct Corner {
    position: [f32; 3],
    id: f32,
}

fn wrong_type() -> mesh::Uniforms {
    mesh::Uniforms { shift: [0.0; 4], scale: 1.0 }
}

fn missing_field() -> mesh::Uniforms {
    mesh::Uniforms { shift: [0.0; 3] }
}

fn lacks_an_attribute() -> mesh::Layout {
    mesh::Layout { position: feed!(Corner, position) }
}

fn floats_for_integers() -> mesh::Layout {
    mesh::Layout { position: feed!(Corner, position), id: feed!(Corner, id) }
}

fn main() {}
