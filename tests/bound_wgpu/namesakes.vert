#version 450
layout(binding = 0) uniform Near { float gain; };
layout(location = 0) out float level;
void main() {
    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);
    level = gain == 0.0 ? 1.0 : sin(gl_Position.x * gain);
}
