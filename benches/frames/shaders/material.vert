#version 300 es
// A general material of which this variant uses a part: many varyings, some dead or constant.

uniform mat4 u_model;
uniform mat4 u_shadow;
uniform vec3 u_eye;
uniform vec2 u_uv_scale;

in vec4 a_position;
in vec3 a_normal;
in vec4 a_tangent;
in vec2 a_uv;

out vec3 v_world;
out vec3 v_normal;
out vec3 v_tangent;
out vec3 v_bitangent;
out vec3 v_view;
out vec2 v_uv;
out vec2 v_detail_uv;
out vec4 v_shadow;
out vec4 v_tint;
out float v_fog;

void main() {
    v_world = (u_model * a_position).xyz;
    v_normal = mat3(u_model) * a_normal;
    v_tangent = mat3(u_model) * a_tangent.xyz;
    v_bitangent = cross(v_normal, v_tangent) * a_tangent.w;
    v_view = u_eye - v_world;
    v_uv = a_uv * u_uv_scale;
    v_detail_uv = v_uv * 8.0;
    v_shadow = u_shadow * u_model * a_position;
    v_tint = vec4(1.0);
    v_fog = exp(-0.02 * length(v_view));
    gl_Position = a_position;
}
