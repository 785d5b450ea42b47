/* sim/simd.h for any host. Include that header, not this one.
 *
 * A vec is two of the compiler's generic vectors, since 128 bits is what NEON and SSE2 have. Only
 * the few operations that those cannot express, and that a host has, are asked for by name. */
#ifndef GCNSIM_SIM_SIMD_PORTABLE_H
#define GCNSIM_SIM_SIMD_PORTABLE_H

#include <math.h>
#ifdef __aarch64__
#include <arm_neon.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "base/half.h"

/* Defines a function from the value of quad `q` of its result. */
#define QUADWISE(name, parameters, value) \
    VEC_INLINE vec name parameters        \
    {                                     \
        vec result;                       \
        uint32_t q = 0;                   \
        result.quad[0] = (u32x4)(value);  \
        q = 1;                            \
        result.quad[q] = (u32x4)(value);  \
        return result;                    \
    }
#define UNARY(name, value) QUADWISE(name, (vec a), value)
#define BINARY(name, value) QUADWISE(name, (vec a, vec b), value)
#define U(operand) ((operand).quad[q])
#define I(operand) ((i32x4)U(operand))
#define F(operand) ((f32x4)U(operand))

VEC_INLINE u32x4 select4(i32x4 mask, u32x4 if_set, u32x4 if_clear)
{
    return (if_set & (u32x4)mask) | (if_clear & ~(u32x4)mask);
}

VEC_INLINE i32x4 is_nan4(u32x4 bits)
{
    return (i32x4)(bits & INT32_MAX) > 0x7f800000;
}

VEC_INLINE f32x4 abs4(u32x4 bits)
{
    return (f32x4)(bits & INT32_MAX);
}

/* The top bit of each lane. Generic vectors have no such operation. */
VEC_INLINE uint32_t top_bits4(i32x4 mask)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_movmskps((f32x4)mask);
#else
    const i32x4 bits = mask >> 31 & (i32x4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

VEC_INLINE i32x4 unordered4(f32x4 a, f32x4 b)
{
#ifdef __SSE2__
    return (i32x4)__builtin_ia32_cmpunordps(a, b);
#else
    return (a != a) | (b != b); /* NOLINT(misc-redundant-expression) */
#endif
}

/* Only x86 is ever asked to flush denormals, and its own instructions then do. */
#ifdef __SSE2__
#define least4 __builtin_ia32_minps
#define greatest4 __builtin_ia32_maxps
#else
#define least4(a, b) select4((a) < (b), (u32x4)(a), (u32x4)(b))
#define greatest4(a, b) select4((a) > (b), (u32x4)(a), (u32x4)(b))
#endif

/* Of floats that fit. The host's own ways to round depend on its mode. */
VEC_INLINE i32x4 integer4(f32x4 value, enum rounding rounding)
{
    const i32x4 whole = __builtin_convertvector(value, i32x4);
    const f32x4 truncated = __builtin_convertvector(whole, f32x4);
    if (rounding == ROUND_UP)
        return whole - (value > truncated);
    if (rounding == ROUND_DOWN)
        return whole + (value < truncated);
    if (rounding == ROUND_TOWARD_ZERO)
        return whole;
    const i32x4 rest = (i32x4)abs4((u32x4)(value - truncated));
    const i32x4 rounds_away = rest + (whole & 1) > (int32_t)float_bits(0.5f);
    return whole + (rounds_away & ((i32x4)value >> 31 | 1));
}

VEC_INLINE u32x4 whole4(u32x4 bits, enum rounding rounding)
{
#if defined(__aarch64__)
    return (u32x4)(rounding == ROUND_NEAREST_EVEN ? vrndnq_f32((float32x4_t)bits)
                   : rounding == ROUND_UP         ? vrndpq_f32((float32x4_t)bits)
                   : rounding == ROUND_DOWN       ? vrndmq_f32((float32x4_t)bits)
                                                  : vrndq_f32((float32x4_t)bits));
#elif defined(__SSE4_1__)
    return (u32x4)(rounding == ROUND_NEAREST_EVEN ? __builtin_ia32_roundps((f32x4)bits, 8)
                   : rounding == ROUND_UP         ? __builtin_ia32_roundps((f32x4)bits, 10)
                   : rounding == ROUND_DOWN       ? __builtin_ia32_roundps((f32x4)bits, 9)
                                                  : __builtin_ia32_roundps((f32x4)bits, 11));
#else /* a large value is whole already */
    const u32x4 small = bits & (u32x4)(abs4(bits) < 0x1p23f);
    const f32x4 whole = __builtin_convertvector(integer4((f32x4)small, rounding), f32x4);
    return (u32x4)whole | (bits & 0x80000000) | (bits ^ small) |
           ((u32x4)unordered4((f32x4)bits, (f32x4)bits) & 0x400000);
#endif
}

VEC_INLINE u32x4 i32_from_f32x4(u32x4 bits)
{
    const i32x4 fits = abs4(bits) < 0x1p31f;
    return (u32x4) __builtin_convertvector((f32x4)select4(fits, bits, (u32x4){0} + 0xcf000000),
                                           i32x4);
}

VEC_INLINE u32x4 f32_from_f16x4(u32x4 halves)
{
    const uint32_t rebias = (127 - 15) << 23;
    const i32x4 magnitude = (i32x4)halves & 0x7fff;
    const u32x4 normal =
        (((u32x4)magnitude << 13) + rebias + ((u32x4)(magnitude >= 0x7c00) & rebias)) |
        ((u32x4)(magnitude > 0x7c00) & 0x400000);
    const f32x4 denormal = __builtin_convertvector(magnitude, f32x4) * 0x1p-24f;
    return select4(magnitude < 0x400, (u32x4)denormal, normal) | (halves & 0x8000) << 16;
}

/* To nearest, or toward zero. A denormal result is all in the first term, and of any other that
 * term gives only the hidden bit. */
VEC_INLINE u32x4 f16_from_f32x4(u32x4 bits, enum rounding rounding)
{
    const bool is_nearest = rounding == ROUND_NEAREST_EVEN;
    const f32x4 least_normal = (f32x4){0} + 0x1p-14f;
    const f32x4 size = (f32x4)least4(abs4(bits), (f32x4){0} + (is_nearest ? 65536.0f : 65504.0f));
    const u32x4 above = (u32x4)greatest4(size, least_normal) - (u32x4)least_normal;
    const u32x4 number = (u32x4)integer4((f32x4)least4(size, least_normal) * 0x1p24f, rounding) +
                         ((is_nearest ? above + 0xfff + (above >> 13 & 1) : above) >> 13);
    const u32x4 sign = bits >> 16 & 0x8000;
    const i32x4 is_special = (i32x4)abs4(bits) >= 0x7f800000;
    if (__builtin_expect(!top_bits4(is_special), true))
        return number | sign;
    const u32x4 payload = (u32x4)is_nan4(bits) & (bits >> 13 | 0x200) & 0x3ff;
    return select4(is_special, payload | 0x7c00, number) | sign;
}

VEC_INLINE u32x4 permute4(const uint32_t *lanes, u32x4 indices)
{
    return (u32x4){lanes[indices[0]], lanes[indices[1]], lanes[indices[2]], lanes[indices[3]]};
}

VEC_INLINE uint32_t load_lane(const void *base, int32_t offset, int32_t mask)
{
    uint32_t bits = 0;
    if (mask < 0)
        memcpy(&bits, (const char *)base + offset, sizeof bits);
    return bits;
}

VEC_INLINE u32x4 gather4(const void *base, i32x4 offsets, i32x4 mask)
{
    return (u32x4){load_lane(base, offsets[0], mask[0]), load_lane(base, offsets[1], mask[1]),
                   load_lane(base, offsets[2], mask[2]), load_lane(base, offsets[3], mask[3])};
}

VEC_INLINE u32x4 load4(const void *from)
{
    u32x4 lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

VEC_INLINE void vec_store(void *to, vec a)
{
    const u32x4 low = a.quad[0], high = a.quad[1];
    memcpy(to, &low, sizeof low);
    memcpy((char *)to + sizeof low, &high, sizeof high);
}

VEC_INLINE uint32_t vec_mask_bits(vec mask)
{
    return top_bits4((i32x4)mask.quad[0]) | top_bits4((i32x4)mask.quad[1]) << 4;
}

QUADWISE(vec_load, (const void *from), load4((const char *)from + q * sizeof(u32x4)))
QUADWISE(vec_gather, (const void *base, vec offsets, vec mask), gather4(base, I(offsets), I(mask)))
QUADWISE(vec_splat, (uint32_t bits), (u32x4){0} + bits)
QUADWISE(vec_mask_from_bits, (uint32_t bits), (~bits & ((u32x4){1, 2, 4, 8} << 4 * q)) == 0)
QUADWISE(vec_select, (vec mask, vec if_set, vec if_clear),
         select4(I(mask) >> 31, U(if_set), U(if_clear)))
QUADWISE(vec_permute, (vec a, vec indices), permute4(a.lane, U(indices) % VEC_LANES))
QUADWISE(vec_permute_quads, (vec a, vec indices), permute4(&a.lane[4 * q], U(indices) % 4))

BINARY(vec_and, U(a) & U(b))
BINARY(vec_and_not, U(a) & ~U(b))
BINARY(vec_or, U(a) | U(b))
BINARY(vec_xor, U(a) ^ U(b))

QUADWISE(vec_shl, (vec a, uint32_t count), count < 32 ? U(a) << count : (u32x4){0})
QUADWISE(vec_shr, (vec a, uint32_t count), count < 32 ? U(a) >> count : (u32x4){0})
QUADWISE(vec_sar, (vec a, uint32_t count), I(a) >> MIN(count, 31))
BINARY(vec_shl_each, U(a) << (U(b) & 31) & (u32x4)(U(b) >> 5 == 0))
BINARY(vec_shr_each, U(a) >> (U(b) & 31) & (u32x4)(U(b) >> 5 == 0))
BINARY(vec_sar_each, I(a) >> ((I(b) | ~(U(b) >> 5 == 0)) & 31))

BINARY(vec_add, U(a) + U(b))
BINARY(vec_sub, U(a) - U(b))
BINARY(vec_mul, U(a) * U(b))
BINARY(vec_min_i32, select4(I(a) > I(b), U(b), U(a)))
BINARY(vec_max_i32, select4(I(a) > I(b), U(a), U(b)))
BINARY(vec_min_u32, select4(U(a) > U(b), U(b), U(a)))
BINARY(vec_max_u32, select4(U(a) > U(b), U(a), U(b)))
BINARY(vec_eq, U(a) == U(b))
BINARY(vec_gt_i32, I(a) > I(b))

BINARY(vec_eq_f32, F(a) == F(b))
BINARY(vec_lt_f32, F(a) < F(b))
BINARY(vec_le_f32, F(a) <= F(b))

/* Gives a result the NaNs that sim/simd.h promises. */
static __attribute__((noinline, cold, unused)) u32x4 choose_nans4(u32x4 result, u32x4 a, u32x4 b,
                                                                  u32x4 c)
{
    const u32x4 last = select4(is_nan4(c), c, (u32x4){0} + 0xffc00000);
    const u32x4 nan = select4(is_nan4(a), a, select4(is_nan4(b), b, last)) | 0x400000;
    return select4(is_nan4(result), nan, result);
}

BINARY(vec_unordered_f32, unordered4(F(a), F(b)))

VEC_INLINE vec vec_note_rough_nans(vec mask, vec result)
{
    mask.quad[0] |= (u32x4)unordered4((f32x4)result.quad[0], (f32x4)result.quad[1]);
    return mask;
}

VEC_INLINE vec with_chosen_nans(vec result, vec a, vec b, vec c)
{
    if (__builtin_expect(top_bits4(unordered4((f32x4)result.quad[0], (f32x4)result.quad[1])), 0)) {
        result.quad[0] = choose_nans4(result.quad[0], a.quad[0], b.quad[0], c.quad[0]);
        result.quad[1] = choose_nans4(result.quad[1], a.quad[1], b.quad[1], c.quad[1]);
    }
    return result;
}

VEC_INLINE f32x4 lanewise_fma4(f32x4 a, f32x4 b, f32x4 c)
{
    return (f32x4){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                   fmaf(a[3], b[3], c[3])};
}

#if defined(FP_FAST_FMAF) || !defined(__SSE2__)
#define fma4 lanewise_fma4
#else
/* In doubles the product is exact. Rounding the sum twice goes wrong only if the first rounding
 * lands halfway between two floats, which is easy to see unless they are denormal. */
VEC_INLINE f32x4 fma4(f32x4 a, f32x4 b, f32x4 c)
{
#define LOW(floats) _mm_cvtps_pd(floats)
#define HIGH(floats) LOW((f32x4)_mm_shuffle_epi32((__m128i)(floats), 0xee))
    const __m128d low = LOW(a) * LOW(b) + LOW(c), high = HIGH(a) * HIGH(b) + HIGH(c);
#undef LOW
#undef HIGH
    const f32x4 result = _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
    const u32x4 last_bits = (u32x4)_mm_shuffle_ps((f32x4)low, (f32x4)high, 0x88);
    const i32x4 is_halfway = last_bits << 3 == 0x80000000;
    /* From the least denormal to the least normal. Zero wraps around to the top. */
    const i32x4 is_tiny =
        (i32x4)((u32x4)result + (u32x4)result + INT32_MAX) < INT32_MIN + 0x1000000;
    return __builtin_expect(top_bits4(is_halfway | is_tiny), 0) ? lanewise_fma4(a, b, c) : result;
}
#endif

VEC_INLINE f32x4 sqrt4(f32x4 a)
{
    f32x4 root;
    for (uint32_t i = 0; i < 4; i++)
        root[i] = sqrtf(a[i]);
    return root;
}

#define ARITHMETIC(name, operator)                            \
    BINARY(rough_##name, F(a) operator F(b))                  \
    VEC_INLINE vec name(vec a, vec b)                         \
    {                                                         \
        return with_chosen_nans(rough_##name(a, b), a, b, b); \
    }

ARITHMETIC(vec_add_f32, +)
ARITHMETIC(vec_sub_f32, -)
ARITHMETIC(vec_mul_f32, *)
ARITHMETIC(vec_div_f32, /)
QUADWISE(rough_vec_fma_f32, (vec a, vec b, vec c), fma4(F(a), F(b), F(c)))
UNARY(rough_vec_sqrt_f32, sqrt4(F(a)))

VEC_INLINE vec vec_fma_f32(vec a, vec b, vec c)
{
    return with_chosen_nans(rough_vec_fma_f32(a, b, c), a, b, c);
}

VEC_INLINE vec vec_sqrt_f32(vec a)
{
    return with_chosen_nans(rough_vec_sqrt_f32(a), a, a, a);
}

UNARY(vec_floor_f32, whole4(U(a), ROUND_DOWN))
UNARY(vec_ceil_f32, whole4(U(a), ROUND_UP))
UNARY(vec_trunc_f32, whole4(U(a), ROUND_TOWARD_ZERO))
UNARY(vec_round_f32, whole4(U(a), ROUND_NEAREST_EVEN))
BINARY(vec_min_f32, least4(F(a), F(b)))
BINARY(vec_max_f32, greatest4(F(a), F(b)))

UNARY(vec_f32_from_i32, __builtin_convertvector(I(a), f32x4))
UNARY(vec_i32_from_f32, i32_from_f32x4(U(a)))
UNARY(vec_f32_from_f16, f32_from_f16x4(U(a)))
UNARY(vec_f16_from_f32, f16_from_f32x4(U(a), ROUND_NEAREST_EVEN))
UNARY(vec_f16_from_f32_toward_zero, f16_from_f32x4(U(a), ROUND_TOWARD_ZERO))

#undef QUADWISE
#undef UNARY
#undef BINARY
#undef ARITHMETIC
#undef U
#undef I
#undef F

#endif
