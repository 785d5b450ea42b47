/* sim/simd.h in plain C. Include that header, not this one. */
#ifndef GCNSIM_SIM_SIMD_PORTABLE_H
#define GCNSIM_SIM_SIMD_PORTABLE_H

#include <math.h>

#include "base/half.h"

/* Defines a function from the value of lane `i` of its result. */
#define LANEWISE(name, parameters, value)        \
    VEC_INLINE vec name parameters               \
    {                                            \
        vec result;                              \
        for (uint32_t i = 0; i < VEC_LANES; i++) \
            result.lane[i] = (uint32_t)(value);  \
        return result;                           \
    }
#define UNARY(name, value) LANEWISE(name, (vec a), value)
#define BINARY(name, value) LANEWISE(name, (vec a, vec b), value)
#define U(operand) ((operand).lane[i])
#define I(operand) ((int32_t)U(operand))
#define F(operand) float_from_bits(U(operand))
#define MASK(condition) ((condition) ? UINT32_MAX : 0)

static inline bool lane_is_nan(uint32_t bits)
{
    return (bits & INT32_MAX) > 0x7f800000;
}

/* Hosts differ in the NaN that they give, so it is chosen here. */
static inline uint32_t lane_result(float result, uint32_t a, uint32_t b, uint32_t c)
{
    if (!isnan(result))
        return float_bits(result);
    return (lane_is_nan(a) ? a : lane_is_nan(b) ? b : lane_is_nan(c) ? c : 0xffc00000) | 0x400000;
}

/* An operand as arithmetic sees it: a denormal is a zero if the host's mode says so. */
static inline uint32_t lane_operand(uint32_t bits)
{
    volatile float value = float_from_bits(bits);
    return value == 0 ? bits & 0x80000000 : bits;
}

/* Rounds to a whole number. The C library's own functions disagree about flushed denormals. */
static inline uint32_t lane_whole(uint32_t bits, enum rounding rounding)
{
    float value = float_from_bits(bits);
    if (!(fabsf(value) < 0x1p23f))
        return lane_result(value, bits, 0, 0);
    int32_t whole = (int32_t)value;
    float rest = value - (float)whole;
    if (rounding == ROUND_UP)
        whole += value > (float)whole;
    else if (rounding == ROUND_DOWN)
        whole -= value < (float)whole;
    else if (rounding == ROUND_NEAREST_EVEN &&
             (fabsf(rest) == 0.5f ? whole & 1 : fabsf(rest) > 0.5f))
        whole += rest < 0 ? -1 : 1;
    return float_bits((float)whole) | (bits & 0x80000000);
}

static inline uint32_t lane_load(const void *base, int32_t offset)
{
    uint32_t bits;
    memcpy(&bits, (const char *)base + offset, sizeof bits);
    return bits;
}

VEC_INLINE vec vec_load(const void *from)
{
    vec result;
    memcpy(&result, from, sizeof result);
    return result;
}

VEC_INLINE void vec_store(void *to, vec a)
{
    memcpy(to, &a, sizeof a);
}

VEC_INLINE uint32_t vec_mask_bits(vec mask)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < VEC_LANES; i++)
        bits |= U(mask) >> 31 << i;
    return bits;
}

LANEWISE(vec_gather, (const void *base, vec offsets, vec mask),
         I(mask) < 0 ? lane_load(base, I(offsets)) : 0)
LANEWISE(vec_splat, (uint32_t bits), bits)
LANEWISE(vec_mask_from_bits, (uint32_t bits), MASK(bits >> i & 1))
LANEWISE(vec_select, (vec mask, vec if_set, vec if_clear), I(mask) < 0 ? U(if_set) : U(if_clear))
LANEWISE(vec_permute, (vec a, vec indices), a.lane[U(indices) % VEC_LANES])
LANEWISE(vec_permute_quads, (vec a, vec indices), a.lane[i / 4 * 4 + U(indices) % 4])

BINARY(vec_and, U(a) & U(b))
BINARY(vec_and_not, U(a) & ~U(b))
BINARY(vec_or, U(a) | U(b))
BINARY(vec_xor, U(a) ^ U(b))

LANEWISE(vec_shl, (vec a, uint32_t count), count < 32 ? U(a) << count : 0)
LANEWISE(vec_shr, (vec a, uint32_t count), count < 32 ? U(a) >> count : 0)
LANEWISE(vec_sar, (vec a, uint32_t count), I(a) >> MIN(count, 31))
BINARY(vec_shl_each, U(b) < 32 ? U(a) << U(b) : 0)
BINARY(vec_shr_each, U(b) < 32 ? U(a) >> U(b) : 0)
BINARY(vec_sar_each, I(a) >> MIN(U(b), 31))

BINARY(vec_add, U(a) + U(b))
BINARY(vec_sub, U(a) - U(b))
BINARY(vec_mul, U(a) * U(b))
BINARY(vec_min_i32, MIN(I(a), I(b)))
BINARY(vec_max_i32, MAX(I(a), I(b)))
BINARY(vec_min_u32, MIN(U(a), U(b)))
BINARY(vec_max_u32, MAX(U(a), U(b)))
BINARY(vec_eq, MASK(U(a) == U(b)))
BINARY(vec_gt_i32, MASK(I(a) > I(b)))

BINARY(vec_add_f32, lane_result(F(a) + F(b), U(a), U(b), 0))
BINARY(vec_sub_f32, lane_result(F(a) - F(b), U(a), U(b), 0))
BINARY(vec_mul_f32, lane_result(F(a) * F(b), U(a), U(b), 0))
BINARY(vec_div_f32, lane_result(F(a) / F(b), U(a), U(b), 0))
LANEWISE(vec_fma_f32, (vec a, vec b, vec c), lane_result(fmaf(F(a), F(b), F(c)), U(a), U(b), U(c)))
UNARY(vec_sqrt_f32, lane_result(sqrtf(F(a)), U(a), 0, 0))
UNARY(vec_floor_f32, lane_whole(U(a), ROUND_DOWN))
UNARY(vec_ceil_f32, lane_whole(U(a), ROUND_UP))
UNARY(vec_trunc_f32, lane_whole(U(a), ROUND_TOWARD_ZERO))
UNARY(vec_round_f32, lane_whole(U(a), ROUND_NEAREST_EVEN))
BINARY(vec_min_f32, lane_operand(F(a) < F(b) ? U(a) : U(b)))
BINARY(vec_max_f32, lane_operand(F(a) > F(b) ? U(a) : U(b)))

BINARY(vec_eq_f32, MASK(F(a) == F(b)))
BINARY(vec_lt_f32, MASK(F(a) < F(b)))
BINARY(vec_le_f32, MASK(F(a) <= F(b)))
BINARY(vec_unordered_f32, MASK(lane_is_nan(U(a)) || lane_is_nan(U(b))))

UNARY(vec_f32_from_i32, float_bits((float)I(a)))
UNARY(vec_i32_from_f32, fabsf(F(a)) < 0x1p31f ? (int32_t)F(a) : INT32_MIN)
UNARY(vec_f32_from_f16, float_bits(half_to_float((uint16_t)U(a))))
UNARY(vec_f16_from_f32, half_from_double(F(a), ROUND_NEAREST_EVEN))
UNARY(vec_f16_from_f32_toward_zero, half_from_double(F(a), ROUND_TOWARD_ZERO))

#undef LANEWISE
#undef UNARY
#undef BINARY
#undef U
#undef I
#undef F
#undef MASK

#endif
