/* The rasteriser: walks a shape in blocks of 8x8 pixels, gives covered quads the early depth test,
 * and packs those that are left into the tile's wave.
 *
 * A block's coverage is a 64-bit mask laid out like a wave: 4x4 quads, row by row. */
#include "sim/pipeline/depth.h"
#include "sim/pipeline/machine.h"
#include "sim/pipeline/report.h"
#include "sim/simd.h"

enum { BLOCK_SIZE = 8, BLOCK_QUADS = BLOCK_SIZE / 2 };

#define FIRST_OF_EACH_QUAD UINT64_C(0x1111111111111111)

/* An edge function in steps of whole pixels keeps its sign exactly. Beyond this it cannot reach
 * zero within a tile, so 32 bits are enough. */
enum { FAR_FROM_EDGE = 1 << 30 };

/* The four edge functions at one sample of pixel (x, y). */
ALWAYS_INLINE quad_i32 edges_at(const struct shape *shape, int32_t x, int32_t y,
                                struct sample_offset offset)
{
    const int64_t fine_x = x * SUBPIXELS + SUBPIXELS / 2 + offset.x;
    const int64_t fine_y = y * SUBPIXELS + SUBPIXELS / 2 + offset.y;
    quad_i32 values;
#pragma GCC unroll 4
    for (uint32_t edge = 0; edge < SHAPE_EDGES; edge++) {
        const int64_t value =
            (shape->a[edge] * fine_x + shape->b[edge] * fine_y + shape->c[edge]) >> SUBPIXEL_BITS;
        values[edge] = (int32_t)CLAMP(value, -FAR_FROM_EDGE, FAR_FROM_EDGE);
    }
    return values;
}

/* How the edge functions change within a block. */
struct edge_steps {
    quad_i32 a, b;
    quad_i32 most_rise, most_fall;
    vec in_two_quads[SHAPE_EDGES], two_quads_right[SHAPE_EDGES], one_quad_down[SHAPE_EDGES];
};

ALWAYS_INLINE void find_edge_steps(const struct shape *shape, struct edge_steps *steps)
{
    static const uint32_t lane_x[VEC_LANES] = {0, 1, 0, 1, 2, 3, 2, 3};
    static const uint32_t lane_y[VEC_LANES] = {0, 0, ~0u, ~0u, 0, 0, ~0u, ~0u};
    const quad_i32 a = quad_read(shape->a), b = quad_read(shape->b);
    steps->a = a;
    steps->b = b;
    steps->most_rise = ((a & (a > 0)) + (b & (b > 0))) * (BLOCK_SIZE - 1);
    steps->most_fall = (a + b) * (BLOCK_SIZE - 1) - steps->most_rise;
    for (uint32_t edge = 0; edge < SHAPE_EDGES; edge++) {
        const vec per_x = vec_splat((uint32_t)shape->a[edge]);
        const vec per_y = vec_splat((uint32_t)shape->b[edge]);
        steps->in_two_quads[edge] =
            vec_add(vec_mul(per_x, vec_load(lane_x)), vec_and(per_y, vec_load(lane_y)));
        steps->two_quads_right[edge] = vec_shl(per_x, 2);
        steps->one_quad_down[edge] = vec_shl(per_y, 1);
    }
}

/* `edges` are the functions at the block's first pixel. */
ALWAYS_INLINE uint64_t cover_block(const struct edge_steps *steps, quad_i32 edges)
{
    if (quad_mask_bits(edges + steps->most_rise < 0))
        return 0;
    if (!quad_mask_bits(edges + steps->most_fall < 0))
        return UINT64_MAX;
    vec values[SHAPE_EDGES];
    for (uint32_t edge = 0; edge < SHAPE_EDGES; edge++)
        values[edge] = vec_add(vec_splat((uint32_t)edges[edge]), steps->in_two_quads[edge]);
    uint64_t outside = 0;
    for (uint32_t row = 0; row < BLOCK_QUADS; row++) {
        vec left = vec_zero(), right = vec_zero();
        for (uint32_t edge = 0; edge < SHAPE_EDGES; edge++) {
            left = vec_or(left, values[edge]);
            right = vec_or(right, vec_add(values[edge], steps->two_quads_right[edge]));
            values[edge] = vec_add(values[edge], steps->one_quad_down[edge]);
        }
        outside |= (uint64_t)(vec_mask_bits(left) | vec_mask_bits(right) << 8) << 16 * row;
    }
    return ~outside;
}

/* The pixels of the block at (x, y) that are in the box. */
static uint64_t block_within(struct box box, int32_t x, int32_t y)
{
    static const uint16_t first_columns[BLOCK_SIZE + 1] = {0x0,   0x5,   0xf,    0x5f,  0xff,
                                                           0x5ff, 0xfff, 0x5fff, 0xffff};
    static const uint64_t first_rows[BLOCK_SIZE + 1] = {0x0,
                                                        0x3333,
                                                        0xffff,
                                                        0x3333ffff,
                                                        0xffffffff,
                                                        0x3333ffffffff,
                                                        0xffffffffffff,
                                                        0x3333ffffffffffff,
                                                        0xffffffffffffffff};
    const uint64_t columns =
        first_columns[MIN(box.right + 1 - x, BLOCK_SIZE)] ^ first_columns[MAX(box.left - x, 0)];
    const uint64_t rows =
        first_rows[MIN(box.bottom + 1 - y, BLOCK_SIZE)] ^ first_rows[MAX(box.top - y, 0)];
    return columns * UINT64_C(0x0001000100010001) & rows;
}

/* A bit for each quad that has a pixel in the mask, at the place of its first. */
static uint64_t quads_in(uint64_t pixels)
{
    return whole_quads(pixels) & FIRST_OF_EACH_QUAD;
}

static struct quad_site site_in_block(int32_t x, int32_t y, uint32_t first_bit)
{
    return (struct quad_site){(uint32_t)x + (first_bit >> 1 & 6),
                              (uint32_t)y + (first_bit >> 3 & 6), 0};
}

static bool tests_early(const struct depth_plan *depth)
{
    return depth->order == DEPTH_EARLY || depth->order == DEPTH_REJECT_THEN_LATE;
}

static uint32_t test_early(const struct draw_plan *plan, const struct shape *shape,
                           struct quad_site site, uint32_t pixels)
{
    const struct depth_test test = {site, pixels, shape->primitive.front_facing,
                                    .writes = plan->depth.order == DEPTH_EARLY};
    return test_depth_stencil(&plan->depth, &test, depth_at(plan, shape, site));
}

/* Makes the shape the last primitive of the wave, and returns its place. */
static uint16_t join_wave(struct pixel_launch *pixel, const struct shape *shape)
{
    if (!pixel->primitive_count ||
        pixel->primitives[pixel->primitive_count - 1] != &shape->primitive)
        pixel->primitives[pixel->primitive_count++] = &shape->primitive;
    return (uint16_t)(pixel->primitive_count - 1);
}

/* The common case, in which there is one sample and a shader, and no hook is watching. */

static uint64_t test_block_early(const struct draw_plan *plan, const struct shape *shape, int32_t x,
                                 int32_t y, uint64_t covered)
{
    const struct depth_plan *depth = &plan->depth;
    uint64_t passed = 0;
    FOR_EACH_BIT (bit, quads_in(covered)) {
        const struct quad_site site = site_in_block(x, y, bit);
        const uint32_t pixels = covered >> bit & 0xf;
        const uint64_t passing =
            depth->is_plain
                ? test_plain_depth(depth, site, pixels, depth->order == DEPTH_EARLY,
                                   plane_at(shape, PLANE_Z, quad_centers(shape, site.x, site.y)))
                : test_early(plan, shape, site, pixels);
        passed |= passing << bit;
    }
    return passed;
}

ALWAYS_INLINE void add_simple_block(struct tile *tile, const struct shape *shape, int32_t x,
                                    int32_t y, uint64_t covered)
{
    struct launch *launch = &tile->launch;
    uint64_t alive = covered;
    if (tests_early(&launch->plan->depth)) {
        alive = test_block_early(launch->plan, shape, x, y, covered);
        launch->worker->counters.early_rejects += count_bits(covered ^ alive);
    }
    for (uint64_t quads = quads_in(alive); quads;) {
        const uint16_t primitive = join_wave(&launch->pixel, shape);
        uint32_t count = launch->pixel.quad_count;
        uint64_t exec = launch->exec;
        for (; quads && count < WAVE_QUADS; quads &= quads - 1, count++) {
            const uint32_t bit = lowest_bit(quads);
            const struct quad_site site = site_in_block(x, y, bit);
            launch->pixel.quads[count] =
                (struct quad){(uint16_t)site.x,     (uint16_t)site.y,  primitive, 0,
                              covered >> bit & 0xf, alive >> bit & 0xf};
            exec |= (alive >> bit & 0xf) << 4 * count;
        }
        launch->pixel.quad_count = count;
        launch->exec = exec;
        if (count == WAVE_QUADS)
            launch_tile_wave(tile);
    }
}

/* Every other case. */

static void test_quad_early(struct tile *tile, const struct shape *shape, struct quad *quad)
{
    const struct draw_plan *plan = tile->launch.plan;
    const uint32_t tested = quad->alive;
    quad->alive = 0;
    for (uint32_t sample = 0; sample < plan->pixel.samples; sample++) {
        const struct quad_site site = {quad->x, quad->y, sample};
        if (nibble_at(tested, sample))
            quad->alive |= test_early(plan, shape, site, nibble_at(tested, sample)) << 4 * sample;
    }
    tile->launch.worker->counters.early_rejects +=
        count_bits(pixels_of_samples(tested) ^ pixels_of_samples(quad->alive));
}

/* A quad on its way into a wave, and what the early test did to it. */
struct candidate {
    struct quad quad;
    struct depth_stencil_change early[4];
};

/* `quad.alive` starts as the samples to test. */
static void test_candidate(struct tile *tile, const struct shape *shape,
                           struct candidate *candidate)
{
    const struct draw_plan *plan = tile->launch.plan;
    struct quad *quad = &candidate->quad;
    if (tile->in_flight)
        wait_for_pixels(tile, quad->x, quad->y, pixels_of_samples(quad->alive));
    if (is_observed(plan))
        note_stored_depth(plan, quad, BEFORE, candidate->early);
    if (tests_early(&plan->depth))
        test_quad_early(tile, shape, quad);
    if (is_observed(plan))
        note_stored_depth(plan, quad, AFTER, candidate->early);
}

static void add_candidate(struct tile *tile, const struct shape *shape, struct candidate *candidate)
{
    struct launch *launch = &tile->launch;
    struct quad *quad = &candidate->quad;
    const uint32_t first_lane = 4 * launch->pixel.quad_count;
    if (quad->alive && launch->shader) {
        if (is_observed(launch->plan))
            memcpy(&launch->pixel.early[first_lane], candidate->early, sizeof candidate->early);
        quad->primitive = join_wave(&launch->pixel, shape);
        launch->exec |= (uint64_t)pixels_of_samples(quad->alive) << first_lane;
        launch->pixel.quads[launch->pixel.quad_count++] = *quad;
        if (launch->pixel.quad_count == WAVE_QUADS)
            launch_tile_wave(tile);
    } else if (is_observed(launch->plan)) {
        struct fragment_report reports[4];
        begin_reports(launch->plan, shape, quad, candidate->early, reports);
        send_reports(launch->plan, quad->alive, quad->alive, reports);
    }
}

/* As in the common case, the whole block is tested before any of it can complete a wave. */
static void add_any_block(struct tile *tile, const struct shape *shape, int32_t x, int32_t y,
                          const uint64_t covered[MAX_SAMPLES])
{
    const struct pixel_plan *pixel = &tile->launch.plan->pixel;
    struct candidate candidates[WAVE_QUADS * MAX_SAMPLES];
    uint32_t count = 0;
    uint64_t any = 0;
    for (uint32_t sample = 0; sample < pixel->samples; sample++)
        any |= covered[sample];
    FOR_EACH_BIT (bit, quads_in(any)) {
        const struct quad_site site = site_in_block(x, y, bit);
        struct quad quad = {.x = (uint16_t)site.x, .y = (uint16_t)site.y};
        for (uint32_t sample = 0; sample < pixel->samples; sample++)
            quad.covered |= bit_field(covered[sample], bit, 4) << 4 * sample;
        for (; quad.sample < (pixel->shades_per_sample ? pixel->samples : 1); quad.sample++) {
            quad.alive = quad.covered & (pixel->shades_per_sample ? 0xfu << 4 * quad.sample : ~0u);
            if (!quad.alive)
                continue;
            candidates[count].quad = quad;
            test_candidate(tile, shape, &candidates[count++]);
        }
    }
    for (uint32_t i = 0; i < count; i++)
        add_candidate(tile, shape, &candidates[i]);
}

ALWAYS_INLINE void walk_blocks(struct tile *tile, const struct shape *shape, bool simple)
{
    const struct pixel_plan *pixel = &tile->launch.plan->pixel;
    const struct box box = box_intersection(shape->pixels, tile->pixels);
    const int32_t left = box.left & ~1, top = box.top & ~1;
    const uint32_t samples = simple ? 1 : pixel->samples;
    if (box_is_empty(box))
        return;

    struct edge_steps steps;
    find_edge_steps(shape, &steps);
    quad_i32 edges[MAX_SAMPLES];
    for (uint32_t sample = 0; sample < samples; sample++)
        edges[sample] = edges_at(
            shape, left, top, simple ? (struct sample_offset){0} : pixel->sample_offsets[sample]);

    for (int32_t y = top; y <= box.bottom; y += BLOCK_SIZE)
        for (int32_t x = left; x <= box.right; x += BLOCK_SIZE) {
            const quad_i32 moved = steps.a * (x - left) + steps.b * (y - top);
            const uint64_t within = block_within(box, x, y);
            uint64_t covered[MAX_SAMPLES];
            for (uint32_t sample = 0; sample < samples; sample++)
                covered[sample] = simple || pixel->enabled_samples >> sample & 1
                                      ? cover_block(&steps, edges[sample] + moved) & within
                                      : 0;
            if (!simple)
                add_any_block(tile, shape, x, y, covered);
            else if (covered[0])
                add_simple_block(tile, shape, x, y, covered[0]);
        }
}

static __attribute__((noinline)) void walk_any_blocks(struct tile *tile, const struct shape *shape)
{
    walk_blocks(tile, shape, false);
}

void SIMD_NAME(rasterize)(struct tile *tile, const struct shape *shape)
{
    const struct draw_plan *plan = tile->launch.plan;
    if (plan->pixel.samples == 1 && plan->pixel.enabled_samples && tile->launch.shader &&
        !tile->in_flight && !is_observed(plan))
        walk_blocks(tile, shape, true);
    else
        walk_any_blocks(tile, shape);
}
