#version 430
// Names that are keywords in Rust or C, or that differ only in case.
layout(local_size_x = 8, local_size_y = 4) in;

const float PI = 3.14159265358979;
const mat2 AXES = mat2(1.0, 0.0, 0.0, -1.0);
const int DEPTH = -3;
const bool ON = true;

struct Lamp { vec3 position; float powers[2]; };

uniform float scale;
uniform float Scale;
layout(location = 10) uniform Lamp lamps[2];
layout(std140, binding = 2) uniform self { int type; mat3 basis; Lamp lamp; uint private; };
layout(std430, binding = 0) buffer Results { uint count; float values[]; };
layout(std430, binding = 1) buffer Option { Lamp all[]; };

void main() {
    values[count] = scale * Scale * lamps[1].powers[type] * basis[2].y + all[private].powers[1];
}
