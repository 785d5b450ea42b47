/* A draw's primitives, with their vertices before and after the vertex shader. */
#ifndef GCNSIM_DEBUGGER_INFO_GEOMETRY_H
#define GCNSIM_DEBUGGER_INFO_GEOMETRY_H

#include "debugger/session/session.h"
#include "gcnsim/draw.h"

/* The session has run all that comes before the details' draw, whose direct form is `command`.
 * A draw is left only partly drawn. Throws through the arena's diag, which is the session's. */
void geometry_record(struct arena *arena, struct session *session, const struct command *command,
                     struct gcnsim_draw_details *details);

#endif
