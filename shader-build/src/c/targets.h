#ifndef SHADEROPT_TARGET_TYPES
#define SHADEROPT_TARGET_TYPES

/* A member of a uniform block that has become a plain uniform, on a target without blocks.
   Offsets and strides are in bytes. A number that does not apply is -1. */
typedef struct {
    const char *name;
    const char *glsl_type;
    int64_t array_size;
    int64_t offset;
    int64_t stride;
    int64_t matrix_stride;
    bool row_major;
} shaderopt_plain_member;

typedef enum {
    SHADEROPT_END_OF_DUTIES,
@KINDS@} shaderopt_duty_kind;

/* Something that the application must do so that the program draws on the target as its source
   says. `name` is NULL if the duty is about the whole program.
   `number` is the location, unit or binding, and `index` is that of dual-source blending.
   `count` is the number of `values` in a default, or of `members` in a block. */
typedef struct {
    shaderopt_duty_kind kind;
    const char *name;
    uint32_t number;
    uint32_t index;
    const char *glsl_type;
    const double *values;
    const shaderopt_plain_member *members;
    size_t count;
} shaderopt_duty;

/* Whether a context with this GL_SHADING_LANGUAGE_VERSION runs the given version of GLSL or GLSL ES. */
static inline bool shaderopt_context_has(const char *version, bool is_es, int number) {
    bool says_es = false;
    if (!version) return false;
    for (; *version && (*version < '0' || *version > '9'); version++) {
        says_es = says_es || (version[0] == 'E' && version[1] == 'S');
    }
    if (!*version || version[1] != '.' || version[2] < '0' || version[2] > '9') return false;
    return says_es == is_es && 100 * (version[0] - '0') + 10 * (version[2] - '0') >= number;
}
#endif
