/* The cycles of a trace. Waves are watched one at a time, so a run on the cycle engine goes first
 * and notes when their instructions issue. */
#ifndef GCNSIM_DEBUGGER_CHECK_ISSUE_CYCLES_H
#define GCNSIM_DEBUGGER_CHECK_ISSUE_CYCLES_H

#include "base/map.h"
#include "debugger/check/inspection.h"

/* An issue_list for each wave that the filter takes, by its struct wave_id, up to the position
 * `end`. If the run fails, it gives what it has; the watched run will meet the same failure. */
struct map record_issues(struct arena *arena, struct session *session,
                         const struct gcnsim_wave_filter *filter, uint32_t end);

#endif
