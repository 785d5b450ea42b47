/* More of sim/simd.h: operations on the two quads of a vec, and on the two halves of its lanes. */
#ifndef GCNSIM_SIM_SIMD_HALVES_H
#define GCNSIM_SIM_SIMD_HALVES_H

#include "sim/simd.h"

/* The first of two comes from the low lanes, or the low halves. */
struct vec_pair {
    vec first, second;
};

/* Four dwords from each of two places. */
VEC_INLINE vec vec_load_quads(const void *low, const void *high);

/* Two dwords from each of four places. */
VEC_INLINE vec vec_load_twos(const void *a, const void *b, const void *c, const void *d);

/* Lane n of the results gets the dwords at indices[n] and indices[n] + 1. */
VEC_INLINE struct vec_pair vec_gather_neighbours(const void *dwords, const uint32_t *indices);

/* Eight unsigned 16-bit values, one to a lane. Storing takes none that is larger. */
VEC_INLINE vec vec_load_u16(const void *from);
VEC_INLINE void vec_store_u16(void *to, vec a);

/* Each lane's halves as floats; see vec_f32_from_f16(). */
VEC_INLINE struct vec_pair vec_f32_from_f16_pairs(vec a);

/* The low halves of a and b side by side, and their high halves. */
VEC_INLINE struct vec_pair vec_transpose_halves(vec a, vec b);

/* Shifts each half on its own. */
VEC_INLINE vec vec_shr_halves(vec a, uint32_t count);

/* The product of the low halves plus that of the high halves, all signed. */
VEC_INLINE vec vec_dot_halves(vec a, vec b);

/* Ties go to even; NaN and overflow give INT32_MIN. */
VEC_INLINE vec vec_nearest_i32(vec a);

/* Four integers, each saturated to an unsigned byte of the lane; `a` is the lowest. */
VEC_INLINE vec vec_pack_bytes(vec a, vec b, vec c, vec d);

#ifdef SIMD_AVX2

VEC_INLINE vec vec_load_quads(const void *low, const void *high)
{
    return _mm256_set_m128i(_mm_loadu_si128(high), _mm_loadu_si128(low));
}

/* A broadcast is only a load, and a blend can go to any of the host's units. */
VEC_INLINE vec vec_load_twos(const void *a, const void *b, const void *c, const void *d)
{
    const vec low = _mm256_blend_epi32(_mm256_castsi128_si256(_mm_loadl_epi64(a)),
                                       _mm256_broadcastq_epi64(_mm_loadl_epi64(b)), 0x0c);
    const vec high = _mm256_blend_epi32(_mm256_broadcastq_epi64(_mm_loadl_epi64(c)),
                                        _mm256_broadcastq_epi64(_mm_loadl_epi64(d)), 0xc0);
    return _mm256_blend_epi32(low, high, 0xf0);
}

VEC_INLINE struct vec_pair vec_gather_neighbours(const void *dwords, const uint32_t *indices)
{
#define AT(lane) ((const char *)dwords + 4 * (size_t)indices[lane])
    const __m256 a = _mm256_castsi256_ps(vec_load_twos(AT(0), AT(1), AT(4), AT(5)));
    const __m256 b = _mm256_castsi256_ps(vec_load_twos(AT(2), AT(3), AT(6), AT(7)));
#undef AT
    return (struct vec_pair){_mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88)),
                             _mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xdd))};
}

VEC_INLINE struct vec_pair vec_f32_from_f16_pairs(vec a)
{
    const __m128i low_then_high =
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    const vec sorted = _mm256_permute4x64_epi64(
        _mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256(low_then_high)), 0xd8);
    return (struct vec_pair){
        _mm256_castps_si256(_mm256_cvtph_ps(_mm256_castsi256_si128(sorted))),
        _mm256_castps_si256(_mm256_cvtph_ps(_mm256_extracti128_si256(sorted, 1)))};
}

VEC_INLINE struct vec_pair vec_transpose_halves(vec a, vec b)
{
    return (struct vec_pair){_mm256_blend_epi16(a, vec_shl(b, 16), 0xaa),
                             _mm256_blend_epi16(vec_shr(a, 16), b, 0xaa)};
}

VEC_INLINE vec vec_shr_halves(vec a, uint32_t count)
{
    return _mm256_srli_epi16(a, (int)count);
}

VEC_INLINE vec vec_dot_halves(vec a, vec b)
{
    return _mm256_madd_epi16(a, b);
}

VEC_INLINE vec vec_nearest_i32(vec a)
{
    return _mm256_cvtps_epi32(_mm256_castsi256_ps(a));
}

VEC_INLINE vec vec_pack_bytes(vec a, vec b, vec c, vec d)
{
    const __m128i by_lane = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const vec bytes = _mm256_packus_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    return _mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(by_lane));
}

VEC_INLINE vec vec_load_u16(const void *from)
{
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(from));
}

VEC_INLINE void vec_store_u16(void *to, vec a)
{
    _mm_storeu_si128(to,
                     _mm_packus_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}

#else

VEC_INLINE vec vec_load_u16(const void *from)
{
    uint16_t values[VEC_LANES];
    memcpy(values, from, sizeof values);
    vec result;
    for (uint32_t i = 0; i < VEC_LANES; i++)
        result.lane[i] = values[i];
    return result;
}

VEC_INLINE void vec_store_u16(void *to, vec a)
{
    for (uint32_t i = 0; i < VEC_LANES; i++)
        memcpy((char *)to + 2 * i, &(uint16_t){(uint16_t)a.lane[i]}, 2);
}

VEC_INLINE vec vec_load_quads(const void *low, const void *high)
{
    vec result;
    memcpy(&result.lane[0], low, sizeof result / 2);
    memcpy(&result.lane[4], high, sizeof result / 2);
    return result;
}

VEC_INLINE vec vec_load_twos(const void *a, const void *b, const void *c, const void *d)
{
    const void *const places[] = {a, b, c, d};
    vec result;
    for (uint32_t i = 0; i < 4; i++)
        memcpy(&result.lane[2 * i], places[i], sizeof result / 4);
    return result;
}

VEC_INLINE struct vec_pair vec_gather_neighbours(const void *dwords, const uint32_t *indices)
{
    const vec offsets = vec_shl(vec_load(indices), 2), all = vec_splat(UINT32_MAX);
    return (struct vec_pair){vec_gather(dwords, offsets, all),
                             vec_gather((const char *)dwords + 4, offsets, all)};
}

VEC_INLINE struct vec_pair vec_f32_from_f16_pairs(vec a)
{
    return (struct vec_pair){vec_f32_from_f16(a), vec_f32_from_f16(vec_shr(a, 16))};
}

VEC_INLINE struct vec_pair vec_transpose_halves(vec a, vec b)
{
    return (struct vec_pair){vec_or(vec_bit_field(a, 0, 16), vec_shl(b, 16)),
                             vec_or(vec_shr(a, 16), vec_and(b, vec_splat(0xffff0000)))};
}

VEC_INLINE vec vec_shr_halves(vec a, uint32_t count)
{
    return vec_and(vec_shr(a, count), vec_splat((0xffffu >> count) * 0x10001));
}

VEC_INLINE vec vec_dot_halves(vec a, vec b)
{
    return vec_add(vec_mul(vec_sign_extend(a, 16), vec_sign_extend(b, 16)),
                   vec_mul(vec_sar(a, 16), vec_sar(b, 16)));
}

VEC_INLINE vec vec_nearest_i32(vec a)
{
    return vec_i32_from_f32(vec_round_f32(a));
}

VEC_INLINE vec vec_pack_bytes(vec a, vec b, vec c, vec d)
{
    const vec parts[] = {a, b, c, d};
    vec bytes = vec_zero();
    for (uint32_t i = 0; i < 4; i++)
        bytes = vec_or(bytes, vec_shl(vec_clamp_i32(parts[i], vec_zero(), vec_splat(255)), 8 * i));
    return bytes;
}

#endif

#endif
