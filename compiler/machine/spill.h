/* Makes room in a register file that is too small. */
#ifndef GCNSIM_COMPILER_MACHINE_SPILL_H
#define GCNSIM_COMPILER_MACHINE_SPILL_H

#include "compiler/machine/liveness.h"

/* Moves SGPRs to lanes of a VGPR, or VGPRs to scratch memory, until about `wanted` are live at
 * once. Returns false if there was nothing to move. */
bool spill_registers(struct mir_program *program, const struct liveness *liveness,
                     struct arena *arena, enum mir_class file, uint32_t wanted);

#endif
