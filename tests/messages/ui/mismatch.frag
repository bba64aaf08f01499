varying vec3 v_uv;
void main() { gl_FragColor = v_uv.xyzz; }
