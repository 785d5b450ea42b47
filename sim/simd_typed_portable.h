/* sim/simd_typed.h for any host. Include that header, not this one. */
#ifndef GCNSIM_SIM_SIMD_TYPED_PORTABLE_H
#define GCNSIM_SIM_SIMD_TYPED_PORTABLE_H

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
