#version 300 es

uniform mat4 u_view_projection;
uniform mat4 u_model;

in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;

#ifdef SKINNED
uniform mat4 u_bones[32];
in ivec2 a_joints;
in float a_blend;
#endif

out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;

mat4 model() {
#ifdef SKINNED
    return u_model * (u_bones[a_joints.x] * (1.0 - a_blend) + u_bones[a_joints.y] * a_blend);
#else
    return u_model;
#endif
}

void main() {
    vec4 world = model() * vec4(a_position, 1.0);
    v_position = world.xyz;
    v_normal = mat3(model()) * a_normal;
    v_uv = a_uv;
    gl_Position = u_view_projection * world;
}
