/* Turns vector instructions into kernels. */
#ifndef GCNSIM_SIM_WAVE_VECTOR_LOWER_H
#define GCNSIM_SIM_WAVE_VECTOR_LOWER_H

#include "sim/wave/kernel/kernel.h"

/* Appends the instruction, as it behaves under `mode`, to a kernel with room for INSTRUCTION_NODES
 * more, and sets the kernel's host mode. False if we do not simulate it. */
bool lower_instruction(struct kernel *kernel, const struct gcn_target *target,
                       const struct gcn_inst *inst, uint32_t mode);

#endif
