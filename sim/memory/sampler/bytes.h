/* The bilinear filter for texels of unsigned bytes, in each vector path's own way. Weights have
 * 8 bits too, so no step rounds, and all ways give the same sums. For *_simd.c files. */
#ifndef GCNSIM_SIM_MEMORY_SAMPLER_BYTES_H
#define GCNSIM_SIM_MEMORY_SAMPLER_BYTES_H

#include "sim/memory/sampler/stages.h"

enum { BYTE_SUM_ONE = FIXED_ONE * FIXED_ONE }; /* what the four weights add up to */

/* The upper and the lower row are each as gather_pairs() gives them. The fractions of `x` and `y`
 * weigh the right taps and the lower. Gives a sum for each channel. */
TYPED_INLINE void weigh_bytes(const vu32 upper[2], const vu32 lower[2], vu32 x, vu32 y,
                              vf32 sums[4]);

#ifdef SIMD_AVX2

/* One instruction weighs neighbouring bytes, and another neighbouring words. The first takes signed
 * weights, of which only -128 is large enough, so each is the sum of two negative halves. */
TYPED_INLINE void weigh_bytes(const vu32 upper[2], const vu32 lower[2], vu32 x, vu32 y,
                              vf32 sums[4])
{
#define IN_BOTH(...) _mm256_broadcastsi128_si256(_mm_setr_epi8(__VA_ARGS__))
    const __m256i by_channel = IN_BOTH(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const __m256i fraction = IN_BOTH(0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    const __m256i wide_fraction = IN_BOTH(0, -1, 0, -1, 4, -1, 4, -1, 8, -1, 8, -1, 12, -1, 12, -1);
#undef IN_BOTH
    __m256i taps[2][2]; /* by pair of lanes, and by pair of channels */
    FOR_UNROLLED (i, 2) {
        const __m256i above = _mm256_shuffle_epi8((__m256i)upper[i], by_channel);
        const __m256i below = _mm256_shuffle_epi8((__m256i)lower[i], by_channel);
        taps[i][0] = _mm256_unpacklo_epi16(above, below);
        taps[i][1] = _mm256_unpackhi_epi16(above, below);
    }
    /* Two's complement makes (f - n, -f) from (f, ~f) and a constant. */
    const __m256i right = _mm256_shuffle_epi8((__m256i)x, fraction);
    const __m256i larger = _mm256_avg_epu8(right, _mm256_setzero_si256());
    const __m256i halves[] = {larger, _mm256_sub_epi8(right, larger)};
    __m256i across[2];
    FOR_UNROLLED (i, 2)
        across[i] =
            _mm256_add_epi8(halves[i] ^ (__m256i)splat(0xff00ff00), (__m256i)splat(0x01800180));
    const __m256i down = _mm256_add_epi16(_mm256_shuffle_epi8((__m256i)y, wide_fraction) ^
                                              (__m256i)splat(0xffff0000),
                                          (__m256i)splat(0x0001ff00));
    FOR_UNROLLED (channel, 4) {
        const __m256i a = taps[0][channel / 2], b = taps[1][channel / 2];
        const __m256i own = channel % 2 ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
        sums[channel] = to_f32((vi32)_mm256_madd_epi16(_mm256_maddubs_epi16(own, across[0]), down) +
                               (vi32)_mm256_madd_epi16(_mm256_maddubs_epi16(own, across[1]), down));
    }
}

#else

/* Along a row, bytes blend within 16 bits, so two channels share a lane. */
TYPED_INLINE void weigh_bytes(const vu32 upper[2], const vu32 lower[2], vu32 x, vu32 y,
                              vf32 sums[4])
{
    vu32 texels[TAPS];
    unzip_quads(upper[0], upper[1], &texels[0], &texels[1]);
    unzip_quads(lower[0], lower[1], &texels[2], &texels[3]);
    const vu32 fraction = x & (FIXED_ONE - 1);
    const vu16 right = (vu16)(fraction | fraction << 16), left = FIXED_ONE - right;
    const vf32 down = to_f32((vi32)y & (FIXED_ONE - 1)), up = FIXED_ONE - down;
    FOR_UNROLLED (odd, 2) {
        vu16 taps[TAPS];
        FOR_UNROLLED (tap, TAPS)
            taps[tap] = odd ? (vu16)texels[tap] >> 8 : (vu16)texels[tap] & UINT8_MAX;
        const vu32 above = (vu32)(taps[0] * left + taps[1] * right);
        const vu32 below = (vu32)(taps[2] * left + taps[3] * right);
        FOR_UNROLLED (high, 2)
            sums[2 * high + odd] = to_f32((vi32)(above >> 16 * high & UINT16_MAX)) * up +
                                   to_f32((vi32)(below >> 16 * high & UINT16_MAX)) * down;
    }
}

#endif

#endif
