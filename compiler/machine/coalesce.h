/* Bundles: virtual registers that are allocated together, so that the copies between them vanish.
 */
#ifndef GCNSIM_COMPILER_MACHINE_COALESCE_H
#define GCNSIM_COMPILER_MACHINE_COALESCE_H

#include "compiler/machine/affinities.h"
#include "compiler/machine/liveness.h"

/* A run of consecutive hardware registers, its slots. */
struct bundle {
    enum mir_class file;
    uint32_t width;
    struct live_range *slots;
    uint32_t alignment, phase; /* the first register is `phase` past a multiple of `alignment` */
    bool fixed;                /* it holds one of the MIR_FIXED_REGISTERS, at its first slot */

    uint32_t members; /* 0 once merged into another */
    uint32_t first_member;
};

struct membership {
    struct bundle *bundle;
    uint32_t slot;
    uint32_t next_member;
};

/* Both arrays have an item for each virtual register. */
struct bundles {
    struct bundle *all;
    struct membership *of;
};

/* How many slots after the first of the destination's bundle the source's bundle should start. */
static inline int32_t bundle_shift(const struct bundles *bundles, struct affinity affinity)
{
    return (int32_t)bundles->of[affinity.destination].slot + affinity.shift -
           (int32_t)bundles->of[affinity.source].slot;
}

/* Gives each register a bundle of its own. */
struct bundles make_bundles(const struct mir_program *program, const struct liveness *liveness,
                            struct arena *arena);

/* Merges the bundles at the two ends of each copy, where they never hold different values. */
void coalesce_copies(const struct mir_program *program, const struct liveness *liveness,
                     const struct affinities *affinities, struct arena *arena,
                     struct bundles *bundles);

#endif
