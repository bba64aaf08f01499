#ifdef VERTEX
void main() { gl_Position = vec4(1.0); }
#else
void main() { gl_FragColor = vec4(1.0); }
#endif
