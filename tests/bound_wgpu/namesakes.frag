#version 450
layout(binding = 1) uniform Far { float gain; };
layout(location = 0) in float level;
layout(location = 0) out vec4 color;
void main() { color = vec4(round(gain == 0.0 ? level : level + cos(level * gain))); }
