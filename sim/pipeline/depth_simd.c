/* One function tests a vector of texels, in any format and state. The early test runs it over the
 * rows of a block, and the late test over the quads of a wave. The compiler builds those two loops
 * for the depth test alone in each format, and once for everything. */
#include "sim/pipeline/depth.h"

#include "sim/pipeline/block_rows.h"
#include "sim/pipeline/exports.h"
#include "sim/pipeline/planes.h"
#include "sim/pipeline/texels.h"

/* What a build knows beforehand: nothing if `bytes` is 0, otherwise that only depth is tested. */
struct known {
    uint32_t bytes;
    bool is_float;
    enum compare_op compare; /* or its opposite; COMPARE_NEVER if it may be any */
};

static bool tests_depth_alone(const struct depth_plan *depth)
{
    return !depth->tests_stencil && !depth->tests_bounds;
}

static bool is_or_opposes(enum compare_op op, enum compare_op other)
{
    return op == other || op == (other ^ COMPARE_ALWAYS);
}

#define WITH_KNOWN_COMPARE(depth, bytes, is_float, function, ...)                        \
    (is_or_opposes((depth)->compare, COMPARE_LESS)                                       \
         ? function((struct known){bytes, is_float, COMPARE_LESS}, __VA_ARGS__)          \
     : is_or_opposes((depth)->compare, COMPARE_LESS_OR_EQUAL)                            \
         ? function((struct known){bytes, is_float, COMPARE_LESS_OR_EQUAL}, __VA_ARGS__) \
         : function((struct known){bytes, is_float, COMPARE_NEVER}, __VA_ARGS__))

#define WITH_KNOWN_FORMAT(depth, ...)                                                         \
    ((depth)->format == DATA_FORMAT_32     ? WITH_KNOWN_COMPARE(depth, 4, true, __VA_ARGS__)  \
     : (depth)->format == DATA_FORMAT_8_24 ? WITH_KNOWN_COMPARE(depth, 4, false, __VA_ARGS__) \
     : (depth)->format == DATA_FORMAT_16   ? WITH_KNOWN_COMPARE(depth, 2, false, __VA_ARGS__) \
                                           : WITH_KNOWN_COMPARE(depth, 8, true, __VA_ARGS__))

ALWAYS_INLINE uint32_t texel_bytes_of(struct known known, const struct depth_plan *depth)
{
    return known.bytes ? known.bytes : MIN(depth->view.texel_bytes, 8);
}

/* A comparison's result for each relation. */
struct comparison {
    vu32 less, equal, greater;
};

ALWAYS_INLINE struct comparison comparison_of(enum compare_op op)
{
    return (struct comparison){splat(op & COMPARE_LESS ? UINT32_MAX : 0),
                               splat(op & COMPARE_EQUAL ? UINT32_MAX : 0),
                               splat(op & COMPARE_GREATER ? UINT32_MAX : 0)};
}

ALWAYS_INLINE vi32 compare(struct comparison results, vi32 is_less, vi32 is_equal)
{
    return (vi32)pick(is_less, results.less, pick(is_equal, results.equal, results.greater));
}

/* What the depth test needs of the plan. A loop reads it once, as its stores might change any
 * memory for all that the compiler knows. */
struct depth_test {
    struct comparison results;
    float low, high, scale;
    uint32_t mask;
};

ALWAYS_INLINE struct depth_test depth_test_of(const struct depth_plan *depth)
{
    return (struct depth_test){comparison_of(depth->compare), depth->low, depth->high,
                               depth->layout.depth_scale, depth->layout.depth_mask};
}

#define COMPARE_DEPTHS(known, results, offered, stored)                                 \
    ((known).compare == COMPARE_LESS ? ((offered) < (stored)) ^ (vi32)(results).greater \
     : (known).compare == COMPARE_LESS_OR_EQUAL                                         \
         ? ((offered) <= (stored)) ^ (vi32)(results).greater                            \
         : compare(results, (offered) < (stored), (offered) == (stored)))

/* Every operation is a sum of the stored value, the reference and a constant, which may be clamped.
 * Only its low eight bits count. */
static const struct stencil_sum {
    uint8_t stored_bits, flipped_bits, reference_bits;
    int8_t constant;
    bool clamps;
} stencil_sums[] = {
    [STENCIL_ZERO] = {0},
    [STENCIL_REPLACE] = {.reference_bits = 0xff},
    [STENCIL_INCREMENT_AND_CLAMP] = {0xff, .constant = 1, .clamps = true},
    [STENCIL_DECREMENT_AND_CLAMP] = {0xff, .constant = -1, .clamps = true},
    [STENCIL_INVERT] = {0xff, .flipped_bits = 0xff},
    [STENCIL_INCREMENT_AND_WRAP] = {0xff, .constant = 1},
    [STENCIL_DECREMENT_AND_WRAP] = {0xff, .constant = -1},
};

/* Gives `values`, with the operation's result where `chosen`. */
ALWAYS_INLINE vu32 apply_stencil_op(enum stencil_op op, vi32 chosen, vu32 reference, vu32 values)
{
    if (op == STENCIL_KEEP)
        return values;
    const struct stencil_sum *sum = &stencil_sums[op];
    vi32 result = (vi32)(((values & sum->stored_bits) ^ sum->flipped_bits) +
                         (reference & sum->reference_bits)) +
                  sum->constant;
    if (sum->clamps)
        result = clamped(result, (vi32)splat(0), (vi32)splat(UINT8_MAX));
    return pick(chosen, (vu32)result, values);
}

/* What a vector of fragments brings to the tests. */
struct fragments {
    vi32 tested;
    vf32 z;
    const struct stencil_face *face;
    const uint32_t *references; /* null for the face's own */
};

/* Returns where the stencil test passes. */
ALWAYS_INLINE vi32 test_stencil(const struct fragments *fragments, vi32 depth_passes,
                                uint32_t shift, vu32 *word)
{
    const struct stencil_face *face = fragments->face;
    const vu32 reference =
        fragments->references ? vector_at(fragments->references, 0) : splat(face->reference);
    vu32 values = *word >> shift & UINT8_MAX;
    const vi32 offered = (vi32)(reference & face->compare_mask),
               stored = (vi32)(values & face->compare_mask);
    const vi32 passes = compare(comparison_of(face->compare), offered < stored, offered == stored);
    values = apply_stencil_op(face->fail, ~passes, reference, values);
    values = apply_stencil_op(face->depth_fail, passes & ~depth_passes, reference, values);
    values = apply_stencil_op(face->pass, passes & depth_passes, reference, values);
    *word = merge_bits((vu32)fragments->tested & (uint32_t)face->write_mask << shift,
                       values << shift, *word);
    return passes;
}

/* Returns where all the tests pass, and turns `words` into what is to be stored. */
ALWAYS_INLINE vi32 test_vector(struct known known, const struct depth_plan *depth,
                               const struct depth_test *test, struct fragments fragments,
                               vu32 *words)
{
    const struct depth_layout *layout = &depth->layout;
    const bool is_float = known.bytes ? known.is_float : test->scale == 0;
    const vu32 stored = is_float ? words[0] : words[0] & test->mask;
    if (!known.bytes && depth->tests_bounds) {
        const vf32 value = is_float ? (vf32)stored : to_f32((vi32)stored); /* 24 bits are exact */
        fragments.tested &= (value >= depth->min_bound) & (value <= depth->max_bound);
    }
    const vf32 z = clamped_f32(fragments.z, test->low, test->high);
    const vu32 offered = is_float ? (vu32)z : (vu32)nearest(z * test->scale);
    vi32 passes = is_float ? COMPARE_DEPTHS(known, test->results, z, (vf32)stored)
                           : COMPARE_DEPTHS(known, test->results, (vi32)offered, (vi32)stored);
    if (!known.bytes && depth->tests_stencil)
        passes &= layout->stencil_word
                      ? test_stencil(&fragments, passes, 0, &words[1])
                      : test_stencil(&fragments, passes, layout->stencil_shift, &words[0]);
    passes &= fragments.tested;
    if (known.bytes || depth->writes)
        words[0] =
            pick(passes, is_float ? offered : merge_bits(splat(test->mask), offered, words[0]),
                 words[0]);
    return passes;
}

/* The early test */

struct early_job {
    const struct depth_plan *depth;
    const struct shape *shape;
    struct block_grid *grid;
    uint32_t sample;
    struct sample_offset offset;
    struct depth_test test;
};

/* A plane's term along part of a block's side, which starts `first` pixels from the shape's origin.
 */
ALWAYS_INLINE vf32 depth_along(float per_pixel, int32_t first, int8_t sample_offset, uint32_t part)
{
    return per_pixel *
           (to_f32((vi32)columns_of_part(part) + first) + (float)sample_offset / SUBPIXELS);
}

/* Returns the pixels that pass. The sums are those of depth_at(). */
ALWAYS_INLINE uint64_t test_block(struct known known, bool stores,
                                  const struct depth_plan *restrict depth,
                                  const struct shape *restrict shape, struct early_job job,
                                  uint32_t block, uint8_t *texels, size_t row_pitch)
{
    const uint32_t bytes = texel_bytes_of(known, depth);
    const uint64_t covered = job.grid->covered[job.sample][block];
    const int32_t left = block_left(job.grid, block) - shape->pixels.left;
    const int32_t top = block_top(job.grid, block) - shape->pixels.top;
    vf32 across[ROW_VECTORS];
    uint32_t down[BLOCK_SIZE];
    FOR_UNROLLED (part, ROW_VECTORS) {
        across[part] = depth_along(shape->per_x[PLANE_Z], left, job.offset.x, part);
        set_vector(down, part,
                   (vu32)(shape->origin[PLANE_Z] +
                          depth_along(shape->per_y[PLANE_Z], top, job.offset.y, part)));
    }
    uint64_t passed = 0;
    for (uint32_t half = 0; half < 2 && covered >> 32 * half; half++) {
        vi32 passes[HALF_ROWS][ROW_VECTORS];
        FOR_UNROLLED (row, HALF_ROWS) {
            FOR_UNROLLED (part, ROW_VECTORS) {
                const struct fragments fragments = {
                    stores ? mask_of_row((uint32_t)(covered >> 32 * half), row, part) : ~(vi32){0},
                    (vf32)splat(down[half * HALF_ROWS + row]) + across[part],
                    &depth->faces[shape->primitive.front_facing], NULL};
                uint8_t *at = texels + part * HOST_LANES * bytes;
                vu32 words[MAX_TEXEL_WORDS] = {0};
                load_row(bytes, at, words);
                passes[row][part] = test_vector(known, depth, &job.test, fragments, words);
                if (stores)
                    store_row(bytes, at, words);
            }
            texels += row_pitch;
        }
        passed |= (uint64_t)signs_of_rows(BY_QUADS, passes) << 32 * half;
    }
    return passed & covered;
}

static bool stores_early(const struct depth_plan *depth)
{
    return depth->order == DEPTH_EARLY && (depth->writes || depth->writes_stencil);
}

ALWAYS_INLINE void test_each_block(struct known known, bool stores, struct early_job job,
                                   uint64_t blocks)
{
    const struct surface_view view = job.depth->view;
    uint8_t *first = texel_at(&view, (uint32_t)job.grid->left, (uint32_t)job.grid->top, job.sample);
    FOR_EACH_BIT (block, blocks) {
        uint8_t *texels =
            first + BLOCK_SIZE * (block / GRID_SIZE * view.row_pitch +
                                  block % GRID_SIZE * texel_bytes_of(known, job.depth));
        job.grid->passed[job.sample][block] =
            test_block(known, stores, job.depth, job.shape, job, block, texels, view.row_pitch);
    }
}

ALWAYS_INLINE void test_blocks(struct known known, struct early_job job, uint64_t blocks)
{
    if (stores_early(job.depth))
        test_each_block(known, true, job, blocks);
    else
        test_each_block(known, false, job, blocks);
}

/* A block that reaches beyond the surface is tested in a copy. */
static __attribute__((noinline)) void test_any_blocks(const struct early_job *job, uint64_t blocks)
{
    const struct surface_view *view = &job->depth->view;
    const bool stores = stores_early(job->depth);
    FOR_EACH_BIT (block, blocks) {
        const uint32_t x = (uint32_t)block_left(job->grid, block);
        const uint32_t y = (uint32_t)block_top(job->grid, block);
        const bool overhangs = x + BLOCK_SIZE > view->width || y + BLOCK_SIZE > view->height;
        uint8_t *texels = texel_at(view, x, y, job->sample);
        struct square_copy copy;
        if (overhangs)
            SIMD_NAME(copy_square)(&copy, view, texels, x, y, BLOCK_SIZE);
        job->grid->passed[job->sample][block] = test_block(
            (struct known){0}, stores, job->depth, job->shape, *job, block,
            overhangs ? copy.texels : texels, overhangs ? copy.copy_pitch : view->row_pitch);
        if (overhangs && stores)
            SIMD_NAME(put_square_back)(&copy);
    }
}

static uint64_t blocks_within(const struct surface_view *view, const struct block_grid *grid)
{
    const uint32_t columns = MIN((view->width - (uint32_t)grid->left) / BLOCK_SIZE, GRID_SIZE);
    const uint32_t rows = (view->height - (uint32_t)grid->top) / BLOCK_SIZE;
    return low_bits(columns) * UINT64_C(0x0101010101010101) & low_bits(rows * GRID_SIZE);
}

void SIMD_NAME(test_blocks_depth)(const struct draw_plan *plan, const struct shape *shape,
                                  struct block_grid *grid, uint32_t sample, uint64_t blocks)
{
    const struct depth_plan *depth = &plan->depth;
    const struct early_job job = {
        depth, shape, grid, sample, plan->pixel.sample_offsets[sample], depth_test_of(depth)};
    const uint64_t plain =
        tests_depth_alone(depth) ? blocks & blocks_within(&depth->view, grid) : 0;
    if (plain != blocks) {
        const struct early_job other = job; /* so that only this way keeps it in memory */
        test_any_blocks(&other, blocks ^ plain);
    }
    WITH_KNOWN_FORMAT(depth, test_blocks, job, plain);
}

/* The late test */

struct late_job {
    const struct launch *launch;
    _Alignas(32) lane_values z, references;
};

ALWAYS_INLINE void interpolate_groups(const struct launch *launch, bool has_one_shape,
                                      uint32_t sample, lane_values z)
{
    const struct sample_offset offset = launch->plan->pixel.sample_offsets[sample];
    FOR_EACH_QUAD_GROUP (group, &launch->pixel) {
        struct group_planes planes = planes_of_group(&launch->pixel, group, has_one_shape);
        vf32 values[4];
        FOR_UNROLLED (i, 4) {
            planes.centres.x[i] += (float)offset.x / SUBPIXELS;
            planes.centres.y[i] += (float)offset.y / SUBPIXELS;
        }
        plane_at(&planes, PLANE_Z, &planes.centres, values);
        store_group(z, group, values);
    }
}

ALWAYS_INLINE uint64_t test_quads(struct known known, const struct depth_plan *restrict depth,
                                  const struct late_job *restrict job, struct quad_walk walk)
{
    const struct launch *launch = job->launch;
    const uint32_t bytes = texel_bytes_of(known, depth);
    const bool faces_may_differ = !known.bytes && launch->pixel.primitive_count > 1;
    const bool stores = depth->writes || depth->writes_stencil;
    const struct depth_test test = depth_test_of(depth);
    uint64_t passed = 0;
    while (walk.lanes) {
        const struct shape *shape = shape_of_quad(&launch->pixel, lowest_bit(walk.lanes) / 4);
        const struct quad_step step = take_quads(&walk, faces_may_differ);
        const struct fragments fragments = {
            mask_at(step.pixels, 0), floats_at(job->z, step.v),
            &depth->faces[shape->primitive.front_facing],
            launch->plan->pixel.exports_stencil ? &job->references[step.v * HOST_LANES] : NULL};
        vu32 words[MAX_TEXEL_WORDS] = {0};
        load_texels(bytes, step.places, words);
        passed |= lanes_of(test_vector(known, depth, &test, fragments, words), step.v);
        if (stores)
            put_quads_back(&step, bytes, words);
    }
    return passed;
}

static uint64_t test_late(const void *context, const struct quad_walk *walk)
{
    const struct late_job *job = context;
    const struct depth_plan *depth = &job->launch->plan->depth;
    return tests_depth_alone(depth) ? WITH_KNOWN_FORMAT(depth, test_quads, depth, job, *walk)
                                    : test_quads((struct known){0}, depth, job, *walk);
}

uint64_t SIMD_NAME(test_wave_depth)(const struct launch *launch, const struct wave *wave,
                                    uint32_t sample, uint64_t lanes)
{
    const struct draw_plan *plan = launch->plan;
    struct late_job job;
    job.launch = launch;
    if (plan->pixel.exports_depth)
        SIMD_NAME(read_z_export)(launch, wave, Z_DEPTH, job.z);
    else if (launch->pixel.primitive_count == 1)
        interpolate_groups(launch, true, sample, job.z);
    else
        interpolate_groups(launch, false, sample, job.z);
    if (plan->pixel.exports_stencil)
        SIMD_NAME(read_z_export)(launch, wave, Z_STENCIL, job.references);
    return walk_quads(&launch->pixel, &plan->depth.view, sample, lanes, test_late, &job);
}
