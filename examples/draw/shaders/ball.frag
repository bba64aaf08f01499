#version 330 core

uniform vec3 u_directions[LIGHTS];
uniform vec3 u_colors[LIGHTS];

in vec2 v_point;
out vec4 color;

float brightness(vec3 normal, vec3 light) {
    float value = max(dot(normal, light), 0.0);
#ifdef BANDS
    value = ceil(value * BANDS) / BANDS;
#endif
#ifdef GLOSS
    value += pow(max(reflect(-light, normal).z, 0.0), GLOSS);
#endif
    return value;
}

void main() {
    float depth = 1.0 - dot(v_point, v_point);
    if (depth < 0.0) {
        discard;
    }
    vec3 normal = vec3(v_point, sqrt(depth));
    vec3 sum = vec3(0.03);
    for (int i = 0; i < LIGHTS; i++) {
        sum += u_colors[i] * brightness(normal, normalize(u_directions[i]));
    }
    color = vec4(sum, 1.0);
}
