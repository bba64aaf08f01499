#version 330 core
// Sphere tracing: loops, small functions and early returns.

uniform float u_time;
uniform vec3 u_light;

in vec2 v_uv;
out vec4 color;

mat3 turn(float angle) {
    return mat3(cos(angle), 0.0, sin(angle), 0.0, 1.0, 0.0, -sin(angle), 0.0, cos(angle));
}

float sphere(vec3 p, float radius) {
    return length(p) - radius;
}

float box(vec3 p, vec3 size) {
    vec3 outside = abs(p) - size;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

float blend(float a, float b, float width) {
    float share = clamp(0.5 + 0.5 * (b - a) / width, 0.0, 1.0);
    return mix(b, a, share) - width * share * (1.0 - share);
}

float scene(vec3 p) {
    vec3 turned = turn(u_time) * p;
    float body = blend(sphere(turned - vec3(0.5, 0.2, 0.0), 0.5), box(turned, vec3(0.4)), 0.2);
    return min(body, p.y + 0.6);
}

vec3 normal_at(vec3 p) {
    vec2 e = vec2(0.001, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float trace(vec3 origin, vec3 direction) {
    float travelled = 0.02;
    for (int i = 0; i < 48; i++) {
        float free = scene(origin + direction * travelled);
        if (free < 0.001) {
            return travelled;
        }
        travelled += free;
    }
    return -1.0;
}

void main() {
    vec3 eye = vec3(0.0, 0.4, 2.5);
    vec3 direction = normalize(vec3(v_uv - 0.5, -1.0));
    float hit = trace(eye, direction);
    if (hit < 0.0) {
        color = vec4(0.4, 0.6, 0.9, 1.0);
        return;
    }
    vec3 p = eye + direction * hit;
    float lit = max(dot(normal_at(p), normalize(u_light)), 0.0);
    if (trace(p, normalize(u_light)) > 0.0) {
        lit *= 0.2;
    }
    color = vec4(pow(vec3(0.9, 0.7, 0.5) * lit, vec3(1.0 / 2.2)), 1.0);
}
