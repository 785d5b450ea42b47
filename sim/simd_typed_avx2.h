/* sim/simd_typed.h in AVX2. Include that header, not this one. */
#ifndef GCNSIM_SIM_SIMD_TYPED_AVX2_H
#define GCNSIM_SIM_SIMD_TYPED_AVX2_H

TYPED_INLINE uint32_t mask_bits(vi32 mask)
{
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

TYPED_INLINE vu32 pick(vi32 mask, vu32 if_set, vu32 if_clear)
{
    return (vu32)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set, (__m256)mask);
}

TYPED_INLINE vi32 least(vi32 a, vi32 b)
{
    return (vi32)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

TYPED_INLINE vi32 greatest(vi32 a, vi32 b)
{
    return (vi32)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

TYPED_INLINE vf32 lesser_f32(vf32 a, vf32 b)
{
    return _mm256_min_ps(a, b);
}

TYPED_INLINE vf32 greater_f32(vf32 a, vf32 b)
{
    return _mm256_max_ps(a, b);
}

TYPED_INLINE void from_halves(vu32 halves, vf32 low_then_high[2])
{
    const __m128i order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    const __m256i sorted = _mm256_permute4x64_epi64(
        _mm256_shuffle_epi8((__m256i)halves, _mm256_broadcastsi128_si256(order)), 0xd8);
    low_then_high[0] = _mm256_cvtph_ps(_mm256_castsi256_si128(sorted));
    low_then_high[1] = _mm256_cvtph_ps(_mm256_extracti128_si256(sorted, 1));
}

TYPED_INLINE vf32 square_root(vf32 a)
{
    return _mm256_sqrt_ps(a);
}

TYPED_INLINE vi32 nearest(vf32 a)
{
    return (vi32)_mm256_cvtps_epi32(a);
}

TYPED_INLINE vf32 from_half(vu32 half)
{
    const __m256i both = (__m256i)half;
    return _mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
}

TYPED_INLINE vf32 look_up(const float *table, vu32 indices)
{
    return _mm256_i32gather_ps(table, (__m256i)indices, sizeof *table);
}

TYPED_INLINE vf32 multiply_add(vf32 a, vf32 b, vf32 c)
{
    return _mm256_fmadd_ps(a, b, c);
}

TYPED_INLINE vu32 greatest_unsigned(vu32 a, vu32 b)
{
    return (vu32)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

/* For these divisors the sum is the rounded quotient of every mantissa. */
TYPED_INLINE vf32 quotient(vf32 a, struct divisor divisor)
{
    return _mm256_fmadd_ps(a, splat_f32(divisor.high), a * divisor.low);
}

/* A broadcast is only a load, and a blend can go to any of the host's units. */
TYPED_INLINE void gather_pairs(const uint8_t *base, const uint32_t *offsets, vu32 pairs[2])
{
#define AT(lane) _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)(base + offsets[lane])))
#define FOUR(n)                                                             \
    (vu32) _mm256_blend_epi32(_mm256_blend_epi32(AT(n), AT((n) + 1), 0x0c), \
                              _mm256_blend_epi32(AT((n) + 4), AT((n) + 5), 0xc0), 0xf0)
    pairs[0] = FOUR(0);
    pairs[1] = FOUR(2);
#undef AT
#undef FOUR
}

/* On AMD's processors this takes half the time of a gather instruction. */
TYPED_INLINE vf32 look_up_bytes(const float *table, const uint8_t *indices)
{
#define AT(lane) _mm256_broadcast_ss(&table[indices[4 * (lane)]])
#define TWO(n) _mm256_blend_ps(AT(n), AT((n) + 1), 0xaa)
#define FOUR(n) _mm256_blend_ps(TWO(n), TWO((n) + 2), 0xcc)
    return _mm256_blend_ps(FOUR(0), FOUR(4), 0xf0);
#undef AT
#undef TWO
#undef FOUR
}

TYPED_INLINE vu32 gather_quads(const uint8_t *base, const uint32_t *offsets)
{
    return (vu32)_mm256_loadu2_m128i((const void *)(base + offsets[4]),
                                     (const void *)(base + offsets[0]));
}

TYPED_INLINE vf32 gather_half_quads(const uint8_t *base, const uint32_t *offsets)
{
    const __m128i second = _mm_broadcastq_epi64(_mm_loadl_epi64((const void *)(base + offsets[4])));
    return _mm256_cvtph_ps(
        _mm_blend_epi32(_mm_loadl_epi64((const void *)(base + offsets[0])), second, 0xc));
}

#endif
