#version 330 core

uniform mat4 u_view;
uniform float u_time;
uniform float u_fog_density;

layout(location = 0) in vec3 a_origin;
layout(location = 1) in vec3 a_velocity;
layout(location = 2) in float a_birth;

out vec3 v_color;
out float v_age;
out float v_size;
out float v_fog;

const vec3 GRAVITY = vec3(0.0, -9.81, 0.0);
const float LIFETIME = 2.0;

vec3 ballistic(vec3 origin, vec3 velocity, float time) {
    return origin + velocity * time + 0.5 * GRAVITY * time * time;
}

void main() {
    float time = u_time - a_birth;
    vec4 position = u_view * vec4(ballistic(a_origin, a_velocity, time), 1.0);

    v_age = clamp(time / LIFETIME, 0.0, 1.0);
    v_color = mix(vec3(1.0, 0.9, 0.5), vec3(0.8, 0.1, 0.0), v_age);
    v_size = 0.05 + 0.01 * length(a_velocity);
    v_fog = exp(-u_fog_density * length(position.xyz));
    gl_Position = position;
}
