#version 330 core
#include "scene.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 10) out;

in vec3 v_normal[];
in float v_length[];
in float v_stripe[];

out vec3 g_normal;
out float g_height;
out float g_stripe;

const int SEGMENTS = 4;

void emit(vec4 position, float height) {
    g_normal = v_normal[0];
    g_height = height;
    g_stripe = v_stripe[0];
    gl_Position = position;
    EmitVertex();
}

void main() {
    for (int i = 0; i <= SEGMENTS; i++) {
        float height = float(i) / float(SEGMENTS);
        vec3 offset = (v_normal[0] + wind * height) * height * v_length[0];
        vec4 center = view_projection * (gl_in[0].gl_Position + vec4(offset, 0.0));
        vec4 side = vec4(0.005, 0.003, 0.0, 0.0) * (1.1 - height);
        emit(center - side, height);
        emit(center + side, height);
    }
    EndPrimitive();
}
