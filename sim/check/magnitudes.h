/* Screens a register for large values, NaN and infinity. The checker does so for nearly every
 * instruction, and nearly always finds none. */
#ifndef GCNSIM_SIM_CHECK_MAGNITUDES_H
#define GCNSIM_SIM_CHECK_MAGNITUDES_H

#include <stdint.h>

#include "base/half.h"
#include "base/simd_path.h"

/* The lanes of a VGPR whose bits, without the sign, are `least` or more. */
typedef uint64_t magnitude_screen(const uint32_t *values, uint32_t least);
SIMD_DECLARE(uint64_t, lanes_of_magnitude, (const uint32_t *values, uint32_t least));

#endif
