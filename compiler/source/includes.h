/* What #include lines name. */
#ifndef GCNSIM_COMPILER_SOURCE_INCLUDES_H
#define GCNSIM_COMPILER_SOURCE_INCLUDES_H

#include "base/arena.h"

/* The file that the line includes, as it is written there; or null. */
const char *included_name(struct arena *arena, const char *line);

/* Where an include would be, seen from `file`. Its name may have Windows's backslashes. */
const char *include_beside(struct arena *arena, const char *file, const char *name);

#endif
