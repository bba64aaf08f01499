precision highp float;
const int COUNT = LIGHTS;

#ifdef VERTEX
in vec4 a_position;
void main() { gl_Position = a_position; }
#else
layout(std140) uniform Lights { vec4 colors[COUNT]; };
out vec4 color;
#ifdef FOG
uniform float u_fog;
#else
const float u_fog = 1.0;
#endif
void main() { color = colors[COUNT - 1] * u_fog; }
#endif
