#version 330 core
layout(std140) uniform Camera { vec3 eye; float exposure; mat3 basis; };
in vec2 v_uv;
out vec4 color;
void main() { color = v_uv.xyxy * exposure; }
