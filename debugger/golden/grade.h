/* How large a difference is, so that a reviewer can start with the worst. */
#ifndef GCNSIM_DEBUGGER_GOLDEN_GRADE_H
#define GCNSIM_DEBUGGER_GOLDEN_GRADE_H

#include "debugger/golden/buffers.h"

/* Sets the problem's grade, largest error and extent. At least one element must differ. */
void grade_difference(struct arena *arena, const struct comparison *comparison,
                      struct gcnsim_golden_problem *problem);

#endif
