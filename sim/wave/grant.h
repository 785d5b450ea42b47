/* What PGM_RSRC1 grants a wave, and what the hardware makes of an instruction that asks for more.
 */
#ifndef GCNSIM_SIM_WAVE_GRANT_H
#define GCNSIM_SIM_WAVE_GRANT_H

#include "base/arena.h"
#include "isa/encoding/instruction.h"
#include "isa/shader.h"

struct wave_grant {
    uint32_t vgprs, sgprs; /* rounded up to the step in which they are handed out */
    bool vmcnt_in_order;   /* samples are counted in order with other loads */
};

struct wave_grant wave_grant_of(const struct gcn_shader *shader);

/* For code that runs with no driver: grants it all that `stated` does not decide. */
void wave_grant_unstated(struct gcn_shader *shader, const struct shader_registers *stated);

/* VCC, EXEC, M0 and their like are always held. */
static inline bool wave_grant_holds(const struct wave_grant *grant, const struct gcn_target *target,
                                    struct gcn_range range)
{
    const uint32_t end = range.first + range.count;
    if (range.first >= GCN_FIRST_VGPR)
        return end <= GCN_FIRST_VGPR + grant->vgprs;
    return range.first >= target->addressable_sgprs || end <= grant->sgprs;
}

/* The instruction as it executes: a source beyond the grant is register 0, and a destination beyond
 * it makes the whole a NOP. Returns `inst` itself if it keeps within the grant. */
const struct gcn_inst *wave_grant_confine(struct arena *arena, const struct wave_grant *grant,
                                          const struct gcn_target *target,
                                          const struct gcn_inst *inst);

#endif
