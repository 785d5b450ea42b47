/* Says how an exported colour became the stored one. */
#ifndef GCNSIM_DEBUGGER_EXPLAIN_BLEND_TEXT_H
#define GCNSIM_DEBUGGER_EXPLAIN_BLEND_TEXT_H

#include "driver/device/commands.h"

/* The blend equations or the logic operation, and the write mask. Null if the colour is stored as
 * it is. The draw must have that colour target. */
const char *blend_text(struct arena *arena, const struct draw *draw, uint32_t target);

#endif
