/* Reads a pixel wave's exports as SPI_SHADER_COL_FORMAT and SPI_SHADER_Z_FORMAT say. For *_simd.c
 * files. */
#ifndef GCNSIM_SIM_PIPELINE_EXPORTS_H
#define GCNSIM_SIM_PIPELINE_EXPORTS_H

#include "sim/memory/port.h"
#include "sim/pipeline/plan.h"
#include "sim/simd_typed.h"

enum { ALPHA = 3 };

/* R, G, B and A: integers, or the bits of floats. Each is in its `room`, or wherever it was. */
struct rgba_lanes {
    const uint32_t *components[4];
    _Alignas(32) lane_values room[4];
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
    const struct wave_export *sent = &wave->exports.targets[target];
    const uint32_t enable_bits = sent->compressed ? 3u << 2 * source : 1u << source;
    return exported_lanes(wave, target) && sent->enable & enable_bits ? sent->values[source] : NULL;
}

static inline enum export_format color_export_format(const struct launch *launch, uint32_t slot)
{
    return nibble_at(launch->shader->info.registers.spi_shader_col_format, slot);
}

/* A missing component is 0, but alpha is `one`. */
void SIMD_NAME(read_color_export)(const struct launch *launch, const struct wave *wave,
                                  uint32_t slot, uint32_t one, struct rgba_lanes *color);

/* The sources of a Z export in the 32-bit formats. */
enum z_source { Z_DEPTH, Z_STENCIL, Z_SAMPLE_MASK, Z_ALPHA };

/* Gives 0 in the lanes that sent none. Returns whether both the format and the export have it. */
bool SIMD_NAME(read_z_export)(const struct launch *launch, const struct wave *wave,
                              enum z_source source, lane_values values);

#endif
