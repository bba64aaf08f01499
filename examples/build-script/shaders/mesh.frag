#version 300 es
precision highp float;

#include "color.glsl"

uniform sampler2D u_albedo;
uniform vec3 u_light_positions[LIGHTS];

in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;
out vec4 color;

void main() {
    float light = 0.0;
    for (int i = 0; i < LIGHTS; i++) {
        vec3 direction = normalize(u_light_positions[i] - v_position);
        light += max(dot(normalize(v_normal), direction), 0.0);
    }
    color = vec4(to_srgb(texture(u_albedo, v_uv).rgb * light), 1.0);
}
