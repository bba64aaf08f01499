#version 330
#include "tint.glsl"
in vec2 g_uv;
in float g_age;
out vec4 color;
void main() { color = vec4(g_uv, TINT, pow(FADE, g_age)); }
