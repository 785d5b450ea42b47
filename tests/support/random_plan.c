#include "tests/support/random_plan.h"

#include "base/array.h"
#include "base/random.h"

/* Mostly low, but now and then more than a register file holds. */
static struct pressure random_pressure(struct random *random, bool is_crowded)
{
    const uint32_t kind = random_below(random, 40);
    const uint32_t excess = is_crowded ? 50 + random_below(random, 90)
                            : kind < 3 ? 220 + random_below(random, 80)
                                       : random_below(random, 16);
    const uint32_t in_branch = excess * random_below(random, 4) / 3;
    return (struct pressure){
        .uniform = kind >= 2 && kind < 5 ? 80 + random_below(random, 60) : random_below(random, 8),
        .varying = excess - in_branch,
        .in_branch = in_branch,
    };
}

struct random_plan random_plan(uint64_t seed)
{
    static const enum shader_stage stages[] = {STAGE_FRAGMENT, STAGE_COMPUTE, STAGE_VERTEX};
    struct random random = {~seed};
    struct random_plan plan = {.seed = seed, .stage = stages[seed / 4 % COUNT_OF(stages)]};
    for (uint32_t feature = 1; feature <= LAST_FEATURE; feature <<= 1)
        if (random_below(&random, 6) < (feature <= WITH_SUBGROUPS ? 3 : 2))
            plan.features |= feature;
    plan.is_crowded = plan.stage == STAGE_COMPUTE && random_below(&random, 4) == 0;
    plan.pressure = random_pressure(&random, plan.is_crowded);
    return plan;
}
