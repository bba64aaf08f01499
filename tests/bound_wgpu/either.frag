#version 450
#ifdef IN_BLOCK
uniform Settings { float gain; };
#else
uniform float gain = 2.0;
#endif
layout(location = 0) out vec4 color;
void main() { color = vec4(gain); }
