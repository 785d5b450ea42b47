/* Exports, which gather in the wave's record until the pipeline takes them. */
#include "sim/simd_typed.h"
#include "sim/wave/step.h"

TYPED_INLINE void export_lanes(uint32_t *to, const uint32_t *from, uint64_t lanes)
{
    if (lanes != WAVE_ALL_LANES) {
        FOR_EACH_BIT (lane, lanes)
            to[lane] = from[lane];
        return;
    }
#pragma GCC unroll 16
    FOR_EACH_HOST_VECTOR (v)
        set_vector(to, v, vector_at(from, v));
}

/* From a bit for each channel to a bit for each source register. */
static uint32_t slots_of(const struct wave_export *target, uint32_t channels)
{
    return target->compressed ? (channels & 3 ? 1u : 0) | (channels & 0xc ? 2u : 0)
                              : channels & 0xf;
}

/* The record of a target, which starts afresh at its first export. */
static struct wave_export *open_target(struct wave_exports *exports, uint32_t number,
                                       bool compressed)
{
    struct wave_export *target = &exports->targets[number];
    if (!lane_is_set(exports->written, number) || target->compressed != compressed) {
        exports->written |= UINT64_C(1) << number;
        target->compressed = compressed;
        target->lanes = 0;
        target->enable = 0;
    }
    return target;
}

/* Each pair of lanes carries both blend sources of one of its pixels, whether both are on or not.
 */
static __attribute__((noinline)) void export_dual_sources(struct wave *wave,
                                                          const struct gcn_inst *inst)
{
    const uint64_t pixels = wave_exec(wave) & UINT64_C(0x5555555555555555)
                                                  << (inst->exp.target - GCN_EXP_DUAL_SOURCE0);
    for (uint32_t source = 0; source < 2; source++) {
        struct wave_export *target = open_target(&wave->exports, GCN_EXP_MRT0 + source, false);
        FOR_EACH_BIT (slot, inst->exp.enable) {
            FOR_EACH_BIT (lane, pixels)
                target->values[slot][lane] =
                    wave->state.vgpr[inst->src[slot].index][(lane & ~1U) + source];
        }
        target->lanes |= pixels;
        target->enable |= inst->exp.enable;
    }
}

const struct step *SIMD_NAME(run_export)(struct wave *wave, const struct step *step)
{
    const struct gcn_inst *inst = step->inst;
    const uint64_t exec = wave_exec(wave);
    struct wave_exports *exports = &wave->exports;
    *(inst->exp.target == GCN_EXP_PRIM ? &exports->primitive_done : &exports->done) |=
        inst->exp.done;
    if (gcn_export_has_valid_mask(wave->target, &inst->exp)) {
        exports->has_valid_mask = true;
        exports->valid_lanes = exec;
    }

    if (gcn_is_dual_source_export(&inst->exp)) {
        export_dual_sources(wave, inst);
        return step + 1;
    }
    struct wave_export *target = open_target(exports, inst->exp.target, inst->exp.compressed);
    const uint32_t written = slots_of(target, target->enable);
    FOR_EACH_BIT (slot, slots_of(target, inst->exp.enable))
        export_lanes(target->values[slot], wave->state.vgpr[inst->src[slot].index],
                     written >> slot & 1 ? exec : WAVE_ALL_LANES);
    target->lanes |= exec;
    target->enable |= inst->exp.enable;
    return step + 1;
}
