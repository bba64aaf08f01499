#version 330
uniform vec3 u_color;
out vec4 color;
void main() {
    color = u_color;
}
