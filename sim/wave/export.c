/* Exports, which gather in the wave's record until the pipeline takes them. */
#include <wchar.h>

#include "sim/wave/step.h"

static void export_lanes(uint32_t *to, const uint32_t *from, uint64_t lanes, bool is_first)
{
    if (is_first || lanes == WAVE_ALL_LANES) {
        /* As in wave_start(), the C library moves wider words than code built for any host. */
        wmemcpy((wchar_t *)to, (const wchar_t *)from, WAVE_LANES);
        return;
    }
    FOR_EACH_BIT (lane, lanes)
        to[lane] = from[lane];
}

const struct step *run_export(struct wave *wave, const struct step *step)
{
    const struct gcn_inst *inst = step->inst;
    const uint64_t exec = wave_exec(wave);
    struct wave_exports *exports = &wave->exports;
    exports->done |= inst->exp.done;
    if (inst->exp.valid_mask) {
        exports->has_valid_mask = true;
        exports->valid_lanes = exec;
    }

    struct wave_export *target = &exports->targets[inst->exp.target];
    if (!lane_is_set(exports->written, inst->exp.target) ||
        target->compressed != inst->exp.compressed) {
        exports->written |= UINT64_C(1) << inst->exp.target;
        target->compressed = inst->exp.compressed;
        target->lanes = 0;
        target->enable = 0;
    }
    for (uint32_t slot = 0; slot < 4; slot++) {
        const uint32_t channels =
            target->compressed ? UINT32_C(3) << 2 * slot : UINT32_C(1) << slot;
        if (inst->exp.enable & channels)
            export_lanes(target->values[slot], wave->state.vgpr[inst->src[slot].index], exec,
                         !(target->enable & channels));
    }
    target->lanes |= exec;
    target->enable |= inst->exp.enable;
    return step + 1;
}
