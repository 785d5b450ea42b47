/* Adds to a kernel what sim/wave/guarded.h promises: it finds the lanes whose floats leave their
 * range, and leaves them in the workspace. */
#ifndef GCNSIM_SIM_WAVE_KERNEL_GUARD_H
#define GCNSIM_SIM_WAVE_KERNEL_GUARD_H

#include "sim/wave/kernel/builder.h"

/* More than an instruction and the end need together. */
enum { GUARD_NODES = 32 };

/* Starts zeroed. */
struct guard {
    /* The largest results and packed operands, shifted up past their signs. Each has no kernel
     * until there is one. */
    struct lanes results, packed;
};

/* For the instruction that has just joined the kernel, with its nodes from `first` on. */
void guard_instruction(struct guard *guard, struct kernel *kernel, const struct gcn_inst *inst,
                       uint32_t first);

void finish_guard(const struct guard *guard, struct kernel *kernel);

#endif
