/* The flags that say what to show first. Some name things that exist only once a job has ended, so
 * they are applied in stages. */
#ifndef GCNSIM_VIEWER_SCRIPT_H
#define GCNSIM_VIEWER_SCRIPT_H

#include "cli/command.h"
#include "viewer/viewer.h"

struct script {
    const struct invocation *invocation;
    uint32_t stage;
    const char *keys; /* those yet to be pressed */
};

/* Stands in for viewer_update(), and applies all that it can. On a bad flag it prints why and
 * returns false. */
bool script_advance(struct script *script, struct viewer *viewer);

#endif
