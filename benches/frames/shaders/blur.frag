#version 330 core
// A Gaussian blur whose weights are computed from constants.

const int RADIUS = 3;
const float SIGMA = 1.5;

uniform sampler2D u_image;
uniform vec2 u_texel;

in vec2 v_uv;
out vec4 color;

float weight(int offset) {
    return exp(-pow(abs(float(offset)) / SIGMA, 2.0) / 2.0);
}

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        sum += texture(u_image, v_uv + u_texel * float(i)) * weight(i);
        total += weight(i);
    }
    color = sum / total;
}
