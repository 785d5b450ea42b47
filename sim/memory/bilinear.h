/* Bilinear filtering of RGBA8, whose sums are exact. For *_simd.c files. */
#ifndef GCNSIM_SIM_MEMORY_BILINEAR_H
#define GCNSIM_SIM_MEMORY_BILINEAR_H

#include "sim/memory/lod.h"
#include "sim/simd_halves.h"

/* What stands for 1 in a filtered channel, until from_filtered() has divided it. */
enum { FILTERED_ONE = UINT8_MAX * FIXED_ONE };

/* With the reciprocal in two parts, the quotient is exact for every mantissa. */
VEC_INLINE vec from_filtered(vec value)
{
    const float high = 1.0f / FILTERED_ONE, low = (float)(1.0 / FILTERED_ONE - high);
    return vec_fma_f32(value, vec_splat_f32(high), vec_mul_f32(value, vec_splat_f32(low)));
}

/* One channel of a row's two texels, as the halves of a lane. */
VEC_INLINE vec channel_of_row(struct vec_pair row, uint32_t channel)
{
    const vec two_channels = channel < 2 ? row.first : row.second;
    return channel % 2 ? vec_shr_halves(two_channels, 8)
                       : vec_and(two_channels, vec_splat(0x00ff00ff));
}

/* Each row is a left and a right texel. The fractions of `x` and `y` weigh the right and the lower.
 */
VEC_INLINE void filter_rgba8_texels(struct vec_pair upper, struct vec_pair lower, vec x, vec y,
                                    vec channels[4])
{
    const vec right = vec_bit_field(x, 0, FRACTION_BITS);
    const vec across = vec_or(vec_sub(vec_splat(FIXED_ONE), right), vec_shl(right, 16));
    const vec down = from_fixed(vec_bit_field(y, 0, FRACTION_BITS));
    upper = vec_transpose_halves(upper.first, upper.second);
    lower = vec_transpose_halves(lower.first, lower.second);
    for (uint32_t channel = 0; channel < 4; channel++) {
        const vec top = vec_dot_halves(channel_of_row(upper, channel), across);
        const vec bottom = vec_dot_halves(channel_of_row(lower, channel), across);
        channels[channel] =
            vec_fma_f32(vec_f32_from_i32(vec_sub(bottom, top)), down, vec_f32_from_i32(top));
    }
}

/* Linear filtering in one level of an image with no layers. */
struct bilinear_request {
    const struct texture *texture;
    const uint8_t *texels; /* of the whole image */
    uint32_t level;
    const uint32_t *const *coordinates;
    uint64_t lanes;
    uint32_t *channels[4]; /* X, Y, Z and W; they may be the coordinates */
    bool gives_results;    /* divides the channels, and leaves the other lanes alone */
};

void SIMD_NAME(filter_rgba8_level)(const struct bilinear_request *request);

#endif
