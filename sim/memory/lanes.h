/* Lane-wide steps that buffers and images share, for *_simd.c files: moving bytes between memory
 * and arrays of lanes, and converting them. */
#ifndef GCNSIM_SIM_MEMORY_LANES_H
#define GCNSIM_SIM_MEMORY_LANES_H

#include "sim/memory/texture.h"
#include "sim/simd.h"

/* Declares `first`, the first lane of each vector in a wave. */
#define FOR_EACH_VECTOR(first) for (uint32_t(first) = 0; (first) < WAVE_LANES; (first) += VEC_LANES)

VEC_INLINE uint32_t lanes_from(uint64_t lanes, uint32_t first)
{
    return (uint32_t)(lanes >> first) & VEC_ALL_BITS;
}

/* A null array reads as zeros. */
VEC_INLINE vec load_or_zero(const uint32_t *values, uint32_t first)
{
    return values ? vec_load(values + first) : vec_zero();
}

VEC_INLINE void store_lanes(uint32_t *values, uint32_t bits, vec value)
{
    if (bits != VEC_ALL_BITS)
        value = vec_select(vec_mask_from_bits(bits), value, vec_load(values));
    vec_store(values, value);
}

VEC_INLINE void copy_lanes(uint32_t *to, const uint32_t *from, uint64_t lanes)
{
    FOR_EACH_VECTOR (first)
        store_lanes(to + first, lanes_from(lanes, first), vec_load(from + first));
}

/* Bytes travel as dwords, the first in words[0]; fewer than four lie in the low bits. Reading gives
 * zeros to the lanes that have no place. Lanes write and update in order, lowest first. */
void SIMD_NAME(places_read)(struct memory_port *port, const struct places *places,
                            lane_values words[]);
void SIMD_NAME(places_write)(struct memory_port *port, const struct places *places,
                             const uint32_t *const words[]);
void SIMD_NAME(places_update)(struct memory_port *port, const struct places *places,
                              enum atomic_operation operation, const uint32_t *const data[],
                              lane_values old[]);

/* From the dwords of texels to those of R, G, B and A that are not null, in `lanes`. */
void SIMD_NAME(texels_decode)(const struct texel_codec *codec, const enum swizzle swizzle[4],
                              lane_values words[], uint64_t lanes, uint32_t *const components[4]);

/* The way back. A channel that no component selects, or whose component is null, becomes zero. */
void SIMD_NAME(texels_encode)(const struct texel_codec *codec, const enum swizzle swizzle[4],
                              const uint32_t *const components[4], lane_values words[4]);

/* Between `count` components of 32 bits and registers of 16-bit ones, two to each if `packed`.
 * Narrowing works in place, and returns the number of registers. */
uint32_t SIMD_NAME(components_narrow)(lane_values components[], uint32_t count, bool integers,
                                      bool packed);
void SIMD_NAME(component_widen)(const uint32_t *halves, bool high, enum number_format number,
                                uint32_t *component);

/* A channel of eight texels as a filter takes it: an integer, or a float that has yet to be divided
 * by the codec's divisor. `word` is the dword that holds the channel. */
VEC_INLINE vec channel_undivided(const struct texel_codec *codec, uint32_t channel, vec word)
{
    uint32_t width = codec->layout.width[channel];
    vec stored = vec_bit_field(word, codec->layout.shift[channel] % 32, width);
    switch (codec->number[channel]) {
    case NUMBER_FORMAT_UNORM:
    case NUMBER_FORMAT_USCALED: return vec_f32_from_i32(stored);
    case NUMBER_FORMAT_SNORM:
        return vec_max_f32(vec_f32_from_i32(vec_sign_extend(stored, width)),
                           vec_splat_f32(-codec->divisor[channel]));
    case NUMBER_FORMAT_SSCALED: return vec_f32_from_i32(vec_sign_extend(stored, width));
    case NUMBER_FORMAT_SINT: return vec_sign_extend(stored, width);
    case NUMBER_FORMAT_SRGB:
        return vec_gather(srgb_to_linear, vec_shl(stored, 2), vec_splat(UINT32_MAX));
    case NUMBER_FORMAT_FLOAT:
        if (codec->format.data == DATA_FORMAT_5_9_9_9) {
            /* The top five bits scale by 2^(exponent - 24). */
            vec scale = vec_shl(vec_add(vec_shr(word, 27), vec_splat(127 - 24)), 23);
            return vec_mul_f32(vec_f32_from_i32(stored), scale);
        }
        if (width < 32)
            return vec_f32_from_f16(width == 16 ? stored : vec_shl(stored, 15 - width));
        break;
    case NUMBER_FORMAT_UINT: break;
    }
    return stored;
}

VEC_INLINE vec channel_divide(const struct texel_codec *codec, uint32_t channel, vec value)
{
    float divisor = codec->divisor[channel];
    return divisor == 1 ? value : vec_div_f32(value, vec_splat_f32(divisor));
}

/* The channel that a selector picks, or 4 if it gives constant_selected() instead. */
static inline uint32_t channel_selected(const struct texel_codec *codec, enum swizzle selector)
{
    uint32_t channel = selector - SWIZZLE_X;
    return channel < codec->layout.channels ? channel : 4;
}

static inline uint32_t constant_selected(const struct texel_codec *codec, enum swizzle selector)
{
    bool is_one = selector == SWIZZLE_ONE || (selector == SWIZZLE_W && codec->layout.channels);
    return is_one ? format_one(codec->format) : 0;
}

#endif
