#version 330
uniform mat4 uMvp;
uniform float uUnused;
layout(location = 0) in vec3 aPosition;
layout(location = 3) in float aAge;
out vec2 v_uv;
out float v_age;
out float v_unused;
void main() {
    v_uv = aPosition.xy;
    v_age = aAge;
    v_unused = uUnused;
    gl_Position = uMvp * vec4(aPosition, 1.0);
}
