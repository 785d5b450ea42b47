/* Vector instructions that are computed a lane at a time, in plain C: those with 64-bit operands,
 * and rare ones that primitives would express badly. */
#ifndef GCNSIM_SIM_WAVE_VECTOR_PER_LANE_H
#define GCNSIM_SIM_WAVE_VECTOR_PER_LANE_H

#include "sim/wave/wave.h"

/* One lane's operands, both as bits and, where they are floats of any size, as doubles. */
struct lane {
    const struct gcn_inst *inst;
    uint64_t a, b, c;
    double x, y, z;
    bool flag; /* comes in as the lane's bit of VCC, and goes out as its bit of a mask result */
    bool is_unknown;
};

bool is_per_lane(const struct gcn_inst *inst);

/* From the sources to the result and flag of the workspace's per_lane rows. */
void evaluate_per_lane(struct wave *wave, const struct gcn_inst *inst);

/* The helpers of division and of argument reduction. */
double div_scale(struct lane *lane, bool is_double);
double div_fmas(const struct lane *lane, bool is_double);
double div_fixup(const struct lane *lane, bool is_double);
double trig_preop(uint64_t angle_bits, uint32_t segment);

#endif
