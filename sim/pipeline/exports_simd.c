#include "sim/pipeline/exports.h"

/* The source that has a component of a 32-bit format, or null. */
ALWAYS_INLINE const uint32_t *wide_source(const struct wave *wave, uint32_t target,
                                          enum export_format format, uint32_t component)
{
    if (!(export_format_channels(format) >> component & 1))
        return NULL;
    if (format == EXPORT_FORMAT_32_AR && component == ALPHA)
        component = launch_rules_of(wave->target)->alpha_source_32_ar;
    return exported_source(wave, target, component);
}

ALWAYS_INLINE vu32 widen(enum export_format format, vu32 half)
{
    const vi32 with_sign = (vi32)(half << 16) >> 16;
    switch (format) {
    case EXPORT_FORMAT_FP16_ABGR: return (vu32)from_half(half & 0xffff);
    case EXPORT_FORMAT_UNORM16_ABGR: return (vu32)(to_f32((vi32)(half & 0xffff)) / UINT16_MAX);
    case EXPORT_FORMAT_SNORM16_ABGR:
        return (vu32)greater_f32(to_f32(with_sign) / INT16_MAX, splat_f32(-1));
    case EXPORT_FORMAT_UINT16_ABGR: return half & 0xffff;
    default: return (vu32)with_sign;
    }
}

void SIMD_NAME(read_color_export)(const struct launch *launch, const struct wave *wave,
                                  uint32_t slot, uint32_t one, struct rgba_lanes *color)
{
    const uint32_t target = GCN_EXP_MRT0 + slot;
    const enum export_format format = color_export_format(launch, slot);
    const bool is_compressed = export_format_is_compressed(format);
    FOR_UNROLLED (i, 4) {
        const uint32_t *source = is_compressed ? exported_source(wave, target, i / 2)
                                               : wide_source(wave, target, format, i);
        color->components[i] = source && !is_compressed ? source : color->room[i];
        if (!source)
            fill_wave(color->room[i], i == ALPHA ? one : 0);
        else if (is_compressed)
            FOR_EACH_HOST_VECTOR (v)
                set_vector(color->room[i], v, widen(format, vector_at(source, v) >> i % 2 * 16));
    }
}

/* UINT16 carries the stencil in the high half of its first source and the mask in its second, and
 * nothing else. */
bool SIMD_NAME(read_z_export)(const struct launch *launch, const struct wave *wave,
                              enum z_source source, lane_values values)
{
    const enum export_format format =
        nibble_at(launch->shader->info.registers.spi_shader_z_format, 0);
    const bool is_compressed = export_format_is_compressed(format);
    const uint32_t *sent = !is_compressed ? wide_source(wave, GCN_EXP_MRTZ, format, source)
                           : source == Z_STENCIL || source == Z_SAMPLE_MASK
                               ? exported_source(wave, GCN_EXP_MRTZ, source - Z_STENCIL)
                               : NULL;
    const uint64_t lanes = exported_lanes(wave, GCN_EXP_MRTZ);
    const uint32_t shift = is_compressed && source == Z_STENCIL ? 16 : 0;
    FOR_EACH_HOST_VECTOR (v)
        set_vector(values, v, vector_or_zero(sent, v) >> shift & (vu32)mask_at(lanes, v));
    return sent;
}
