#version 450
uniform vec4 spare;
uniform float far = 2.0;
layout(push_constant) uniform Push { float pushed; };
layout(location = 0) in float level;
layout(location = 0) out vec4 color;
void main() { color = vec4(round(level) + 10.0 * far + 1000.0 * pushed); }
