/* The families of formats for which the compiler builds the colour unit's loop. */
#ifndef GCNSIM_SIM_PIPELINE_COLOR_BUILDS_H
#define GCNSIM_SIM_PIPELINE_COLOR_BUILDS_H

#include "sim/memory/codec.h"

/* What a build of the loop knows beforehand; nothing if `bytes` is 0. */
struct color_build {
    enum channel_decoding decoding; /* of every channel but the alpha of sRGB */
    uint32_t bytes;

    /* Unless all are 0, the channels lie in the order R, G, B, A or B, G, R, A from the lowest bit
     * up, and have these widths. */
    uint32_t widths[4];
    bool blue_first;
};

/* The name of a build, and its struct color_build. A target gets the first that fits it. */
#define EACH_COLOR_BUILD(BUILD)                                    \
    BUILD(r8, DECODE_UNSIGNED, 1, {8}, false)                      \
    BUILD(rg8, DECODE_UNSIGNED, 2, {8, 8}, false)                  \
    BUILD(rgba8, DECODE_UNSIGNED, 4, {8, 8, 8, 8}, false)          \
    BUILD(bgra8, DECODE_UNSIGNED, 4, {8, 8, 8, 8}, true)           \
    BUILD(r5g6b5, DECODE_UNSIGNED, 2, {5, 6, 5}, true)             \
    BUILD(rgb10_a2, DECODE_UNSIGNED, 4, {10, 10, 10, 2}, false)    \
    BUILD(bgr10_a2, DECODE_UNSIGNED, 4, {10, 10, 10, 2}, true)     \
    BUILD(r16, DECODE_UNSIGNED, 2, {16}, false)                    \
    BUILD(rg16, DECODE_UNSIGNED, 4, {16, 16}, false)               \
    BUILD(rgba16, DECODE_UNSIGNED, 8, {16, 16, 16, 16}, false)     \
    BUILD(unorm_16, DECODE_UNSIGNED, 2, {0}, false)                \
    BUILD(unorm_32, DECODE_UNSIGNED, 4, {0}, false)                \
    BUILD(rgba8_srgb, DECODE_SRGB, 4, {8, 8, 8, 8}, false)         \
    BUILD(bgra8_srgb, DECODE_SRGB, 4, {8, 8, 8, 8}, true)          \
    BUILD(rgba8_snorm, DECODE_SIGNED, 4, {8, 8, 8, 8}, false)      \
    BUILD(rgba16_snorm, DECODE_SIGNED, 8, {16, 16, 16, 16}, false) \
    BUILD(snorm_16, DECODE_SIGNED, 2, {0}, false)                  \
    BUILD(snorm_32, DECODE_SIGNED, 4, {0}, false)                  \
    BUILD(one_half, DECODE_HALF, 2, {16}, false)                   \
    BUILD(two_halves, DECODE_HALF, 4, {16, 16}, false)             \
    BUILD(four_halves, DECODE_HALF, 8, {16, 16, 16, 16}, false)    \
    BUILD(small_floats, DECODE_HALF, 4, {11, 11, 10}, false)       \
    BUILD(one_dword, DECODE_DWORD, 4, {32}, false)                 \
    BUILD(two_dwords, DECODE_DWORD, 8, {32, 32}, false)            \
    BUILD(four_dwords, DECODE_DWORD, 16, {32, 32, 32, 32}, false)  \
    BUILD(anything, DECODE_DWORD, 0, {0}, false)

#endif
