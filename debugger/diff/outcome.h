/* What any two fragment shaders have in common, whatever their code: which fragments there are, and
 * their discards, mip levels, exports and depths. */
#ifndef GCNSIM_DEBUGGER_DIFF_OUTCOME_H
#define GCNSIM_DEBUGGER_DIFF_OUTCOME_H

#include "debugger/diff/account.h"

struct outcome {
    const char *name, *subject;                 /* as in a cause; null if nothing differs */
    const struct gcnsim_fragment *fragments[2]; /* one is null if that side lacks it */
    struct gcnsim_diff_value values[2];
};

/* The first thing that differs between two histories of a pixel; by more than rounding, if anything
 * does. */
struct outcome first_differing_outcome(struct arena *arena, const struct gcnsim_inspection *first,
                                       const struct gcnsim_inspection *second);

/* `instruction` is of the fragment's code, and may be null. */
struct gcnsim_diff_value value_at(const struct gcnsim_fragment *fragment,
                                  const struct gcnsim_instruction *instruction, const char *text);

/* The instruction that discarded the fragment, or null. */
const struct gcnsim_instruction *discard_of(const struct gcnsim_fragment *fragment);

/* The instruction that exported to a target, as the hardware numbers them; or null. */
const struct gcnsim_instruction *export_of(const struct gcnsim_fragment *fragment, uint32_t target);

#endif
