/* A wave's working memory on the host. Nothing in it carries over from one instruction to the
 * next, but for tables that depend on no history. */
#ifndef GCNSIM_SIM_WAVE_WORKSPACE_H
#define GCNSIM_SIM_WAVE_WORKSPACE_H

#include "isa/encoding/instruction.h"

/* Where M0 says that interpolation parameters lie in LDS. */
struct parameter_layout {
    uint32_t m0;
    uint32_t attribute_stride;
    uint32_t quad_offsets[WAVE_QUADS]; /* of attribute 0 */
};

/* A 64-bit value has its low half in the first row of two. */
struct per_lane_rows {
    uint32_t sources[3][2][WAVE_LANES];
    uint32_t flag[WAVE_LANES];
    uint32_t result[2][WAVE_LANES];
};

struct wave_rows {
    _Alignas(64) uint32_t lane_numbers[WAVE_LANES];
    struct per_lane_rows per_lane;

    uint32_t dpp_values[WAVE_LANES]; /* what DPP has fetched */
};

struct wave_workspace {
    uint64_t dpp_lanes; /* that DPP lets write */
    uint64_t null_destination;
    uint64_t non_finite_lanes; /* see sim/wave/guarded.h */
    uint32_t special_sources[3][2];
    struct parameter_layout parameters;
    uint32_t host_mode;           /* the one in force */
    const struct step *next_step; /* a guess at the one for state.pc, or null */
};

#endif
