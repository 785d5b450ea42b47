/* One scene's golden test on one target. */
#ifndef GCNSIM_DEBUGGER_GOLDEN_TEST_H
#define GCNSIM_DEBUGGER_GOLDEN_TEST_H

#include "debugger/session/options.h"
#include "gcnsim/golden.h"

struct golden_request {
    struct gcnsim_golden_request asked;
    struct options options; /* the user's; the scene's own are added */
};

/* Fills in all of the result but its options, from the arena. What goes wrong with the scene or its
 * goldens is a problem in the result, so this throws only when memory runs out. */
void golden_test_run(struct arena *arena, const struct golden_request *request,
                     struct gcnsim_golden_result *result);

#endif
