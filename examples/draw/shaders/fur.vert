#version 330 core
#include "scene.glsl"

// The angles around the torus and around its tube, and a length from 0 to 1.
layout(location = 0) in vec3 a_root;

out vec3 v_normal;
out float v_length;
out float v_stripe;

const float RING = 1.05;
const float TUBE = 0.3;

void main() {
    vec3 outward = vec3(cos(a_root.x), 0.0, sin(a_root.x));
    v_normal = outward * cos(a_root.y) + vec3(0.0, sin(a_root.y), 0.0);
    v_length = hair_length * mix(0.5, 1.0, a_root.z);
    v_stripe = smoothstep(-0.6, 0.2, sin(9.0 * a_root.x + 2.0 * a_root.y));
    gl_Position = vec4(outward * RING + v_normal * TUBE, 1.0);
}
