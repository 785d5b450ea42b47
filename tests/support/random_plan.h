/* What a random program is made of. Each takes only some of the features, so that those it has
 * meet each other often, and it stays cheap to compile. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_PLAN_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_PLAN_H

#include "isa/shader.h"

enum random_feature {
    WITH_SIZED_TYPES = 1 << 0, /* integers of 8, 16 and 64 bits, halves and doubles */
    WITH_SUBGROUPS = 1 << 1,
    WITH_TEXTURES = 1 << 2,
    WITH_STORAGE_IMAGES = 1 << 3,
    WITH_DESCRIPTOR_ARRAYS = 1 << 4,
    LAST_FEATURE = WITH_DESCRIPTOR_ARRAYS,
};

/* How many 32-bit values are live at once. */
struct pressure {
    uint32_t uniform, varying; /* from the shader's start to its end */
    uint32_t in_branch;        /* besides those, within one arm of an if */
};

struct random_plan {
    uint64_t seed;
    enum shader_stage stage;
    uint32_t features; /* enum random_feature */
    struct pressure pressure;
    /* A compute shader whose workgroup is so large that it leaves each wave few registers. Most of
     * its invocations return at once. */
    bool is_crowded;
};

/* The stage changes with every fourth seed, so that twelve in a row give each to four targets. */
struct random_plan random_plan(uint64_t seed);

#endif
