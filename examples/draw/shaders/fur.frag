#version 330 core
#include "scene.glsl"

uniform vec3 u_root_color;
uniform vec3 u_tip_color;

in vec3 g_normal;
in float g_height;
in float g_stripe;

out vec4 color;

void main() {
    float lit = 0.6 + 0.4 * dot(g_normal, normalize(light));
    vec3 hair = mix(u_root_color, u_tip_color, g_height);
    color = vec4(hair * lit * mix(0.3, 1.1, g_stripe), 1.0);
}
