/* The smallest scene that keeps a finding or a difference. */
#ifndef GCNSIM_DEBUGGER_REDUCE_REDUCE_H
#define GCNSIM_DEBUGGER_REDUCE_REDUCE_H

#include "debugger/reduce/trial.h"

/* The reduction starts with its arenas, staging and request set, and the arenas have the scene's
 * diag, through which this throws. */
struct gcnsim_reduction reduce_scene(struct reduction *reduction, struct gcnsim_scene *scene);

/* Never throws. */
void reduce_close(struct reduction *reduction);

#endif
