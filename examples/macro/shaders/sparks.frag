#version 330 core

const bool FOG = false;

in vec3 g_color;
in vec2 g_corner;
in float g_age;
in float g_fog;
in float g_softness;

out vec4 color;

void main() {
    float disc = 1.0 - smoothstep(1.0 - g_softness, 1.0, length(g_corner));
    float alpha = disc * (1.0 - g_age);
    if (FOG) {
        alpha *= g_fog;
    }
    color = vec4(g_color * alpha, alpha);
}
