/* IEEE binary16, in integer arithmetic so that it does not depend on the host's float mode. */
#ifndef GCNSIM_BASE_HALF_H
#define GCNSIM_BASE_HALF_H

#include <stdint.h>

/* Numbered as in the hardware's MODE register. */
enum rounding { ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TOWARD_ZERO };

/* As the bits of floats. From the second up, rounding to nearest would give a half's infinity. */
enum { FLOAT_INFINITY = 0x7f800000, FLOAT_HALF_OVERFLOW = 0x477ff000 };

/* Both keep denormals, and make a NaN quiet while keeping its sign and leading payload. */
float half_to_float(uint16_t half);
uint16_t half_from_double(double value, enum rounding rounding);

#endif
