/* Numbers the iterations of loops in a trace. Machine code has only branches, and a backward one
 * need not close a loop, so the loops are found in the control-flow graph. */
#ifndef GCNSIM_DEBUGGER_CHECK_ITERATIONS_H
#define GCNSIM_DEBUGGER_CHECK_ITERATIONS_H

#include "gcnsim/inspect.h"
#include "sim/check/facts.h"

struct code_loop {
    uint32_t header_pc;
    uint32_t depth;
    struct code_loop *outer; /* or null */
};

/* By pc / 4: the innermost loop that holds the instruction, or null. */
struct code_loop *const *iterations_find_loops(struct arena *arena,
                                               const struct program_facts *program);

struct inspected_code;

/* The iteration that an instruction runs in, given that of the one before it. Either may be null.
 */
const struct gcnsim_iteration *iterations_follow(struct arena *arena,
                                                 const struct inspected_code *code,
                                                 const struct gcnsim_iteration *before,
                                                 uint32_t pc);

#endif
