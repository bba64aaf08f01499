#ifdef GL_ES
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
#endif

#if __VERSION__ < 130
#define IN varying
#define COLOR gl_FragColor
#else
#define IN in
out vec4 COLOR;
#endif

IN vec3 v_color;
IN float v_height;

// Ordered dithering: each pixel in a two by two square has a different threshold.
float threshold() {
    vec2 pixel = gl_FragCoord.xy;
    vec2 odd = mod(floor(pixel), 2.0);
    return mod(odd.x * 2.0 + odd.y * 3.0, 4.0) / 4.0;
}

void main() {
    vec3 color = v_color * mix(0.6, 1.0, v_height);
#ifdef GRAYSCALE
    color = vec3(dot(color, vec3(0.3, 0.6, 0.1)));
#endif
#if DITHER
    color = floor(color * 4.0 + threshold()) / 4.0;
#endif
    COLOR = vec4(color, 1.0);
}
