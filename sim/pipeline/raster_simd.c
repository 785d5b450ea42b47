/* The rasteriser: walks a shape's blocks in order, gives them the early depth test, and packs the
 * quads that are left into the tile's wave. */
#include "sim/pipeline/coverage.h"
#include "sim/pipeline/depth.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/report.h"
#include "sim/simd_quads.h"

/* Launching */

/* A byte for each quad of a wave, or of a block. */
typedef uint8_t quad_bytes __attribute__((vector_size(WAVE_QUADS), aligned(1), may_alias));

ALWAYS_INLINE void repeat_byte(uint8_t *to, uint8_t value)
{
    *(quad_bytes *)to = value + (quad_bytes){0};
}

static uint8_t *in_flight_at(const struct tile *tile, uint32_t column, uint32_t row)
{
    return &tile->in_flight[row / 2 * TILE_QUADS + column / 2];
}

static void note_in_flight(struct tile *tile)
{
    const struct launch *launch = &tile->launch;
    for (uint32_t q = 0; q < launch->pixel.quad_count; q++)
        *in_flight_at(tile, launch->pixel.columns[q], launch->pixel.rows[q]) |=
            (uint8_t)bit_field(launch->exec, 4 * q, 4);
    tile->last_submitted = launch->plan->gpu->launches_submitted;
}

void SIMD_NAME(launch_tile_wave)(struct tile *tile)
{
    struct launch *launch = &tile->launch;
    struct pixel_launch *pixel = &launch->pixel;
    const uint32_t count = pixel->quad_count;
    if (count < WAVE_QUADS) {
        repeat_byte(&pixel->columns[count], pixel->columns[count - 1]);
        repeat_byte(&pixel->rows[count], pixel->rows[count - 1]);
        repeat_byte(&pixel->primitive_numbers[count], pixel->primitive_numbers[count - 1]);
    }
    launch->worker->counters.quads += count;
    launch->worker->counters.live_lanes += count_bits(launch->exec);
    launch_submit(launch);
    if (tile->in_flight)
        note_in_flight(tile);
    launch->id.number++;
    launch->exec = 0;
    pixel->quad_count = pixel->primitive_count = pixel->primitive_starts = 0;
    FOR_EACH_BIT (sample, launch->plan->pixel.enabled_samples)
        pixel->covered[sample] = pixel->alive[sample] = 0;
}

/* Returns once no wave in flight can write these pixels of a block. */
static void wait_for_pixels(struct tile *tile, uint32_t column, uint32_t row, uint64_t pixels)
{
    uint64_t in_flight = 0;
    for (uint32_t y = 0; y < BLOCK_SIZE; y += 2) {
        uint32_t quads;
        memcpy(&quads, in_flight_at(tile, column, row + y), sizeof quads);
        quads = (quads | quads >> 4) & 0x00ff00ff;
        in_flight |= (uint64_t)(uint16_t)(quads | quads >> 8) << BLOCK_SIZE * y;
    }
    if (!(in_flight & pixels))
        return;
    const struct gpu *gpu = tile->launch.plan->gpu;
    gpu->hooks.scheduler.wait(gpu->hooks.scheduler.context,
                              gpu->launches_submitted - tile->last_submitted);
    memset(tile->in_flight, 0, TILE_QUADS * TILE_QUADS);
}

/* Packing */

/* Makes the shape the last primitive of the wave, and returns its number there. */
ALWAYS_INLINE uint8_t join_wave(struct pixel_launch *pixel, const struct shape *shape)
{
    if (!pixel->primitive_count ||
        pixel->primitives[pixel->primitive_count - 1] != &shape->primitive) {
        pixel->primitives[pixel->primitive_count++] = &shape->primitive;
        pixel->primitive_starts |= 1u << pixel->quad_count;
    }
    return (uint8_t)(pixel->primitive_count - 1);
}

/* One block's share of the grid, with its place in the tile. */
struct block {
    uint32_t column, row;
    uint64_t covered[MAX_SAMPLES], alive[MAX_SAMPLES];
    uint64_t any_covered, any_alive;
};

/* `numbers` has a nibble for each quad, which is its number in the block. */
ALWAYS_INLINE void place_quads(struct pixel_launch *pixel, const struct block *block,
                               uint64_t numbers)
{
    const quad_bytes pairs = (quad_bytes)(quad_rows){numbers};
    const quad_bytes odd = (quad_bytes)((quad_rows)pairs >> 4);
    const quad_rows each = (quad_rows)SHUFFLE_AS(quad_bytes, pairs, odd, 0, 16, 1, 17, 2, 18, 3, 19,
                                                 4, 20, 5, 21, 6, 22, 7, 23);
    *(quad_bytes *)&pixel->columns[pixel->quad_count] =
        ((quad_bytes)(each << 1) & 6) + (uint8_t)block->column;
    *(quad_bytes *)&pixel->rows[pixel->quad_count] =
        ((quad_bytes)(each >> 1) & 6) + (uint8_t)block->row;
}

/* Adds all the quads that have a sample alive, and launches the waves that they fill. */
ALWAYS_INLINE void add_quads(struct tile *tile, const struct shape *shape, struct block *block,
                             uint32_t samples)
{
    struct launch *launch = &tile->launch;
    struct pixel_launch *pixel = &launch->pixel;
    const uint64_t kept = whole_quads(block->any_alive), in_wave = low_bits(4 * pixel->max_quads);
    uint64_t numbers = kept_bits(UINT64_C(0xfedcba9876543210), kept);
    uint64_t exec = kept_bits(block->any_alive, kept);
    for (uint32_t sample = 0; sample < samples; sample++) {
        block->covered[sample] = kept_bits(block->covered[sample], kept);
        block->alive[sample] = samples == 1 ? exec : kept_bits(block->alive[sample], kept);
    }
    for (uint32_t left = count_bits(kept) / 4, done = 0; left;) {
        const uint32_t first = pixel->quad_count, taken = MIN(left, pixel->max_quads - first);
        repeat_byte(&pixel->primitive_numbers[first], join_wave(pixel, shape));
        place_quads(pixel, block, numbers >> done);
        launch->exec |= exec >> done << 4 * first & in_wave;
        for (uint32_t sample = 0; sample < samples; sample++) {
            pixel->covered[sample] |= block->covered[sample] >> done << 4 * first & in_wave;
            pixel->alive[sample] |= block->alive[sample] >> done << 4 * first & in_wave;
        }
        pixel->quad_count += taken;
        if (pixel->quad_count < pixel->max_quads)
            break;
        SIMD_NAME(launch_tile_wave)(tile);
        left -= taken;
        done += 4 * taken;
    }
}

/* Rows of a tile lie too far apart for the host to foresee. They load while the shader runs. */
static void prefetch_colors(const struct tile *tile, uint32_t column, uint32_t row)
{
    const struct pixel_plan *plan = &tile->launch.plan->pixel;
    const uint32_t x = (uint32_t)tile->pixels.left + column, y = (uint32_t)tile->pixels.top + row;
    for (uint32_t i = 0; i < plan->color_count; i++)
        for (uint32_t sample = 0; sample < plan->samples; sample++) {
            const struct surface_view *view = &plan->colors[i].view;
            uintptr_t at = (uintptr_t)texel_at(view, x, y, sample);
#pragma GCC unroll 8
            for (uint32_t down = 0; down < BLOCK_SIZE; down++, at += view->row_pitch)
                prefetch_to_write(at, 1);
        }
}

ALWAYS_INLINE void add_block(struct tile *tile, const struct shape *shape, struct block *block,
                             uint32_t samples)
{
    if (!tile->launch.shader) {
        for (uint32_t sample = 0; sample < samples; sample++)
            tile->launch.worker->counters.samples_passed += count_bits(block->alive[sample]);
        return;
    }
    const uint64_t own = UINT64_C(1)
                         << (block->row / BLOCK_SIZE * GRID_SIZE + block->column / BLOCK_SIZE);
    if (!(tile->fetched_blocks & own)) {
        tile->fetched_blocks |= own;
        prefetch_colors(tile, block->column, block->row);
    }
    add_quads(tile, shape, block, samples);
}

/* Quads go one by one where an observer hears of each, and where each sample gets its own. */

/* A quad on its way into a wave, and what the early test did to it. */
struct candidate {
    struct quad quad;
    uint32_t bit; /* its place in the block's masks */
    struct depth_stencil_change early[4];
};

struct candidates {
    uint32_t count;
    struct candidate each[WAVE_QUADS * MAX_SAMPLES];
};

/* Each starts with the samples to test as `quad.alive`. */
static void list_candidates(const struct tile *tile, const struct block *block,
                            struct candidates *candidates)
{
    const struct pixel_plan *pixel = &tile->launch.plan->pixel;
    candidates->count = 0;
    FOR_EACH_BIT (bit, first_of_each_quad(block->any_covered)) {
        const uint32_t covered = samples_of_quad(block->covered, pixel->samples, bit / 4);
        for (uint32_t sample = 0; sample < (pixel->shades_per_sample ? pixel->samples : 1);
             sample++) {
            const uint32_t alive =
                pixel->shades_per_sample ? covered & 0xfu << 4 * sample : covered;
            if (!alive)
                continue;
            struct candidate *candidate = &candidates->each[candidates->count++];
            candidate->quad =
                (struct quad){(uint32_t)tile->pixels.left + block->column + COLUMN_IN_BLOCK(bit),
                              (uint32_t)tile->pixels.top + block->row + ROW_IN_BLOCK(bit), sample,
                              covered, alive};
            candidate->bit = bit;
        }
    }
}

static void note_candidates_depths(const struct launch *launch, struct candidates *candidates,
                                   enum moment moment)
{
    for (uint32_t i = 0; is_observed(launch) && i < candidates->count; i++)
        SIMD_NAME(note_stored_depth)
    (launch->plan, &candidates->each[i].quad, moment, candidates->each[i].early);
}

static void add_candidate(struct tile *tile, const struct shape *shape,
                          const struct candidate *candidate)
{
    struct launch *launch = &tile->launch;
    struct pixel_launch *pixel = &launch->pixel;
    const struct quad *quad = &candidate->quad;
    if (!launch->shader)
        launch->worker->counters.samples_passed += count_bits(quad->alive);
    if (!quad->alive || !launch->shader) {
        if (is_observed(launch))
            SIMD_NAME(report_unshaded_quad)(launch->plan, shape, quad, candidate->early);
        return;
    }
    const uint32_t q = pixel->quad_count;
    if (is_observed(launch))
        memcpy(&pixel->early[4 * q], candidate->early, sizeof candidate->early);
    pixel->primitive_numbers[q] = join_wave(pixel, shape);
    pixel->columns[q] = (uint8_t)(quad->x - pixel->left);
    pixel->rows[q] = (uint8_t)(quad->y - pixel->top);
    pixel->own_samples[q] = (uint8_t)quad->sample;
    for (uint32_t sample = 0; sample < launch->plan->pixel.samples; sample++) {
        pixel->covered[sample] |= (uint64_t)nibble_at(quad->covered, sample) << 4 * q;
        pixel->alive[sample] |= (uint64_t)nibble_at(quad->alive, sample) << 4 * q;
        launch->exec |= pixel->alive[sample];
    }
    if (++pixel->quad_count == pixel->max_quads)
        SIMD_NAME(launch_tile_wave)(tile);
}

/* The walk */

/* An early test must see what the waves before it have written. Those of the same shape make no
 * difference, so once only they are left, the rest of its blocks can be tested together. */
ALWAYS_INLINE bool may_test_ahead(const struct tile *tile, const struct shape *shape)
{
    const struct launch *launch = &tile->launch;
    return !tile->in_flight && !launch->plan->keeps_order &&
           (launch->plan->depth.order == DEPTH_EARLY || !launch->pixel.quad_count ||
            launch->pixel.primitives[0] == &shape->primitive);
}

ALWAYS_INLINE void walk_blocks(struct tile *tile, const struct shape *shape, bool is_simple)
{
    struct launch *launch = &tile->launch;
    const struct draw_plan *plan = launch->plan;
    const uint32_t samples = is_simple ? 1 : plan->pixel.samples;
    const bool one_by_one = !is_simple && (plan->pixel.shades_per_sample || is_observed(launch));
    struct block_grid grid;
    cover_shape(plan, shape, tile->pixels, is_simple, &grid);
    uint64_t untested = tests_early(&plan->depth) ? grid.blocks : 0;
    uint64_t(*const passed)[GRID_BLOCKS] = untested ? grid.passed : grid.covered;
    FOR_EACH_BIT (number, grid.blocks) {
        struct block block;
        block.column = (uint32_t)(block_left(&grid, number) - tile->pixels.left);
        block.row = (uint32_t)(block_top(&grid, number) - tile->pixels.top);
        block.any_covered = block.any_alive = 0;
        for (uint32_t sample = 0; sample < samples; sample++)
            block.any_covered |= block.covered[sample] = grid.covered[sample][number];
        struct candidates candidates;
        if (!is_simple && tile->in_flight)
            wait_for_pixels(tile, block.column, block.row, block.any_covered);
        if (one_by_one) {
            list_candidates(tile, &block, &candidates);
            note_candidates_depths(launch, &candidates, BEFORE);
        }
        if (untested >> number & 1) {
            const uint64_t tested =
                !one_by_one && may_test_ahead(tile, shape) ? untested : UINT64_C(1) << number;
            for (uint32_t sample = 0; sample < samples; sample++)
                SIMD_NAME(test_blocks_depth)(plan, shape, &grid, sample, tested);
            untested ^= tested;
        }
        for (uint32_t sample = 0; sample < samples; sample++)
            block.any_alive |= block.alive[sample] = passed[sample][number];
        launch->worker->counters.early_rejects += count_bits(block.any_covered ^ block.any_alive);
        if (one_by_one) {
            note_candidates_depths(launch, &candidates, AFTER);
            for (struct candidate *each = candidates.each;
                 each < candidates.each + candidates.count; each++) {
                each->quad.alive &= samples_of_quad(block.alive, samples, each->bit / 4);
                add_candidate(tile, shape, each);
            }
        } else if (block.any_alive) {
            add_block(tile, shape, &block, samples);
        }
    }
}

static __attribute__((noinline)) void walk_any_blocks(struct tile *tile, const struct shape *shape)
{
    walk_blocks(tile, shape, false);
}

void SIMD_NAME(rasterize)(struct tile *tile, const struct shape *shape)
{
    for (; shape; shape = shape->next) {
        if (tile->is_simple)
            walk_blocks(tile, shape, true);
        else
            walk_any_blocks(tile, shape);
    }
}
