/* Seeded scenes around a random shader, all of whose results SPIR-V defines to the bit. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_SCENE_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_SCENE_H

#include "base/arena.h"
#include "tests/support/random_plan.h"

/* AmberScript. */
const char *random_scene(struct arena *arena, const struct random_plan *plan);

#endif
