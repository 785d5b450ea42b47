/* Two quads of a wave as one vector, on their way to a surface. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_PAIR_H
#define GCNSIM_SIM_PIPELINE_PAIR_H

#include "sim/pipeline/plan.h"
#include "sim/simd_halves.h"

/* The two quads of a vector, and those of their pixels that are to be written. */
struct quad_pair {
    const struct quad *quads;
    uint32_t sample, pixels;
};

/* Takes the next pair out of `lanes`, and gives its first lane. If the caller `reads` the surface
 * and the two quads have a pixel in common, they come one at a time. */
ALWAYS_INLINE uint32_t take_pair(const struct launch *launch, bool reads, uint64_t *lanes,
                                 struct quad_pair *pair)
{
    const uint32_t first = lowest_bit(*lanes) & ~(uint32_t)(VEC_LANES - 1);
    pair->quads = &launch->pixel.quads[first / 4];
    pair->pixels = bit_field(*lanes, first, VEC_LANES);
    if (reads && memcmp(&pair->quads[0], &pair->quads[1], offsetof(struct quad, primitive)) == 0 &&
        pair->pixels & pair->pixels >> 4)
        pair->pixels &= 0xf;
    *lanes ^= (uint64_t)pair->pixels << first;
    return first;
}

ALWAYS_INLINE quad_i32 quad_of(vec value, uint32_t which)
{
#ifdef SIMD_AVX2
    return (quad_i32)(which ? _mm256_extracti128_si256(value, 1) : _mm256_castsi256_si128(value));
#else
    return quad_read(&value.lane[4 * which]);
#endif
}

/* The rest is for texels of four bytes, and quads that lie wholly in the surface. */

ALWAYS_INLINE uint8_t *quad_address(uint8_t *plane, size_t row_pitch, const struct quad *quad)
{
    return plane + quad->y * row_pitch + 4 * (size_t)quad->x;
}

/* One shape covers no place twice, unless it has a quad for each sample. */
ALWAYS_INLINE bool quads_lie_apart(const struct launch *launch)
{
    return launch->pixel.primitive_count == 1 && launch->plan->pixel.samples == 1;
}

/* For quads that lie apart. The second goes first, since it may only repeat an odd last one. */
ALWAYS_INLINE void store_pair(uint8_t *a, uint8_t *b, size_t row_pitch, vec value)
{
    quad_store_rows(b, row_pitch, quad_of(value, 1));
    quad_store_rows(a, row_pitch, quad_of(value, 0));
}

/* Changes the bits of `mask`. The quads may be at the same place. */
ALWAYS_INLINE void merge_pair(uint8_t *a, uint8_t *b, size_t row_pitch, vec mask, vec value)
{
    for (uint32_t which = 0; which < 2; which++) {
        uint8_t *at = which ? b : a;
        quad_store_rows(at, row_pitch,
                        quad_select(quad_of(mask, which), quad_of(value, which),
                                    quad_load_rows(at, row_pitch)));
    }
}

#endif
