#version 330
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
in vec2 v_uv[];
in float v_age[];
out vec2 g_uv;
out float g_age;
void main() {
    for (int i = 0; i < 2; i++) {
        g_uv = v_uv[i];
        g_age = v_age[i];
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
