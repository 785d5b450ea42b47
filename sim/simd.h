/* Eight 32-bit lanes at a time, for *_simd.c files.
 *
 * Like a GPU register, a `vec` has no type: each operation says how it reads the bits. A mask is
 * a vec whose lanes are all ones or all zeros. simd_avx2.h and simd_portable.h implement what is
 * declared here and give the same bits, NaNs included. Floats follow the host's rounding and
 * denormal mode. */
#ifndef GCNSIM_SIM_SIMD_H
#define GCNSIM_SIM_SIMD_H

#include <stdbool.h>
#include <stdint.h>

#include "base/bits.h"
#include "base/simd_path.h"

enum { VEC_LANES = 8, VEC_ALL_BITS = 0xff };

#ifdef SIMD_AVX2
#include <immintrin.h>
typedef __m256i vec;
#else
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef float f32x4 __attribute__((vector_size(16)));
typedef union {
    u32x4 quad[2];
    uint32_t lane[VEC_LANES];
} vec;
#endif

#define VEC_INLINE static inline __attribute__((always_inline))

/* Memory needs no alignment. A gather reads base + offset, a signed count of bytes, in the lanes
 * of the mask alone, and gives 0 in the others. */
VEC_INLINE vec vec_load(const void *from);
VEC_INLINE void vec_store(void *to, vec a);
VEC_INLINE vec vec_gather(const void *base, vec offsets, vec mask);
VEC_INLINE vec vec_splat(uint32_t bits);

/* Masks. In the packed form, bit n is lane n; higher bits are ignored. */
VEC_INLINE vec vec_mask_from_bits(uint32_t bits);
VEC_INLINE uint32_t vec_mask_bits(vec mask); /* the top bit of each lane */
VEC_INLINE vec vec_select(vec mask, vec if_set, vec if_clear);

/* Lane n of the result is lane indices[n] % 8, or that lane % 4 of n's own quad. */
VEC_INLINE vec vec_permute(vec a, vec indices);
VEC_INLINE vec vec_permute_quads(vec a, vec indices);

VEC_INLINE vec vec_and(vec a, vec b);
VEC_INLINE vec vec_and_not(vec a, vec b); /* a & ~b */
VEC_INLINE vec vec_or(vec a, vec b);
VEC_INLINE vec vec_xor(vec a, vec b);

/* A count of 32 or more shifts everything out. */
VEC_INLINE vec vec_shl(vec a, uint32_t count);
VEC_INLINE vec vec_shr(vec a, uint32_t count);
VEC_INLINE vec vec_sar(vec a, uint32_t count);
VEC_INLINE vec vec_shl_each(vec a, vec b);
VEC_INLINE vec vec_shr_each(vec a, vec b);
VEC_INLINE vec vec_sar_each(vec a, vec b);

VEC_INLINE vec vec_add(vec a, vec b);
VEC_INLINE vec vec_sub(vec a, vec b);
VEC_INLINE vec vec_mul(vec a, vec b);
VEC_INLINE vec vec_min_i32(vec a, vec b);
VEC_INLINE vec vec_max_i32(vec a, vec b);
VEC_INLINE vec vec_min_u32(vec a, vec b);
VEC_INLINE vec vec_max_u32(vec a, vec b);
VEC_INLINE vec vec_eq(vec a, vec b);
VEC_INLINE vec vec_gt_i32(vec a, vec b);

/* A NaN result is the first NaN operand made quiet, or else 0xffc00000. */
VEC_INLINE vec vec_add_f32(vec a, vec b);
VEC_INLINE vec vec_sub_f32(vec a, vec b);
VEC_INLINE vec vec_mul_f32(vec a, vec b);
VEC_INLINE vec vec_div_f32(vec a, vec b);
VEC_INLINE vec vec_fma_f32(vec a, vec b, vec c); /* a * b + c, rounded once */
VEC_INLINE vec vec_sqrt_f32(vec a);

/* The same, but with any NaN that the host gives. */
VEC_INLINE vec rough_vec_add_f32(vec a, vec b);
VEC_INLINE vec rough_vec_sub_f32(vec a, vec b);
VEC_INLINE vec rough_vec_mul_f32(vec a, vec b);
VEC_INLINE vec rough_vec_div_f32(vec a, vec b);
VEC_INLINE vec rough_vec_fma_f32(vec a, vec b, vec c);
VEC_INLINE vec rough_vec_sqrt_f32(vec a);

/* Sets some lane of the mask if the result of one of those may have a wrong NaN. */
VEC_INLINE vec vec_note_rough_nans(vec mask, vec result);

VEC_INLINE vec vec_floor_f32(vec a);
VEC_INLINE vec vec_ceil_f32(vec a);
VEC_INLINE vec vec_trunc_f32(vec a);
VEC_INLINE vec vec_round_f32(vec a); /* ties to even */

/* a < b ? a : b and a > b ? a : b, so either operand being NaN gives b. */
VEC_INLINE vec vec_min_f32(vec a, vec b);
VEC_INLINE vec vec_max_f32(vec a, vec b);

/* False where either operand is NaN, which is what vec_unordered_f32() finds. */
VEC_INLINE vec vec_eq_f32(vec a, vec b);
VEC_INLINE vec vec_lt_f32(vec a, vec b);
VEC_INLINE vec vec_le_f32(vec a, vec b);
VEC_INLINE vec vec_unordered_f32(vec a, vec b);

VEC_INLINE vec vec_f32_from_i32(vec a);
VEC_INLINE vec vec_i32_from_f32(vec a); /* truncates; NaN and overflow give INT32_MIN */

/* A half is the low 16 bits of a lane; the high 16 are ignored, or given as zero. Denormal halves
 * are kept in every mode. */
VEC_INLINE vec vec_f32_from_f16(vec a);
VEC_INLINE vec vec_f16_from_f32(vec a); /* ties to even */
VEC_INLINE vec vec_f16_from_f32_toward_zero(vec a);

#ifdef SIMD_AVX2
#include "sim/simd_avx2.h"
#else
#include "sim/simd_portable.h"
#endif

VEC_INLINE vec vec_splat_f32(float value)
{
    return vec_splat(float_bits(value));
}

VEC_INLINE vec vec_zero(void)
{
    return vec_splat(0);
}

VEC_INLINE vec vec_lane_numbers(void)
{
    static const uint32_t numbers[VEC_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vec_load(numbers);
}

/* Gives every lane of a quad the value of its `corner`, 0 to 3. */
VEC_INLINE vec vec_quad_corner(vec a, uint32_t corner)
{
    return vec_permute_quads(a, vec_splat(corner));
}

VEC_INLINE vec vec_not(vec a)
{
    return vec_xor(a, vec_splat(UINT32_MAX));
}

VEC_INLINE vec vec_bit_field(vec a, uint32_t low, uint32_t width)
{
    return vec_and(vec_shr(a, low), vec_splat((uint32_t)low_bits(width)));
}

VEC_INLINE vec vec_sign_extend(vec a, uint32_t width)
{
    return vec_sar(vec_shl(a, 32 - width), 32 - width);
}

VEC_INLINE vec vec_le_u32(vec a, vec b)
{
    return vec_eq(vec_min_u32(a, b), a);
}

VEC_INLINE vec vec_lt_u32(vec a, vec b)
{
    return vec_not(vec_le_u32(b, a));
}

VEC_INLINE vec vec_abs_f32(vec a)
{
    return vec_and(a, vec_splat(INT32_MAX));
}

#endif
