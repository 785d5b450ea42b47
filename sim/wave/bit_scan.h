/* Bit searches and shuffles that the scalar and vector ALUs share. A search that finds nothing
 * gives all ones. */
#ifndef GCNSIM_SIM_WAVE_BIT_SCAN_H
#define GCNSIM_SIM_WAVE_BIT_SCAN_H

#include "base/bits.h"

static inline uint32_t trailing_zeros(uint64_t value)
{
    return value ? lowest_bit(value) : UINT32_MAX;
}

static inline uint32_t leading_zeros(uint64_t value, uint32_t width)
{
    return value ? width - 1 - highest_bit(value) : UINT32_MAX;
}

static inline uint64_t reverse_bits(uint64_t value, uint32_t width)
{
    uint64_t reversed = 0;
    FOR_EACH_BIT (bit, value)
        reversed |= UINT64_C(1) << (width - 1 - bit);
    return reversed;
}

#endif
