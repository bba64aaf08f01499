#ifndef SHADEROPT_TARGET_TYPES
#define SHADEROPT_TARGET_TYPES

/* A uniform that the source has inside a block. Sizes are in bytes, and -1 where it has none. */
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

/* What the source says in GLSL and its translation cannot, so that the host must do it. */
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

/* Whether a context with this GL_SHADING_LANGUAGE_VERSION is of a family, and new enough. */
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
