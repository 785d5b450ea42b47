#include "base/half.h"

#include <stdbool.h>

#include "base/bits.h"

enum { HALF_INFINITY = 0x7c00, HALF_QUIET = 0x200 };

float half_to_float(uint16_t half)
{
    const uint32_t sign = bit_field(half, 15, 1) << 31;
    const uint32_t exponent = bit_field(half, 10, 5);
    const uint32_t fraction = bit_field(half, 0, 10);
    if (exponent == 31)
        return float_from_bits(sign | 0x7f800000 | (fraction ? fraction | HALF_QUIET : 0) << 13);
    if (exponent == 0)
        return float_from_bits(sign | float_bits((float)fraction * 0x1p-24f));
    return float_from_bits(sign | (exponent + 127 - 15) << 23 | fraction << 13);
}

uint16_t half_from_double(double value, enum rounding rounding)
{
    const uint64_t bits = double_bits(value);
    const uint32_t sign = bit_field(bits, 63, 1) << 15;
    const int32_t exponent = (int32_t)bit_field(bits, 52, 11) - 1023;
    const uint64_t fraction = bits & low_bits(52);
    if (exponent == 1024)
        return (uint16_t)(sign | HALF_INFINITY | (fraction ? HALF_QUIET | fraction >> 42 : 0));

    const bool away_from_zero = rounding == (sign ? ROUND_DOWN : ROUND_UP);
    if (exponent > 15) {
        const bool to_infinity = away_from_zero || rounding == ROUND_NEAREST_EVEN;
        return (uint16_t)(sign | (to_infinity ? HALF_INFINITY : HALF_INFINITY - 1));
    }

    const uint64_t significand = fraction | (uint64_t)(exponent != -1023) << 52;
    const uint32_t dropped = (uint32_t)CLAMP(28 - exponent, 42, 63);
    const uint64_t kept = significand >> dropped;
    const uint64_t rest = significand & low_bits(dropped);
    const bool increment = rounding == ROUND_NEAREST_EVEN
                               ? rest + (kept & 1) > UINT64_C(1) << (dropped - 1)
                               : away_from_zero && rest;
    /* The leading one, and any carry from rounding, add themselves to the exponent field. */
    return (uint16_t)(sign | (((uint32_t)MAX(exponent + 14, 0) << 10) + kept + increment));
}
