/* Seeded scenes around a random fragment shader, all of whose results SPIR-V defines to the bit. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_SHADER_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_SHADER_H

#include <stdint.h>

#include "base/arena.h"

/* How many 32-bit values stay live from the shader's start to its end. */
struct pressure {
    uint32_t uniform, varying;
};

/* Mostly low, but now and then more than a register file holds. */
struct pressure random_pressure(uint64_t seed);

/* AmberScript. */
const char *random_scene(struct arena *arena, uint64_t seed, struct pressure pressure);

#endif
