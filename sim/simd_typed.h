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

#else

TYPED_INLINE uint32_t mask_bits(vi32 mask)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_movmskps((vf32)mask);
#else
    vu32 bits = (vu32)mask & (vu32){1, 2, 4, 8};
    bits |= SHUFFLE(bits, bits, 2, 3, 0, 1);
    return (bits | SHUFFLE(bits, bits, 1, 0, 3, 2))[0];
#endif
}

TYPED_INLINE vu32 pick(vi32 mask, vu32 if_set, vu32 if_clear)
{
    return (if_set & (vu32)mask) | (if_clear & ~(vu32)mask);
}

TYPED_INLINE vi32 least(vi32 a, vi32 b)
{
    return (vi32)pick(a < b, (vu32)a, (vu32)b);
}

TYPED_INLINE vi32 greatest(vi32 a, vi32 b)
{
    return (vi32)pick(a > b, (vu32)a, (vu32)b);
}

TYPED_INLINE vf32 lesser_f32(vf32 a, vf32 b)
{
#ifdef __SSE2__
    return __builtin_ia32_minps(a, b);
#else
    return (vf32)pick(a < b, (vu32)a, (vu32)b);
#endif
}

TYPED_INLINE vf32 greater_f32(vf32 a, vf32 b)
{
#ifdef __SSE2__
    return __builtin_ia32_maxps(a, b);
#else
    return (vf32)pick(a > b, (vu32)a, (vu32)b);
#endif
}

TYPED_INLINE void from_halves(vu32 halves, vf32 low_then_high[2])
{
    low_then_high[0] = from_half(halves & 0xffff);
    low_then_high[1] = from_half(halves >> 16);
}

TYPED_INLINE vf32 square_root(vf32 a)
{
#define ROOT(lane) __builtin_sqrtf(a[lane])
    return (vf32){EACH_LANE(ROOT)};
#undef ROOT
}

TYPED_INLINE vi32 nearest(vf32 a)
{
#ifdef __SSE2__
    return __builtin_ia32_cvtps2dq(a);
#else /* from 2^23 up, floats are whole numbers, so adding that much rounds a smaller one */
    const vf32 size = (vf32)((vu32)a & INT32_MAX);
    const vu32 sign = (vu32)a ^ (vu32)size;
    const vf32 rounder = (vf32)(((vu32)(size < 0x1p23f) & float_bits(0x1p23f)) | sign);
    return truncated(
        (vf32)pick(size < 0x1p31f, (vu32)(a + rounder - rounder), (vu32)splat_f32(-0x1p31f)));
#endif
}

TYPED_INLINE vf32 from_half(vu32 half)
{
    const vi32 size = (vi32)(half & 0x7fff);
    const vu32 finite = (vu32)((vf32)(size << 13) * 0x1p112f); /* right for denormals too */
    const vu32 special = ((vu32)(size >= 0x7c00) & 0x7f800000) | ((vu32)(size > 0x7c00) & 0x400000);
    return (vf32)(finite | special | (half ^ (vu32)size) << 16);
}

TYPED_INLINE vf32 look_up(const float *table, vu32 indices)
{
#define ENTRY(lane) table[indices[lane]]
    return (vf32){EACH_LANE(ENTRY)};
#undef ENTRY
}

TYPED_INLINE vf32 multiply_add(vf32 a, vf32 b, vf32 c)
{
    return a * b + c;
}

TYPED_INLINE vu32 greatest_unsigned(vu32 a, vu32 b)
{
    return pick(a > b, a, b);
}

TYPED_INLINE vf32 quotient(vf32 a, struct divisor divisor)
{
    return a / divisor.value;
}

TYPED_INLINE void gather_pairs(const uint8_t *base, const uint32_t *offsets, vu32 pairs[2])
{
    typedef uint64_t vu64 __attribute__((vector_size(4 * HOST_LANES)));
    uint64_t each[HOST_LANES];
    FOR_UNROLLED (lane, HOST_LANES)
        memcpy(&each[lane], base + offsets[lane], sizeof *each);
    pairs[0] = (vu32)(vu64){each[0], each[1]};
    pairs[1] = (vu32)(vu64){each[2], each[3]};
}

TYPED_INLINE vf32 look_up_bytes(const float *table, const uint8_t *indices)
{
    return (vf32){table[indices[0]], table[indices[4]], table[indices[8]], table[indices[12]]};
}

TYPED_INLINE vu32 gather_quads(const uint8_t *base, const uint32_t *offsets)
{
    return *(const unaligned_vu32 *)(base + *offsets);
}

TYPED_INLINE vf32 gather_half_quads(const uint8_t *base, const uint32_t *offsets)
{
    uint16_t halves __attribute__((vector_size(2 * HOST_LANES)));
    memcpy(&halves, base + *offsets, sizeof halves);
    const vi32 high = (vi32)(__builtin_convertvector(halves, vu32) << 16);
    /* The first product mends the exponent, and the second overflows if that was the highest. */
    return (vf32)((vu32)(high >> 3) & 0x8fffe000) * 0x1p112f * 0x1p112f * 0x1p-112f;
}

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
