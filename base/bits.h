/* Small integer and bit-pattern helpers. */
#ifndef GCNSIM_BASE_BITS_H
#define GCNSIM_BASE_BITS_H

#include <stdint.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/* Declares `index`, the position of each set bit of `mask` in turn, lowest first. */
#define FOR_EACH_BIT(index, mask)                                                          \
    for (uint64_t index##_rest = (mask), index##_more = 1; index##_more; index##_more = 0) \
        for (uint32_t(index); index##_rest && ((index) = lowest_bit(index##_rest), 1);     \
             index##_rest &= index##_rest - 1)

/* `width` ones, for a width from 0 to 64. */
static inline uint64_t low_bits(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline uint32_t bit_field(uint64_t word, uint32_t low, uint32_t width)
{
    return (uint32_t)((word >> low) & low_bits(width));
}

/* For a width from 1 to 64. */
static inline int64_t sign_extend(uint64_t value, uint32_t width)
{
    const uint32_t unused = (64 - width) % 64;
    return (int64_t)(value << unused) >> unused;
}

static inline uint32_t count_bits(uint64_t mask)
{
    return (uint32_t)__builtin_popcountll(mask);
}

/* The position of the lowest set bit; `mask` is not zero. */
static inline uint32_t lowest_bit(uint64_t mask)
{
    return (uint32_t)__builtin_ctzll(mask);
}

/* The position of the highest set bit; `mask` is not zero. */
static inline uint32_t highest_bit(uint64_t mask)
{
    return 63 - (uint32_t)__builtin_clzll(mask);
}

static inline uint32_t divide_up(uint32_t value, uint32_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint32_t round_up(uint32_t value, uint32_t step)
{
    return divide_up(value, step) * step;
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
