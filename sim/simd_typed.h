/* Typed vectors as wide as the host's registers, for *_simd.c files. They take C's operators, and a
 * comparison gives a mask: a vi32 whose lanes are all ones or all zeros. A cast keeps the bits.
 *
 * Unlike those of sim/simd.h, these operations leave it to the host which NaN comes out, so no such
 * NaN may reach a result. They need the default float mode. */
#ifndef GCNSIM_SIM_SIMD_TYPED_H
#define GCNSIM_SIM_SIMD_TYPED_H

#include <stdbool.h>

#include "base/bits.h"
#include "base/simd_path.h"
#include "isa/target.h"

#ifdef SIMD_AVX2
#include <immintrin.h>
enum { HOST_LANES = 8 };
#define EACH_LANE(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)
#define IN_EACH_QUAD(x, y, a, b, c, d) SHUFFLE(x, y, a, b, c, d, (a) + 4, (b) + 4, (c) + 4, (d) + 4)
#else
enum { HOST_LANES = 4 };
#define EACH_LANE(F) F(0), F(1), F(2), F(3)
#define IN_EACH_QUAD(x, y, a, b, c, d) SHUFFLE(x, y, a, b, c, d)
#endif

#ifdef __clang__
#define SHUFFLE_AS(type, x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
#define SHUFFLE_AS(type, x, y, ...) __builtin_shuffle(x, y, (type){__VA_ARGS__})
#endif
#define SHUFFLE(x, y, ...) SHUFFLE_AS(vu32, x, y, __VA_ARGS__)

#define TYPED_INLINE static inline __attribute__((always_inline))

/* Declares `i`, from 0 to a constant count. Unrolled, the loop keeps arrays of vectors in
 * registers. */
#define FOR_UNROLLED(i, count) _Pragma("GCC unroll 4") for (uint32_t i = 0; (i) < (count); (i)++)

enum { HOST_VECTORS = WAVE_LANES / HOST_LANES, ALL_HOST_LANES = (1 << HOST_LANES) - 1 };

typedef uint32_t vu32 __attribute__((vector_size(4 * HOST_LANES)));
typedef int32_t vi32 __attribute__((vector_size(4 * HOST_LANES)));
typedef float vf32 __attribute__((vector_size(4 * HOST_LANES)));
typedef uint16_t vu16 __attribute__((vector_size(4 * HOST_LANES)));
typedef uint32_t unaligned_vu32 __attribute__((vector_size(4 * HOST_LANES), aligned(1), may_alias));

/* A value for each lane of a wave. */
union wave_values {
    uint32_t each[WAVE_LANES];
    vu32 u[HOST_VECTORS];
    vi32 i[HOST_VECTORS];
    vf32 f[HOST_VECTORS];
};

/* Declares `v`, the number of each vector of a wave. */
#define FOR_EACH_HOST_VECTOR(v) for (size_t v = 0; (v) < HOST_VECTORS; (v)++)

/* Declares `v`, the number of each vector from the first to the last that has any of the lanes. */
#define FOR_EACH_SPANNED(v, lanes)                                                              \
    for (size_t v = lowest_bit(lanes) / HOST_LANES, v##_last = highest_bit(lanes) / HOST_LANES; \
         (v) <= v##_last; (v)++)

/* All the lanes of those vectors. */
TYPED_INLINE uint64_t spanned_lanes(uint64_t lanes)
{
    const uint32_t within = HOST_LANES - 1;
    return UINT64_MAX << (lowest_bit(lanes) & ~within) &
           UINT64_MAX >> (WAVE_LANES - 1 - (highest_bit(lanes) | within));
}

TYPED_INLINE vu32 splat(uint32_t value)
{
    return value + (vu32){0};
}

TYPED_INLINE vf32 splat_f32(float value)
{
    return (vf32)splat(float_bits(value));
}

TYPED_INLINE vu32 lane_numbers(void)
{
#define ITSELF(lane) lane
    return (vu32){EACH_LANE(ITSELF)};
#undef ITSELF
}

TYPED_INLINE vf32 to_f32(vi32 a)
{
    return __builtin_convertvector(a, vf32);
}

/* For values that fit. */
TYPED_INLINE vi32 truncated(vf32 a)
{
    return __builtin_convertvector(a, vi32);
}

/* Vector `v` of an array of lanes. */
TYPED_INLINE vu32 vector_at(const uint32_t *values, size_t v)
{
    return ((const unaligned_vu32 *)values)[v];
}

TYPED_INLINE vf32 floats_at(const uint32_t *values, size_t v)
{
    return (vf32)vector_at(values, v);
}

TYPED_INLINE vu32 vector_or_zero(const uint32_t *values, size_t v)
{
    return values ? vector_at(values, v) : splat(0);
}

TYPED_INLINE void set_vector(uint32_t *values, size_t v, vu32 value)
{
    ((unaligned_vu32 *)values)[v] = value;
}

TYPED_INLINE const uint32_t *fill_wave(uint32_t *values, uint32_t value)
{
#pragma GCC unroll 16
    FOR_EACH_HOST_VECTOR (v)
        set_vector(values, v, splat(value));
    return values;
}

/* With its reciprocal in two parts. */
struct divisor {
    float value, high, low;
};

TYPED_INLINE struct divisor divisor_of(float value)
{
    return (struct divisor){value, 1 / value, (float)(1.0 / value - 1 / value)};
}

/* What each path does in its own way. */

TYPED_INLINE uint32_t mask_bits(vi32 mask);
TYPED_INLINE vu32 pick(vi32 mask, vu32 if_set, vu32 if_clear);
TYPED_INLINE vi32 least(vi32 a, vi32 b);
TYPED_INLINE vi32 greatest(vi32 a, vi32 b);
TYPED_INLINE vf32 lesser_f32(vf32 a, vf32 b);  /* a < b ? a : b */
TYPED_INLINE vf32 greater_f32(vf32 a, vf32 b); /* a > b ? a : b */
TYPED_INLINE void from_halves(vu32 halves, vf32 low_then_high[2]);
TYPED_INLINE vf32 square_root(vf32 a);
TYPED_INLINE vi32 nearest(vf32 a);      /* ties to even; NaN and overflow give INT32_MIN */
TYPED_INLINE vf32 from_half(vu32 half); /* as half_to_float(); the high 16 bits must be zero */
TYPED_INLINE vf32 look_up(const float *table, vu32 indices);
TYPED_INLINE vf32 multiply_add(vf32 a, vf32 b, vf32 c); /* which may or may not round a * b */
TYPED_INLINE vu32 greatest_unsigned(vu32 a, vu32 b);

/* `a` is 0, or finite and from 2^-64 up. `divisor` is 2^n - 1 for an n up to 24. */
TYPED_INLINE vf32 quotient(vf32 a, struct divisor divisor);

/* Each lane's index is the byte four after that of the lane before. */
TYPED_INLINE vf32 look_up_bytes(const float *table, const uint8_t *indices);

/* Each quad reads four dwords, or four halves, at base + the offset of its first lane. A half that
 * is NaN may give an infinity. */
TYPED_INLINE vu32 gather_quads(const uint8_t *base, const uint32_t *offsets);
TYPED_INLINE vf32 gather_half_quads(const uint8_t *base, const uint32_t *offsets);

/* Each lane reads two dwords at base + its offset. The first vector gets those of the first two
 * lanes of each quad, and the second those of the others. */
TYPED_INLINE void gather_pairs(const uint8_t *base, const uint32_t *offsets, vu32 pairs[2]);

/* Lane n of a quad of vector m changes places with lane m of that quad of vector n. */
TYPED_INLINE void transpose_quads(vu32 rows[4])
{
    enum { B = HOST_LANES };
    const vu32 a = IN_EACH_QUAD(rows[0], rows[1], 0, B, 1, B + 1);
    const vu32 b = IN_EACH_QUAD(rows[2], rows[3], 0, B, 1, B + 1);
    const vu32 c = IN_EACH_QUAD(rows[0], rows[1], 2, B + 2, 3, B + 3);
    const vu32 d = IN_EACH_QUAD(rows[2], rows[3], 2, B + 2, 3, B + 3);
    rows[0] = IN_EACH_QUAD(a, b, 0, 1, B, B + 1);
    rows[1] = IN_EACH_QUAD(a, b, 2, 3, B + 2, B + 3);
    rows[2] = IN_EACH_QUAD(c, d, 0, 1, B, B + 1);
    rows[3] = IN_EACH_QUAD(c, d, 2, 3, B + 2, B + 3);
}

/* Of four vectors that have been transposed: the number of the quad that a lane is from. */
#define QUAD_OF_LANE(lane) ((lane) % 4 * (HOST_LANES / 4) + (lane) / 4)

/* Gives every lane of a quad the value of one, whose number is a constant. */
#define QUAD_CORNER(a, corner) IN_EACH_QUAD(a, a, corner, corner, corner, corner)
#define EACH_QUAD_CORNER(a)                                                        \
    {                                                                              \
        QUAD_CORNER(a, 0), QUAD_CORNER(a, 1), QUAD_CORNER(a, 2), QUAD_CORNER(a, 3) \
    }

#ifdef SIMD_AVX2
#include "sim/simd_typed_avx2.h"
#else
#include "sim/simd_typed_portable.h"
#endif

/* In each quad: the even lanes of a and then of b, and their odd lanes. */
TYPED_INLINE void unzip_quads(vu32 a, vu32 b, vu32 *even, vu32 *odd)
{
    /* As floats, since x86 has one instruction for this only for those. */
    *even = (vu32)IN_EACH_QUAD((vf32)a, (vf32)b, 0, 2, HOST_LANES, HOST_LANES + 2);
    *odd = (vu32)IN_EACH_QUAD((vf32)a, (vf32)b, 1, 3, HOST_LANES + 1, HOST_LANES + 3);
}

TYPED_INLINE void zip_quads(vu32 even, vu32 odd, vu32 *a, vu32 *b)
{
    *a = IN_EACH_QUAD(even, odd, 0, HOST_LANES, 1, HOST_LANES + 1);
    *b = IN_EACH_QUAD(even, odd, 2, HOST_LANES + 2, 3, HOST_LANES + 3);
}

/* Each lane reads two dwords at base + its offset, and gives them to two vectors. */
TYPED_INLINE void gather_two(const uint8_t *base, const uint32_t *offsets, vu32 dwords[2])
{
    gather_pairs(base, offsets, dwords);
    unzip_quads(dwords[0], dwords[1], &dwords[0], &dwords[1]);
}

/* The same for four dwords. */
TYPED_INLINE void gather_four(const uint8_t *base, const uint32_t *offsets, vu32 dwords[4])
{
    FOR_UNROLLED (lane, 4)
        dwords[lane] = gather_quads(base, offsets + lane);
    transpose_quads(dwords);
}

TYPED_INLINE uint32_t read_bytes(const uint8_t *from, uint32_t bytes)
{
    uint16_t narrow;
    uint32_t wide;
    if (bytes == 2)
        return memcpy(&narrow, from, sizeof narrow), narrow;
    return bytes == 1 ? *from : (memcpy(&wide, from, sizeof wide), wide);
}

/* Each lane reads `bytes` at base + its offset: 1, 2, or up to four whole dwords. */
TYPED_INLINE void gather(const uint8_t *base, const uint32_t *offsets, uint32_t bytes, vu32 *dwords)
{
    if (bytes == 16)
        gather_four(base, offsets, dwords);
    else if (bytes >= 8)
        gather_two(base, offsets, dwords);
#define LAST_DWORD(lane) read_bytes(base + (bytes == 12 ? 8 : 0) + offsets[lane], MIN(bytes, 4))
    if (bytes % 8)
        dwords[bytes / 8 * 2] = (vu32){EACH_LANE(LAST_DWORD)};
#undef LAST_DWORD
}

/* For a constant size of at least a vector, which the compiler would leave to the C library. */
TYPED_INLINE bool are_same_bytes(const void *a, const void *b, size_t size)
{
    vu32 differences = {0};
#pragma GCC unroll 8
    for (size_t done = 0; done < size; done += sizeof(vu32)) {
        const size_t at = MIN(done, size - sizeof(vu32));
        differences |= *(const unaligned_vu32 *)((const char *)a + at) ^
                       *(const unaligned_vu32 *)((const char *)b + at);
    }
    return mask_bits(differences == 0) == ALL_HOST_LANES;
}

/* Between a mask and the bits of vector `v` in a set of a wave's lanes. */

TYPED_INLINE uint32_t bits_at(uint64_t lanes, size_t v)
{
    return (uint32_t)(lanes >> v * HOST_LANES) & ALL_HOST_LANES;
}

TYPED_INLINE uint64_t lanes_of(vi32 mask, size_t v)
{
    return (uint64_t)mask_bits(mask) << v * HOST_LANES;
}

TYPED_INLINE vi32 mask_at(uint64_t lanes, size_t v)
{
    const vu32 own_bits = 1 << lane_numbers();
    return (splat((uint32_t)(lanes >> v * HOST_LANES)) & own_bits) == own_bits;
}

TYPED_INLINE void set_lanes(uint32_t *values, size_t v, uint64_t lanes, vu32 value)
{
    if (bits_at(lanes, v) != ALL_HOST_LANES)
        value = pick(mask_at(lanes, v), value, vector_at(values, v));
    set_vector(values, v, value);
}

/* The bits of `value` that are in `kept`, side by side. */
TYPED_INLINE uint64_t kept_bits(uint64_t value, uint64_t kept)
{
#ifdef SIMD_AVX2 /* AMD's processors before Zen 3 take several cycles for each bit */
    if (!__builtin_cpu_is("amdfam17h") && !__builtin_cpu_is("amdfam15h"))
        return _pext_u64(value, kept);
#endif
    uint64_t packed = 0;
    for (uint32_t count = 0; kept;) {
        const uint64_t run = kept & ~(kept + (kept & -kept));
        packed |= (value & run) >> (lowest_bit(run) - count);
        count += highest_bit(run) + 1 - lowest_bit(run);
        kept ^= run;
    }
    return packed;
}

/* As pick(), but bit by bit. */
TYPED_INLINE vu32 merge_bits(vu32 mask, vu32 if_set, vu32 if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

TYPED_INLINE vf32 pick_f32(vi32 mask, vf32 if_set, vf32 if_clear)
{
    return (vf32)pick(mask, (vu32)if_set, (vu32)if_clear);
}

TYPED_INLINE vi32 clamped(vi32 a, vi32 low, vi32 high)
{
    return least(greatest(a, low), high);
}

/* NaN gives `low`. */
TYPED_INLINE vf32 clamped_f32(vf32 a, float low, float high)
{
    return lesser_f32(greater_f32(a, splat_f32(low)), splat_f32(high));
}

TYPED_INLINE vi32 is_nan(vf32 a)
{
    return (vi32)((vu32)a & INT32_MAX) > 0x7f800000;
}

/* For a result whose operands had no NaN. Those that x86 makes are all this one. */
TYPED_INLINE vf32 with_default_nan(vf32 a)
{
#ifdef __x86_64__
    return a;
#else
    return pick_f32(is_nan(a), (vf32)splat(0xffc00000), a);
#endif
}

TYPED_INLINE vi32 is_not_finite(vf32 a)
{
    return ((vu32)a & 0x7f800000) == 0x7f800000;
}

#endif
