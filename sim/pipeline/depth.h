/* The depth bounds, stencil and depth tests, for one sample of each pixel of a quad. */
#ifndef GCNSIM_SIM_PIPELINE_DEPTH_H
#define GCNSIM_SIM_PIPELINE_DEPTH_H

#include "sim/pipeline/shape.h"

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

/* The other two are for a depth_plan that is_plain, and for *_simd.c files. */

/* The early test of a block that lies in the surface. Takes and gives a byte for each row. */
uint64_t SIMD_NAME(test_block_depth)(const struct draw_plan *plan, const struct shape *shape,
                                     struct quad_site site, uint64_t rows);

/* The late test of interpolated depth, in texels of four bytes, for a wave with no overhang. */
uint64_t SIMD_NAME(test_wave_depth)(const struct launch *launch, uint32_t sample, uint64_t lanes);

#endif
