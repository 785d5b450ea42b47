/* sim/simd.h in AVX2, FMA and F16C. Include that header, not this one. */
#ifndef GCNSIM_SIM_SIMD_AVX2_H
#define GCNSIM_SIM_SIMD_AVX2_H

#define AS_FLOATS _mm256_castsi256_ps
#define AS_BITS _mm256_castps_si256

#define UNARY(name, result)    \
    VEC_INLINE vec name(vec a) \
    {                          \
        return result;         \
    }
#define BINARY(name, result)          \
    VEC_INLINE vec name(vec a, vec b) \
    {                                 \
        return result;                \
    }
#define SHIFT(name, intrinsic)                 \
    VEC_INLINE vec name(vec a, uint32_t count) \
    {                                          \
        return intrinsic(a, (int)count);       \
    }
#define ROUNDING(name, direction) \
    UNARY(name, AS_BITS(_mm256_round_ps(AS_FLOATS(a), (direction) | _MM_FROUND_NO_EXC)))
#define COMPARISON(name, relation) \
    BINARY(name, AS_BITS(_mm256_cmp_ps(AS_FLOATS(a), AS_FLOATS(b), relation)))

/* The compiler may swap an intrinsic's operands, and their order decides which NaN comes out. */
#define IN_ORDER(name, instruction)                                          \
    VEC_INLINE vec name(vec a, vec b)                                        \
    {                                                                        \
        vec result;                                                          \
        __asm__(instruction " %2, %1, %0" : "=x"(result) : "x"(a), "xm"(b)); \
        return result;                                                       \
    }

VEC_INLINE vec vec_load(const void *from)
{
    return _mm256_loadu_si256(from);
}

VEC_INLINE void vec_store(void *to, vec a)
{
    _mm256_storeu_si256(to, a);
}

VEC_INLINE vec vec_gather(const void *base, vec offsets, vec mask)
{
    return _mm256_mask_i32gather_epi32(_mm256_setzero_si256(), base, offsets, mask, 1);
}

VEC_INLINE vec vec_splat(uint32_t bits)
{
    return _mm256_set1_epi32((int)bits);
}

VEC_INLINE vec vec_mask_from_bits(uint32_t bits)
{
    vec own_bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return vec_eq(vec_and(vec_splat(bits), own_bit), own_bit);
}

VEC_INLINE uint32_t vec_mask_bits(vec mask)
{
    return (uint32_t)_mm256_movemask_ps(AS_FLOATS(mask));
}

VEC_INLINE vec vec_select(vec mask, vec if_set, vec if_clear)
{
    return AS_BITS(_mm256_blendv_ps(AS_FLOATS(if_clear), AS_FLOATS(if_set), AS_FLOATS(mask)));
}

VEC_INLINE vec vec_permute(vec a, vec indices)
{
    return _mm256_permutevar8x32_epi32(a, indices);
}

VEC_INLINE vec vec_permute_quads(vec a, vec indices)
{
    return AS_BITS(_mm256_permutevar_ps(AS_FLOATS(a), indices));
}

BINARY(vec_and, _mm256_and_si256(a, b))
BINARY(vec_and_not, _mm256_andnot_si256(b, a))
BINARY(vec_or, _mm256_or_si256(a, b))
BINARY(vec_xor, _mm256_xor_si256(a, b))

SHIFT(vec_shl, _mm256_slli_epi32)
SHIFT(vec_shr, _mm256_srli_epi32)
SHIFT(vec_sar, _mm256_srai_epi32)
BINARY(vec_shl_each, _mm256_sllv_epi32(a, b))
BINARY(vec_shr_each, _mm256_srlv_epi32(a, b))
BINARY(vec_sar_each, _mm256_srav_epi32(a, b))

BINARY(vec_add, _mm256_add_epi32(a, b))
BINARY(vec_sub, _mm256_sub_epi32(a, b))
BINARY(vec_mul, _mm256_mullo_epi32(a, b))
BINARY(vec_min_i32, _mm256_min_epi32(a, b))
BINARY(vec_max_i32, _mm256_max_epi32(a, b))
BINARY(vec_min_u32, _mm256_min_epu32(a, b))
BINARY(vec_max_u32, _mm256_max_epu32(a, b))
BINARY(vec_eq, _mm256_cmpeq_epi32(a, b))
BINARY(vec_gt_i32, _mm256_cmpgt_epi32(a, b))

IN_ORDER(vec_add_f32, "vaddps")
IN_ORDER(vec_sub_f32, "vsubps")
IN_ORDER(vec_mul_f32, "vmulps")
IN_ORDER(vec_div_f32, "vdivps")
IN_ORDER(vec_min_f32, "vminps")
IN_ORDER(vec_max_f32, "vmaxps")

VEC_INLINE vec vec_fma_f32(vec a, vec b, vec c)
{
    __asm__("vfmadd231ps %2, %1, %0" : "+x"(c) : "x"(a), "xm"(b));
    return c;
}

UNARY(vec_sqrt_f32, AS_BITS(_mm256_sqrt_ps(AS_FLOATS(a))))

BINARY(rough_vec_add_f32, vec_add_f32(a, b))
BINARY(rough_vec_sub_f32, vec_sub_f32(a, b))
BINARY(rough_vec_mul_f32, vec_mul_f32(a, b))
BINARY(rough_vec_div_f32, vec_div_f32(a, b))
UNARY(rough_vec_sqrt_f32, vec_sqrt_f32(a))

VEC_INLINE vec rough_vec_fma_f32(vec a, vec b, vec c)
{
    return vec_fma_f32(a, b, c);
}

VEC_INLINE vec vec_note_rough_nans(vec mask, vec result)
{
    (void)result;
    return mask;
}

ROUNDING(vec_floor_f32, _MM_FROUND_TO_NEG_INF)
ROUNDING(vec_ceil_f32, _MM_FROUND_TO_POS_INF)
ROUNDING(vec_trunc_f32, _MM_FROUND_TO_ZERO)
ROUNDING(vec_round_f32, _MM_FROUND_TO_NEAREST_INT)

COMPARISON(vec_eq_f32, _CMP_EQ_OQ)
COMPARISON(vec_lt_f32, _CMP_LT_OQ)
COMPARISON(vec_le_f32, _CMP_LE_OQ)
COMPARISON(vec_unordered_f32, _CMP_UNORD_Q)

UNARY(vec_f32_from_i32, AS_BITS(_mm256_cvtepi32_ps(a)))
UNARY(vec_i32_from_f32, _mm256_cvttps_epi32(AS_FLOATS(a)))

VEC_INLINE vec vec_f32_from_f16(vec a)
{
    vec halves = vec_and(a, vec_splat(0xffff));
    return AS_BITS(_mm256_cvtph_ps(
        _mm_packus_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1))));
}

UNARY(vec_f16_from_f32,
      _mm256_cvtepu16_epi32(_mm256_cvtps_ph(AS_FLOATS(a), _MM_FROUND_TO_NEAREST_INT)))
UNARY(vec_f16_from_f32_toward_zero,
      _mm256_cvtepu16_epi32(_mm256_cvtps_ph(AS_FLOATS(a), _MM_FROUND_TO_ZERO)))

#undef AS_FLOATS
#undef AS_BITS
#undef UNARY
#undef BINARY
#undef SHIFT
#undef ROUNDING
#undef COMPARISON
#undef IN_ORDER

#endif
