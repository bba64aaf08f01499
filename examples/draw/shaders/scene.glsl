layout(std140) uniform Scene {
    mat4 view_projection;
    vec3 light;
    float hair_length;
    vec3 wind;
};
