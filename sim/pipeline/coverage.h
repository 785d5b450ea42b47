/* Finds the samples that a shape covers in a tile, an edge at a time: first the blocks that the
 * edge cuts off or crosses, and then the pixels of those that it crosses. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_COVERAGE_H
#define GCNSIM_SIM_PIPELINE_COVERAGE_H

#include "sim/pipeline/block_rows.h"
#include "sim/pipeline/line.h"

/* An edge function in steps of whole pixels keeps its sign exactly. Beyond this it cannot reach
 * zero within a tile, so 32 bits are enough. */
enum { FAR_FROM_EDGE = 1 << 30 };

/* The function at the first of 8x8 points, and its steps between them. Sums wrap, which happens
 * only outside the tile. */
struct edge {
    uint32_t value, across, down;
};

ALWAYS_INLINE struct edge edge_at(const struct shape *shape, uint32_t number, int32_t x, int32_t y,
                                  struct sample_offset offset)
{
    const int64_t fine_x = x * SUBPIXELS + SUBPIXELS / 2 + offset.x;
    const int64_t fine_y = y * SUBPIXELS + SUBPIXELS / 2 + offset.y;
    const int32_t a = shape->a[number], b = shape->b[number];
    const int64_t value = (a * fine_x + b * fine_y + shape->c[number]) >> SUBPIXEL_BITS;
    return (struct edge){(uint32_t)CLAMP(value, -FAR_FROM_EDGE, FAR_FROM_EDGE), (uint32_t)a,
                         (uint32_t)b};
}

/* The points that are outside. Without `both_halves`, those of the last four rows are not. */
ALWAYS_INLINE uint64_t outside_edge(enum bit_order order, struct edge edge, bool both_halves)
{
    uint64_t outside = 0;
    vu32 values[ROW_VECTORS];
    FOR_UNROLLED (part, ROW_VECTORS)
        values[part] = columns_of_part(part) * edge.across + edge.value;
    FOR_UNROLLED (half, 2) {
        vi32 rows[HALF_ROWS][ROW_VECTORS];
        FOR_UNROLLED (row, HALF_ROWS)
            FOR_UNROLLED (part, ROW_VECTORS) {
                rows[row][part] = (vi32)values[part];
                values[part] += edge.down;
            }
        outside |= (uint64_t)signs_of_rows(order, rows) << 32 * half;
        if (!both_halves)
            break;
    }
    return outside;
}

/* The pixels of a block that lie before a column, or above a row, from 0 to 8. */

ALWAYS_INLINE uint64_t before_column(int32_t column)
{
    static const uint16_t in_two_rows[] = {0, 0x5, 0xf, 0x5f, 0xff, 0x5ff, 0xfff, 0x5fff, 0xffff};
    return in_two_rows[CLAMP(column, 0, BLOCK_SIZE)] * UINT64_C(0x0001000100010001);
}

ALWAYS_INLINE uint64_t above_row(int32_t row)
{
    static const uint64_t above[] = {0,          0x3333,         0xffff,         0x3333ffff,
                                     0xffffffff, 0x3333ffffffff, 0xffffffffffff, 0x3333ffffffffffff,
                                     UINT64_MAX};
    return above[CLAMP(row, 0, BLOCK_SIZE)];
}

ALWAYS_INLINE uint64_t columns_within(struct box box, int32_t x)
{
    return before_column(box.right + 1 - x) & ~before_column(box.left - x);
}

ALWAYS_INLINE uint64_t rows_within(struct box box, int32_t y)
{
    return above_row(box.bottom + 1 - y) & ~above_row(box.top - y);
}

/* For a box that lies within the grid's first block. */
ALWAYS_INLINE void cover_one_block(const struct shape *shape, struct box box, uint32_t sample,
                                   struct sample_offset offset, struct block_grid *grid)
{
    const bool both_halves = box.bottom >= grid->top + HALF_ROWS;
    uint64_t outside = 0;
    FOR_UNROLLED (i, SHAPE_EDGES)
        if (i < SHAPE_EDGES - 1 || shape->a[i] | shape->b[i] | shape->c[i])
            outside |= outside_edge(BY_QUADS, edge_at(shape, i, grid->left, grid->top, offset),
                                    both_halves);
    grid->covered[sample][0] =
        columns_within(box, grid->left) & rows_within(box, grid->top) & ~outside;
    grid->blocks |= grid->covered[sample][0] != 0;
}

/* Gives every block that touches the box its pixels within it, and returns those blocks. */
ALWAYS_INLINE uint64_t cover_box(struct box box, const struct block_grid *grid,
                                 uint64_t covered[GRID_BLOCKS])
{
    const uint32_t columns = (uint32_t)(box.right - grid->left) / BLOCK_SIZE + 1;
    const uint32_t rows = (uint32_t)(box.bottom - grid->top) / BLOCK_SIZE + 1;
    const uint64_t first = columns_within(box, grid->left);
    const uint64_t last = columns_within(box, block_left(grid, columns - 1));
    for (uint32_t row = 0; row < rows; row++, covered += GRID_SIZE) {
        const uint64_t pixels =
            row && row + 1 < rows ? UINT64_MAX : rows_within(box, block_top(grid, row * GRID_SIZE));
        for (uint32_t column = 0; column < GRID_SIZE; column++)
            covered[column] = pixels;
        covered[0] = pixels & first;
        covered[columns - 1] = pixels & last;
    }
    return low_bits(columns) * UINT64_C(0x0101010101010101) & low_bits(rows * GRID_SIZE);
}

/* The least that the function changes by within so many pixels. */
ALWAYS_INLINE uint32_t most_fall(struct edge edge, int32_t columns, int32_t rows)
{
    return (uint32_t)(MIN((int32_t)edge.across, 0) * columns + MIN((int32_t)edge.down, 0) * rows);
}

ALWAYS_INLINE void cover_blocks(const struct shape *shape, struct box box, uint32_t sample,
                                struct sample_offset offset, bool is_simple,
                                struct block_grid *grid)
{
    uint64_t *covered = grid->covered[sample];
    const uint64_t in_box = cover_box(box, grid, covered);
    const bool both_halves = in_box >> 32;
    uint64_t reached = in_box, crossed[SHAPE_EDGES] = {0};
    struct edge edges[SHAPE_EDGES];
    for (uint32_t i = 0; i < SHAPE_EDGES; i++) {
        const struct edge edge = edges[i] = edge_at(shape, i, grid->left, grid->top, offset);
        if ((int32_t)(edge.value +
                      most_fall(edge, box.right - grid->left, box.bottom - grid->top)) >= 0)
            continue;
        const uint32_t fall = most_fall(edge, BLOCK_SIZE - 1, BLOCK_SIZE - 1);
        struct edge corners = {edge.value + fall, edge.across * BLOCK_SIZE, edge.down * BLOCK_SIZE};
        crossed[i] = outside_edge(BY_ROWS, corners, both_halves);
        corners.value = edge.value + (edge.across + edge.down) * (BLOCK_SIZE - 1) - fall;
        reached &= ~outside_edge(BY_ROWS, corners, both_halves);
    }
    for (uint32_t i = 0; i < SHAPE_EDGES; i++)
        FOR_EACH_BIT (block, crossed[i] & reached) {
            struct edge edge = edges[i];
            edge.value +=
                (block % GRID_SIZE * edge.across + block / GRID_SIZE * edge.down) * BLOCK_SIZE;
            covered[block] &= ~outside_edge(BY_QUADS, edge, true);
        }
    grid->blocks |= reached;
    FOR_EACH_BIT (block, is_simple ? 0 : in_box & ~reached) /* another sample may reach them */
        covered[block] = 0;
}

ALWAYS_INLINE int32_t snug_block(int32_t first_pixel, int32_t last_of_tile)
{
    return MIN(first_pixel & ~1, last_of_tile + 1 - BLOCK_SIZE);
}

/* Where the blocks start along one axis. They stay inside the tile, and lie on the screen's grid
 * unless one block can take the whole shape. */
ALWAYS_INLINE int32_t first_block(int32_t first_pixel, int32_t last_pixel, int32_t last_of_tile)
{
    const int32_t snug = snug_block(first_pixel, last_of_tile);
    return last_pixel < snug + BLOCK_SIZE ? snug : first_pixel & -BLOCK_SIZE;
}

/* Fills in all of the grid but what has passed. `is_simple` is the plan's covers_simply. */
ALWAYS_INLINE void cover_shape(const struct draw_plan *plan, const struct shape *shape,
                               struct box tile, bool is_simple, struct block_grid *grid)
{
    const struct box box = box_intersection(shape->pixels, tile);
    grid->blocks = 0;
    if (box_is_empty(box))
        return;
    grid->left = first_block(box.left, box.right, tile.right);
    grid->top = first_block(box.top, box.bottom, tile.bottom);
    const bool is_small =
        box.right < grid->left + BLOCK_SIZE && box.bottom < grid->top + BLOCK_SIZE;
    for (uint32_t sample = 0; sample < (is_simple ? 1 : plan->pixel.samples); sample++) {
        const struct sample_offset offset =
            is_simple ? (struct sample_offset){0} : plan->pixel.sample_offsets[sample];
        if (!is_simple && !(plan->pixel.enabled_samples >> sample & 1))
            memset(grid->covered[sample], 0, sizeof *grid->covered);
        else if (is_small)
            cover_one_block(shape, box, sample, offset, grid);
        else
            cover_blocks(shape, box, sample, offset, is_simple, grid);
    }
    if (!is_simple && plan->geometry.stipples)
        stipple_blocks(plan, shape, grid);
}

#endif
