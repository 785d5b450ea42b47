/* The rasteriser and the early depth test work in blocks of 8x8 pixels. A set of a block's pixels
 * is a 64-bit mask in the order of a wave's lanes: 4x4 quads, row by row. */
#ifndef GCNSIM_SIM_PIPELINE_BLOCK_H
#define GCNSIM_SIM_PIPELINE_BLOCK_H

#include "sim/pipeline/launch.h"

enum {
    BLOCK_SIZE = 8, /* pixels a side */
    GRID_SIZE = TILE_SIZE / BLOCK_SIZE,
    GRID_BLOCKS = GRID_SIZE * GRID_SIZE,
};

/* The pixel at a bit of the mask. */
#define COLUMN_IN_BLOCK(bit) (((bit) >> 1 & 6) | ((bit)&1))
#define ROW_IN_BLOCK(bit) (((bit) >> 3 & 6) | ((bit) >> 1 & 1))

/* The bit of a pixel. */
#define BIT_IN_BLOCK(column, row) ((row) / 2 * 16 + (column) / 2 * 4 + (row) % 2 * 2 + (column) % 2)

/* The blocks of one shape in one tile, numbered row by row from the one at (left, top). */
struct block_grid {
    int32_t left, top;
    uint64_t blocks; /* a bit for each that the arrays hold */
    uint64_t covered[MAX_SAMPLES][GRID_BLOCKS];
    uint64_t passed[MAX_SAMPLES][GRID_BLOCKS]; /* the early test */
};

static inline int32_t block_left(const struct block_grid *grid, uint32_t block)
{
    return grid->left + (int32_t)(block % GRID_SIZE * BLOCK_SIZE);
}

static inline int32_t block_top(const struct block_grid *grid, uint32_t block)
{
    return grid->top + (int32_t)(block / GRID_SIZE * BLOCK_SIZE);
}

#endif
