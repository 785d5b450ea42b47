/* The depth bounds, stencil and depth tests, for one sample of each pixel of a quad. */
#ifndef GCNSIM_SIM_PIPELINE_DEPTH_H
#define GCNSIM_SIM_PIPELINE_DEPTH_H

#include "sim/pipeline/plan.h"

struct depth_test {
    struct quad_site site;
    uint32_t pixels;
    bool front_facing;
    bool writes;                        /* false to leave the surface as it is */
    const quad_i32 *stencil_references; /* null for the face's own */
};

/* Returns the pixels that pass. */
uint32_t test_depth_stencil(const struct depth_plan *depth, const struct depth_test *test,
                            quad_f32 z);

#endif
