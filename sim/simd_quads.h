/* More of sim/simd_typed.h: moving the quads of a vector to and from places of their own. */
#ifndef GCNSIM_SIM_SIMD_QUADS_H
#define GCNSIM_SIM_SIMD_QUADS_H

#include "sim/simd_typed.h"

enum { HOST_QUADS = HOST_LANES / 4 };

/* Where each quad of a vector is: two lanes at `at`, and two more `step` bytes on. */
struct quad_places {
    uint8_t *at[HOST_QUADS];
    size_t step;
};

/* Stores go in the order of the quads. These take four dwords at `offset` from each place... */
TYPED_INLINE vu32 load_whole_quads(struct quad_places places, size_t offset);
TYPED_INLINE void store_whole_quads(struct quad_places places, size_t offset, vu32 value);

/* ...and these two and two. */
TYPED_INLINE vu32 load_split_quads(struct quad_places places);
TYPED_INLINE void store_split_quads(struct quad_places places, vu32 value);

/* Values of one or two bytes that lie in a row, one to a lane. Storing drops the higher bits. */
TYPED_INLINE vu32 load_narrow(const void *from, uint32_t bytes);
TYPED_INLINE void store_narrow(void *to, uint32_t bytes, vu32 value);

/* Every quad gets the value of the first. */
#define FIRST_QUAD_LANE(lane) ((lane) % 4)
TYPED_INLINE vu32 repeat_first_quad(vu32 a)
{
    return SHUFFLE(a, a, EACH_LANE(FIRST_QUAD_LANE));
}

#ifdef SIMD_AVX2

TYPED_INLINE vu32 load_whole_quads(struct quad_places places, size_t offset)
{
    return (vu32)_mm256_loadu2_m128i((void *)(places.at[1] + offset),
                                     (void *)(places.at[0] + offset));
}

TYPED_INLINE void store_whole_quads(struct quad_places places, size_t offset, vu32 value)
{
    _mm_storeu_si128((void *)(places.at[0] + offset), _mm256_castsi256_si128((__m256i)value));
    _mm_storeu_si128((void *)(places.at[1] + offset), _mm256_extracti128_si256((__m256i)value, 1));
}

TYPED_INLINE vu32 load_split_quads(struct quad_places places)
{
#define TWO(at) _mm256_broadcastq_epi64(_mm_loadl_epi64((void *)(at)))
#define QUAD(n) _mm256_blend_epi32(TWO(places.at[n]), TWO(places.at[n] + places.step), 0xcc)
    return (vu32)_mm256_blend_epi32(QUAD(0), QUAD(1), 0xf0);
#undef TWO
#undef QUAD
}

TYPED_INLINE void store_split_quads(struct quad_places places, vu32 value)
{
    const __m128i quads[] = {_mm256_castsi256_si128((__m256i)value),
                             _mm256_extracti128_si256((__m256i)value, 1)};
    FOR_UNROLLED (i, HOST_QUADS) {
        _mm_storel_epi64((void *)places.at[i], quads[i]);
        _mm_storeh_pi((void *)(places.at[i] + places.step), (__m128)quads[i]);
    }
}

TYPED_INLINE vu32 load_narrow(const void *from, uint32_t bytes)
{
    return (vu32)(bytes == 1 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64(from))
                             : _mm256_cvtepu16_epi32(_mm_loadu_si128(from)));
}

TYPED_INLINE void store_narrow(void *to, uint32_t bytes, vu32 value)
{
    const __m256i low = (__m256i)(value & (uint32_t)low_bits(8 * bytes));
    const __m128i halves =
        _mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
    if (bytes == 1)
        _mm_storel_epi64(to, _mm_packus_epi16(halves, halves));
    else
        _mm_storeu_si128(to, halves);
}

#else

typedef uint64_t quad_halves __attribute__((vector_size(16)));
typedef uint16_t narrow_quad __attribute__((vector_size(8)));

TYPED_INLINE vu32 load_whole_quads(struct quad_places places, size_t offset)
{
    return *(const unaligned_vu32 *)(places.at[0] + offset);
}

TYPED_INLINE void store_whole_quads(struct quad_places places, size_t offset, vu32 value)
{
    *(unaligned_vu32 *)(places.at[0] + offset) = value;
}

TYPED_INLINE vu32 load_split_quads(struct quad_places places)
{
    uint64_t top, bottom;
    memcpy(&top, places.at[0], sizeof top);
    memcpy(&bottom, places.at[0] + places.step, sizeof bottom);
    return (vu32)(quad_halves){top, bottom};
}

TYPED_INLINE void store_split_quads(struct quad_places places, vu32 value)
{
    const uint64_t top = ((quad_halves)value)[0], bottom = ((quad_halves)value)[1];
    memcpy(places.at[0], &top, sizeof top);
    memcpy(places.at[0] + places.step, &bottom, sizeof bottom);
}

TYPED_INLINE vu32 load_narrow(const void *from, uint32_t bytes)
{
    const uint8_t *each = from;
    if (bytes == 1)
        return (vu32){each[0], each[1], each[2], each[3]};
    narrow_quad values;
    memcpy(&values, from, sizeof values);
    return __builtin_convertvector(values, vu32);
}

TYPED_INLINE void store_narrow(void *to, uint32_t bytes, vu32 value)
{
    const narrow_quad values = __builtin_convertvector(value, narrow_quad);
    if (bytes == 2)
        memcpy(to, &values, sizeof values);
    else
        FOR_UNROLLED (lane, HOST_LANES)
            ((uint8_t *)to)[lane] = (uint8_t)value[lane];
}

#endif

#endif
