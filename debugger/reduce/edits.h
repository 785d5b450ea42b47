/* Ways to make a SPIR-V module smaller. They know nothing of its meaning, and may leave it invalid
 * or with dead code: the validator and the optimiser come after them. */
#ifndef GCNSIM_DEBUGGER_REDUCE_EDITS_H
#define GCNSIM_DEBUGGER_REDUCE_EDITS_H

#include "compiler/source/source.h"
#include "compiler/source/words.h"

struct editable_module {
    const struct spirv_binary *spirv;
    const uint32_t **definitions; /* by id */
    ARRAY(const uint32_t *) body; /* the instructions in functions, without line information */
};

struct editable_module edits_open(struct arena *arena, const struct spirv_binary *spirv);

/* Instructions that compute, load, store, call, choose a branch or discard. */
uint32_t edits_count_operations(const struct editable_module *module);

/* Places count in `body`. Each edit gives no words if it does not apply. */

/* Values become zeros, and stores and the like go. Control flow stays. */
spirv_words edit_remove(struct arena *arena, const struct editable_module *module, uint32_t first,
                        uint32_t count);

/* The ways to simplify one instruction: a value becomes an earlier one of its type, a branch goes
 * one way, or a loop runs once. */
enum { EDIT_VARIANTS = 4 };
spirv_words edit_simplify(struct arena *arena, const struct editable_module *module, uint32_t place,
                          uint32_t variant);

/* A branch that must diverge cannot lose its arithmetic one step at a time, since each step moves
 * the values away from its threshold. This gives it a new condition: an input below a limit. */
struct input_test {
    uint32_t component;
    float limit;
};

spirv_words edit_condition(struct arena *arena, const struct editable_module *module,
                           uint32_t place, struct input_test test);

#endif
