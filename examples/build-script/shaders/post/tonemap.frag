#version 300 es
precision mediump float;

#include "color.glsl"

uniform sampler2D u_scene;
uniform float u_exposure;

in vec2 v_uv;
out vec4 color;

void main() {
    vec3 scene = texture(u_scene, v_uv).rgb * u_exposure;
    color = vec4(to_srgb(scene / (1.0 + luminance(scene))), 1.0);
}
