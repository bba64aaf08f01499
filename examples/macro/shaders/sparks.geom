#version 330 core

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 u_projection;

in vec3 v_color[];
in float v_age[];
in float v_size[];
in float v_fog[];

out vec3 g_color;
out vec2 g_corner;
out float g_age;
out float g_fog;
out float g_softness;

void corner(vec2 direction) {
    g_color = v_color[0];
    g_corner = direction;
    g_age = v_age[0];
    g_fog = v_fog[0];
    g_softness = 0.25;
    gl_Position = u_projection * (gl_in[0].gl_Position + vec4(direction * v_size[0], 0.0, 0.0));
    EmitVertex();
}

void main() {
    corner(vec2(-1.0, -1.0));
    corner(vec2(1.0, -1.0));
    corner(vec2(-1.0, 1.0));
    corner(vec2(1.0, 1.0));
    EndPrimitive();
}
