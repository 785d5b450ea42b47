/* Gives bundles their hardware registers. */
#ifndef GCNSIM_COMPILER_MACHINE_ASSIGN_H
#define GCNSIM_COMPILER_MACHINE_ASSIGN_H

#include "compiler/machine/coalesce.h"

/* Sets `assigned` in every register of one class, keeping below `limit`. Returns how many hardware
 * registers that took, VCC aside, or more than `limit` if it could not be done. */
uint32_t assign_registers(struct mir_program *program, const struct liveness *liveness,
                          const struct affinities *affinities, const struct bundles *bundles,
                          enum mir_class file, uint32_t limit);

#endif
