/* The depth bounds, stencil and depth tests, for one sample of each pixel. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_DEPTH_H
#define GCNSIM_SIM_PIPELINE_DEPTH_H

#include "sim/pipeline/block.h"
#include "sim/pipeline/shape.h"

/* The early test, of some of a grid's blocks. */
void SIMD_NAME(test_blocks_depth)(const struct draw_plan *plan, const struct shape *shape,
                                  struct block_grid *grid, uint32_t sample, uint64_t blocks);

/* The late test. Returns the lanes that pass. */
uint64_t SIMD_NAME(test_wave_depth)(const struct launch *launch, const struct wave *wave,
                                    uint32_t sample, uint64_t lanes);

#endif
