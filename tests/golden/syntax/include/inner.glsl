uniform float factor;
#define SCALE(x) (x * factr)
#define TWICE(x) (x * factor * 2.0)
