float luminance(vec3 color) { return dot(color, vec3(0.3, 0.6, 0.1)); }
