#if __VERSION__ < 130
#define IN attribute
#define OUT varying
#else
#define IN in
#define OUT out
#endif

IN vec2 a_position;
IN vec3 a_color;
OUT vec3 v_color;
OUT float v_height;

void main() {
    v_color = a_color;
    v_height = a_position.y * 0.5 + 0.5;
    gl_Position = vec4(a_position, 0.0, 1.0);
}
