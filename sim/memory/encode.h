/* From the value of a channel to its stored bits, for *_simd.c files. It gives the bits that
 * isa/state/formats.h does. */
#ifndef GCNSIM_SIM_MEMORY_ENCODE_H
#define GCNSIM_SIM_MEMORY_ENCODE_H

#include "sim/memory/channels.h"

/* The exact product, rounded to an integer of less than 2^22. Ties go to even. The top ten bits
 * may be anything. */
TYPED_INLINE vu32 nearest_product(vf32 a, float b)
{
#ifdef SIMD_AVX2
    return (vu32)_mm256_fmadd_ps(a, splat_f32(b), splat_f32(0x1.8p23f));
#else /* the host may have no fused multiply-add */
    typedef double vf64 __attribute__((vector_size(8 * HOST_LANES)));
    const vf64 product = __builtin_convertvector(a, vf64) * (double)b;
    return (vu32) __builtin_convertvector(product + 0x1.8p52 - 0x1.8p52, vi32);
#endif
}

/* The code of a float with five bits of exponent, for a size from 0 to 2^16. Adding a large enough
 * power of two rounds the mantissa. */
TYPED_INLINE vu32 small_float_of(vf32 size, uint32_t mantissa_bits)
{
    const uint32_t dropped = 23 - mantissa_bits;
    const vu32 exponent = (vu32)greater_f32((vf32)((vu32)size & 0x7f800000), splat_f32(0x1p-14f));
    const vu32 large = exponent + (dropped << 23);
    return ((exponent - float_bits(0x1p-14f)) >> dropped) + ((vu32)(size + (vf32)large) - large);
}

TYPED_INLINE vu32 encode_half(vu32 value)
{
#ifdef SIMD_AVX2
    return (vu32)_mm256_cvtepu16_epi32(_mm256_cvtps_ph((vf32)value, _MM_FROUND_TO_NEAREST_INT));
#else
    const vu32 code = small_float_of(lesser_f32((vf32)(value & INT32_MAX), splat_f32(0x1p16f)), 10);
    const vu32 payload = (vu32)is_nan((vf32)value) & ((value >> 13 & 0x3ff) | 0x200);
    return code | payload | (value >> 16 & 0x8000);
#endif
}

/* These have no sign, and no finite value rounds up to infinity. */
TYPED_INLINE vu32 encode_small_float(uint32_t width, vu32 value)
{
    const uint32_t mantissa_bits = width - 5;
    const float largest = float_from_bits(float_bits(0x1p16f) - (1u << (23 - mantissa_bits)));
    const vu32 code = small_float_of(clamped_f32((vf32)value, 0, largest), mantissa_bits);
    /* Infinity is the code after the largest, and a true comparison is -1. */
    return pick(is_nan((vf32)value), splat(63u << (mantissa_bits - 1)),
                code - (vu32)(value == 0x7f800000));
}

/* The curve is a polynomial in the fourth root to within 0.003 of a step. Only where that is too
 * near the middle between two codes must the table choose. */
TYPED_INLINE vu32 encode_srgb(vu32 value)
{
    const vf32 linear = clamped_f32((vf32)value, 0, 1);
    const vf32 half_power = square_root(linear), root = square_root(half_power);
#define QUADRATIC(a, b, c) \
    multiply_add(multiply_add(half_power, splat_f32(a), splat_f32(b)), half_power, splat_f32(c))
    const vf32 curve = multiply_add(QUADRATIC(-16.003543f, -142.17669f, 42.06837f), root,
                                    QUADRATIC(69.551822f, 317.27457f, -15.715575f));
#undef QUADRATIC
    const vf32 estimate = pick_f32(linear < 0.0031308f, linear * (12.92f * 255), curve);
    const vi32 low = truncated(estimate + (0.5f - 0.003f));
    const vi32 unsure = low < truncated(estimate + (0.5f + 0.003f));
    if (__builtin_expect(!mask_bits(unsure), true))
        return (vu32)low;
    return (vu32)(low - (unsure & (look_up(srgb_halfway, (vu32)(low & unsure)) <= linear)));
}

/* Four channels of 8-bit UNORM, scaled in floats. None is above 2^20. NaN gives 0. */
TYPED_INLINE vu32 encode_bytes(const vf32 values[4])
{
#ifdef SIMD_AVX2 /* packing clamps them */
    __m256i whole[4];
    FOR_UNROLLED (i, 4)
        whole[i] = (__m256i)nearest(values[i] * UINT8_MAX);
    const __m128i by_texel = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vu32)_mm256_shuffle_epi8(_mm256_packus_epi16(_mm256_packs_epi32(whole[0], whole[1]),
                                                         _mm256_packs_epi32(whole[2], whole[3])),
                                     _mm256_broadcastsi128_si256(by_texel));
#else /* adding 2^23 leaves the nearest integer in the low bits */
    vu32 texels = {0};
    FOR_UNROLLED (i, 4)
        texels |= ((vu32)(clamped_f32(values[i], 0, 1) * UINT8_MAX + 0x1p23f) & UINT8_MAX) << 8 * i;
    return texels;
#endif
}

/* The reverse of decode() and divided(), for all but shared exponents and 24-bit depth. The result
 * is at its place in the dword. */
TYPED_INLINE vu32 encode(enum channel_decoding decoding, struct channel_codec channel, vu32 value)
{
    const int32_t highest = (int32_t)(channel.mask >> 1);
    switch (decoding) {
    case DECODE_UINT: value = (value | (vu32)((value & ~channel.mask) != 0)) & channel.mask; break;
    case DECODE_SINT:
        value =
            (vu32)clamped((vi32)value, ~highest + (vi32){0}, highest + (vi32){0}) & channel.mask;
        break;
    case DECODE_UNSIGNED:
        value = nearest_product(clamped_f32((vf32)value, 0, channel.high), channel.divisor);
        value &= channel.mask;
        break;
    case DECODE_SIGNED:
        value = (vu32)clamped_f32((vf32)(value & (vu32)~is_nan((vf32)value)), channel.low,
                                  channel.high);
        value = nearest_product((vf32)value, channel.divisor) & channel.mask;
        break;
    case DECODE_SRGB: value = encode_srgb(value); break;
    case DECODE_HALF:
        value = channel.width == 16 ? encode_half(value) : encode_small_float(channel.width, value);
        break;
    case DECODE_DWORD:
    case DECODE_SHARED_EXPONENT: return value;
    }
    return value << channel.shift;
}

#endif
