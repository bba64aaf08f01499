precision mediump float;
#include <color.glsl>
out vec4 color;
void main() { color = vec4(luminance(vec3(LIGHTS))); }
