/* Between the masks of sim/pipeline/block.h and vectors that hold a block's rows. For *_simd.c
 * files. They take half a block at a time, since a small shape often needs no more. */
#ifndef GCNSIM_SIM_PIPELINE_BLOCK_ROWS_H
#define GCNSIM_SIM_PIPELINE_BLOCK_ROWS_H

#include "sim/pipeline/block.h"
#include "sim/simd_typed.h"

enum { HALF_ROWS = BLOCK_SIZE / 2, ROW_VECTORS = BLOCK_SIZE / HOST_LANES };

enum bit_order { BY_QUADS, BY_ROWS };

/* The bit of each lane of a vector of a row. */
TYPED_INLINE vu32 bits_of_row(enum bit_order order, uint32_t row, uint32_t part)
{
#define IN_QUADS(lane) 1u << BIT_IN_BLOCK(lane, 0)
#define IN_ROWS(lane) 1u << (lane)
    return order == BY_QUADS ? (vu32){EACH_LANE(IN_QUADS)} << BIT_IN_BLOCK(part * HOST_LANES, row)
                             : (vu32){EACH_LANE(IN_ROWS)} << (row * BLOCK_SIZE + part * HOST_LANES);
#undef IN_QUADS
#undef IN_ROWS
}

TYPED_INLINE vi32 mask_of_row(uint32_t pixels, uint32_t row, uint32_t part)
{
    const vu32 bits = bits_of_row(BY_QUADS, row, part);
    return (splat(pixels) & bits) == bits;
}

/* The lanes that are negative. */
TYPED_INLINE uint32_t signs_of_rows(enum bit_order order, vi32 rows[HALF_ROWS][ROW_VECTORS])
{
#ifdef SIMD_AVX2
    /* Packing keeps signs, and leaves the left four of every row before the right four. */
    const __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32((__m256i)rows[0][0], (__m256i)rows[1][0]),
                           _mm256_packs_epi32((__m256i)rows[2][0], (__m256i)rows[3][0]));
    const vu32 by_rows = SHUFFLE((vu32)bytes, (vu32)bytes, 0, 4, 1, 5, 2, 6, 3, 7);
    const __m256i by_quads = _mm256_shuffle_epi8(
        (__m256i)by_rows, _mm256_broadcastsi128_si256(
                              _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15)));
    return (uint32_t)_mm256_movemask_epi8(order == BY_QUADS ? by_quads : (__m256i)by_rows);
#else
    vu32 bits = {0};
    FOR_UNROLLED (row, HALF_ROWS)
        FOR_UNROLLED (part, ROW_VECTORS)
            bits |= (vu32)(rows[row][part] >> 31) & bits_of_row(order, row, part);
    bits |= SHUFFLE(bits, bits, 2, 3, 0, 1);
    return (bits | SHUFFLE(bits, bits, 1, 0, 3, 2))[0];
#endif
}

/* 0 to 7, along a row. */
TYPED_INLINE vu32 columns_of_part(uint32_t part)
{
    return lane_numbers() + part * HOST_LANES;
}

#endif
