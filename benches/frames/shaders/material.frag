#version 300 es
precision highp float;

const bool SHADOWS = false;
const bool DETAIL = false;
const float PI = 3.14159265;

struct Light {
    vec3 position;
    vec3 color;
};

uniform Light u_lights[3];
uniform sampler2D u_albedo;
uniform sampler2D u_normals;
uniform sampler2D u_depth;
uniform float u_roughness;

in vec3 v_world;
in vec3 v_normal;
in vec3 v_tangent;
in vec3 v_bitangent;
in vec3 v_view;
in vec2 v_uv;
in vec2 v_detail_uv;
in vec4 v_shadow;
in vec4 v_tint;
in float v_fog;

out vec4 color;

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

vec3 shade(Light light, vec3 albedo, vec3 normal) {
    vec3 to_light = normalize(light.position - v_world);
    vec3 halfway = normalize(to_light + normalize(v_view));
    float alpha = pow(u_roughness, 2.0);
    float slope = pow(saturate(dot(normal, halfway)), 2.0) * (alpha * alpha - 1.0) + 1.0;
    float distribution = alpha * alpha / (PI * slope * slope);
    vec3 fresnel = mix(vec3(0.04), vec3(1.0), pow(1.0 - saturate(dot(halfway, to_light)), 5.0));
    float falloff = 1.0 / pow(length(light.position - v_world), 2.0);
    vec3 reflected = albedo / PI + fresnel * distribution * 0.25;
    return reflected * light.color * falloff * saturate(dot(normal, to_light));
}

void main() {
    vec4 albedo = texture(u_albedo, v_uv) * v_tint;
    if (DETAIL) {
        albedo *= texture(u_albedo, v_detail_uv) * 2.0;
    }
    vec3 bump = texture(u_normals, v_uv).xyz * 2.0 - 1.0;
    vec3 normal = normalize(mat3(v_tangent, v_bitangent, v_normal) * bump);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        sum += shade(u_lights[i], albedo.rgb, normal);
    }
    if (SHADOWS) {
        sum *= step(v_shadow.z / v_shadow.w, textureProj(u_depth, v_shadow).r);
    }
    color = vec4(mix(vec3(0.5), sum, v_fog), albedo.a);
}
