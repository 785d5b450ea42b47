#include "isa/target.h"

#include <string.h>

#include "base/bits.h"

static const struct gcn_target targets[GCN_GENERATION_COUNT] = {
    {
        .name = "gfx803",
        .generation = GCN_GFX8,
        .addressable_sgprs = 102,
        .wave_slots = 8, /* Polaris; Fiji has 10 */
        .vgpr_pool = 256,
        .vgpr_step = 4,
        .sgpr_pool = 800,
        .sgpr_step = 16,
        .lds_step = 512,
        .max_user_sgprs = 16,
        .constant_bus_limit = 1,
        .max_vmcnt = 15,
        .max_lgkmcnt = 15,
        .gathers_integers_from_nearest = true,
    },
    {
        .name = "gfx900",
        .generation = GCN_GFX9,
        .addressable_sgprs = 102,
        .wave_slots = 10,
        .vgpr_pool = 256,
        .vgpr_step = 4,
        .sgpr_pool = 800,
        .sgpr_step = 16,
        .lds_step = 512,
        .max_user_sgprs = 32,
        .constant_bus_limit = 1,
        .max_vmcnt = 63,
        .max_lgkmcnt = 15,
    },
    {
        .name = "gfx1010",
        .generation = GCN_GFX10_1,
        .addressable_sgprs = 106,
        .wave_slots = 20,
        .vgpr_pool = 512,
        .vgpr_step = 4,
        .sgpr_step = 128,
        .lds_step = 512,
        .max_user_sgprs = 32,
        .constant_bus_limit = 2,
        .max_vmcnt = 63,
        .max_lgkmcnt = 63,
        .has_vop3_literal = true,
        .has_wave32 = true,
        .has_vscnt = true,
    },
    {
        .name = "gfx1030",
        .generation = GCN_GFX10_3,
        .addressable_sgprs = 106,
        .wave_slots = 16,
        .vgpr_pool = 512,
        .vgpr_step = 8,
        .sgpr_step = 128,
        .lds_step = 1024,
        .max_user_sgprs = 32,
        .constant_bus_limit = 2,
        .max_vmcnt = 63,
        .max_lgkmcnt = 63,
        .has_vop3_literal = true,
        .has_wave32 = true,
        .has_vscnt = true,
    },
};

const struct gcn_target *gcn_target_of(enum gcn_generation generation)
{
    return &targets[generation];
}

const struct gcn_target *gcn_target_named(const char *name)
{
    for (uint32_t i = 0; i < GCN_GENERATION_COUNT; i++) {
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    }
    return NULL;
}

uint32_t gcn_occupancy(const struct gcn_target *target, uint32_t sgprs, uint32_t vgprs)
{
    const uint32_t by_vgprs = target->vgpr_pool / round_up(MAX(vgprs, 1), target->vgpr_step);
    const uint32_t by_sgprs = target->sgpr_pool / round_up(MAX(sgprs, 1), target->sgpr_step);
    const uint32_t waves = MIN(target->wave_slots, by_vgprs);
    return by_sgprs ? MIN(waves, by_sgprs) : waves;
}
