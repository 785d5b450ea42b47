/* The colour unit: from a wave's exports, through blending, to texels. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_COLOR_H
#define GCNSIM_SIM_PIPELINE_COLOR_H

#include "sim/pipeline/plan.h"

/* The lanes that sent an export, or none. */
static inline uint64_t exported_lanes(const struct wave *wave, uint32_t target)
{
    return wave->exports.written >> target & 1 ? wave->exports.targets[target].lanes : 0;
}

/* The lanes of one of an export's four sources, or null if it was not sent. */
static inline const uint32_t *exported_source(const struct wave *wave, uint32_t target,
                                              uint32_t source)
{
    const struct wave_export *sent = &wave->exports.targets[target];
    const uint32_t enable_bits = sent->compressed ? 3u << 2 * source : 1u << source;
    return exported_lanes(wave, target) && sent->enable & enable_bits ? sent->values[source] : NULL;
}

/* R, G, B and A of a quad's export, as SPI_SHADER_COL_FORMAT has them: integers, or the bits of
 * floats. A missing component is 0, but alpha is `one`. */
void SIMD_NAME(read_color_export)(const struct launch *launch, const struct wave *wave,
                                  uint32_t slot, uint32_t one, uint32_t quad, quad_i32 color[4]);

/* Writes one sample of the pixels of these lanes. */
void SIMD_NAME(write_color)(const struct launch *launch, const struct wave *wave,
                            const struct color_plan *color, uint32_t sample, uint64_t lanes);

#endif
