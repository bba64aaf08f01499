#version 330 core
uniform mat4 u_mvp;
layout(location = 0) in vec4 a_position;
out vec2 v_uv;
void main() { v_uv = a_position.zw; gl_Position = u_mvp * a_position; }
