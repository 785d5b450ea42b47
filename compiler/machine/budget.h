/* How many registers a wave may have if a SIMD is to hold so many waves. */
#ifndef GCNSIM_COMPILER_MACHINE_BUDGET_H
#define GCNSIM_COMPILER_MACHINE_BUDGET_H

#include "base/bits.h"
#include "isa/encoding/instruction.h"

/* VCC comes out of the same pool, beside the numbered SGPRs. */
enum { GCN_VCC_SGPRS = 2 };

static inline uint32_t gcn_sgprs_for_waves(const struct gcn_target *target, uint32_t waves)
{
    const uint32_t share = target->sgpr_pool / waves / target->sgpr_step * target->sgpr_step;
    return share ? MIN(share - GCN_VCC_SGPRS, target->addressable_sgprs)
                 : target->addressable_sgprs;
}

static inline uint32_t gcn_vgprs_for_waves(const struct gcn_target *target, uint32_t waves)
{
    return MIN(target->vgpr_pool / waves / target->vgpr_step * target->vgpr_step, GCN_VGPR_COUNT);
}

#endif
