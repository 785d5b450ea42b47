/* The colour unit: from a wave's exports, through blending, to texels. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_COLOR_H
#define GCNSIM_SIM_PIPELINE_COLOR_H

#include "sim/pipeline/plan.h"

/* R, G, B and A of every lane: integers, or the bits of floats. */
struct colors {
    _Alignas(32) uint32_t components[4][WAVE_LANES];
};

/* Consecutive quads of a wave. Work on them may spill into the quads on either side. */
struct quad_range {
    uint32_t first, end;
};

/* The lanes that sent an export, or none. */
static inline uint64_t exported_lanes(const struct wave *wave, uint32_t target)
{
    return wave->exports.written >> target & 1 ? wave->exports.targets[target].lanes : 0;
}

/* The lanes of one of an export's four sources, or null if it was not sent. */
static inline const uint32_t *exported_source(const struct wave *wave, uint32_t target,
                                              uint32_t source)
{
    const struct wave_export *export = &wave->exports.targets[target];
    const uint32_t enable_bits = export->compressed ? 3u << 2 * source : 1u << source;
    return exported_lanes(wave, target) && export->enable & enable_bits ? export->values[source]
                                                                        : NULL;
}

/* Reads an export as SPI_SHADER_COL_FORMAT says. A missing component is 0, but alpha is `one`. */
SIMD_DECLARE(void, read_color_export,
             (const struct launch *launch, const struct wave *wave, uint32_t slot, uint32_t one,
              struct quad_range range, struct colors *colors));

/* `written` has a mask of lanes for each sample. */
SIMD_DECLARE(void, write_color,
             (const struct launch *launch, const struct wave *wave, const struct color_plan *color,
              struct quad_range range, const uint64_t written[MAX_SAMPLES]));

#endif
