#version 450
uniform float near = 1.0;
layout(push_constant) uniform Push { float pushed; };
layout(location = 0) out float level;
void main() {
    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);
    level = near + 100.0 * pushed;
}
