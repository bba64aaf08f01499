#version 330 core

out vec2 v_point;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    v_point = corner * 1.2;
    gl_Position = vec4(corner, 0.0, 1.0);
}
