/* The families of formats for which the compiler builds the colour unit's loop. */
#ifndef GCNSIM_SIM_PIPELINE_COLOR_BUILDS_H
#define GCNSIM_SIM_PIPELINE_COLOR_BUILDS_H

#include "sim/memory/codec.h"

/* What a build of the loop knows beforehand; nothing if `bytes` is 0. */
struct color_build {
    enum channel_decoding decoding; /* of every channel but the alpha of sRGB */
    uint32_t bytes;
    uint32_t width;  /* if not 0, that of every channel, and they are in the order R, G, B, A... */
    bool blue_first; /* ...or B, G, R, A */
};

/* The name of a build, and its struct color_build. A target gets the first that fits it. */
#define EACH_COLOR_BUILD(BUILD)                           \
    BUILD(rgba8, DECODE_UNSIGNED, 4, 8, false)      \
    BUILD(bgra8, DECODE_UNSIGNED, 4, 8, true)       \
    BUILD(rgba8_srgb, DECODE_SRGB, 4, 8, false)     \
    BUILD(bgra8_srgb, DECODE_SRGB, 4, 8, true)      \
    BUILD(unorm_32, DECODE_UNSIGNED, 4, 0, false)   \
    BUILD(four_halves, DECODE_HALF, 8, 16, false)   \
    BUILD(two_halves, DECODE_HALF, 4, 16, false)    \
    BUILD(one_half, DECODE_HALF, 2, 16, false)      \
    BUILD(small_floats, DECODE_HALF, 4, 0, false)   \
    BUILD(unorm_8, DECODE_UNSIGNED, 1, 8, false)    \
    BUILD(rg8, DECODE_UNSIGNED, 2, 8, false)        \
    BUILD(unorm_16, DECODE_UNSIGNED, 2, 0, false)   \
    BUILD(unorm_64, DECODE_UNSIGNED, 8, 16, false)  \
    BUILD(one_dword, DECODE_DWORD, 4, 32, false)    \
    BUILD(two_dwords, DECODE_DWORD, 8, 32, false)   \
    BUILD(four_dwords, DECODE_DWORD, 16, 32, false) \
    BUILD(snorm_32, DECODE_SIGNED, 4, 0, false)     \
    BUILD(snorm_64, DECODE_SIGNED, 8, 16, false)    \
    BUILD(anything, DECODE_DWORD, 0, 0, false)

#endif
