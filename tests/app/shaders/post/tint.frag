#version 330
#include "tint.glsl"
out vec4 color;
void main() { color = vec4(TINT); }
