/* Which VGPRs an instruction touches, and which of them a program may yet read. */
#ifndef GCNSIM_SIM_WAVE_LIVENESS_H
#define GCNSIM_SIM_WAVE_LIVENESS_H

#include "sim/wave/step.h"

struct vgpr_set {
    uint64_t words[(GCN_VGPR_COUNT + WAVE_SPARE_VGPRS + 63) / 64];
};

static inline bool vgpr_set_has(const struct vgpr_set *set, uint32_t index)
{
    return set->words[index / 64] >> index % 64 & 1;
}

bool is_call(enum gcn_op op);

/* Whether M0 may select registers, in this instruction or after it. */
bool may_index_registers(enum gcn_op op);

/* The decoder counts one dimension of an image's address, and the descriptor may ask for more. */
bool may_be_image_address(const struct gcn_inst *inst, struct gcn_range range);

/* The instruction touches none from here up. */
uint32_t vgprs_touched(const struct gcn_inst *inst);

/* For each step, the VGPRs that may be read after it, in the lanes that were on before it. Nothing
 * reads them once the wave has ended. */
const struct vgpr_set *find_live_vgprs(struct arena *arena, const struct wave_program *program);

#endif
