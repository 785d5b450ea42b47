/* The depth test alone, eight pixels at a time. It gives the results of depth.c, which takes what
 * this does not: stencil, bounds, exported depth and the edges of a surface. */
#include "sim/pipeline/depth.h"
#include "sim/pipeline/pair.h"
#include "sim/pipeline/planes.h"

struct vector_test {
    vec low, high, scale, depth_bits;
    vec less, equal, greater;
};

ALWAYS_INLINE struct vector_test vector_test_of(const struct depth_plan *depth)
{
    return (struct vector_test){
        vec_splat_f32(depth->low[0]),
        vec_splat_f32(depth->high[0]),
        vec_splat_f32(depth->layout.depth_scale),
        vec_splat(depth->layout.depth_mask),
        vec_splat((uint32_t)depth->less_passes[0]),
        vec_splat((uint32_t)depth->equal_passes[0]),
        vec_splat((uint32_t)depth->greater_passes[0]),
    };
}

/* Returns where the test passes, and turns `z` into the texels that would then be stored. */
ALWAYS_INLINE vec test_vector(const struct vector_test *test, bool is_float, vec *z, vec texels)
{
    vec less, equal;
    *z = vec_clamp_f32(*z, test->low, test->high);
    if (is_float) {
        less = vec_lt_f32(*z, texels);
        equal = vec_eq_f32(*z, texels);
    } else {
        const vec offered = vec_nearest_i32(vec_mul_f32(*z, test->scale));
        const vec stored = vec_and(texels, test->depth_bits);
        less = vec_lt_i32(offered, stored);
        equal = vec_eq(offered, stored);
        *z = vec_or(offered, vec_and_not(texels, test->depth_bits));
    }
    return vec_select(less, test->less, vec_select(equal, test->equal, test->greater));
}

/* A plane's term along one side of a block, which starts `first` pixels from the shape's origin. */
ALWAYS_INLINE vec depth_along(float per_pixel, int32_t first, int8_t sample_offset)
{
    const vec pixels = vec_f32_from_i32(vec_add(vec_splat((uint32_t)first), vec_lane_numbers()));
    return vec_mul_f32(vec_splat_f32(per_pixel),
                       vec_add_f32(pixels, vec_splat_f32((float)sample_offset / SUBPIXELS)));
}

ALWAYS_INLINE uint64_t test_rows(const struct draw_plan *plan, const struct shape *shape,
                                 struct quad_site site, uint64_t rows, enum data_format format,
                                 bool writes)
{
    const struct sample_offset offset = plan->pixel.sample_offsets[site.sample];
    const vec across =
        depth_along(shape->per_x[PLANE_Z], (int32_t)site.x - shape->pixels.left, offset.x);
    const vec down =
        depth_along(shape->per_y[PLANE_Z], (int32_t)site.y - shape->pixels.top, offset.y);
    float row_starts[BLOCK_SIZE];
    vec_store(row_starts, vec_add_f32(vec_splat_f32(shape->origin[PLANE_Z]), down));

    const struct vector_test test = vector_test_of(&plan->depth);
    const size_t pitch = plan->depth.view.row_pitch;
    uint8_t *at = texel_at(&plan->depth.view, site.x, site.y, site.sample);
    uint64_t passed = 0;
    for (uint32_t row = 0; row < BLOCK_SIZE; row++, at += pitch) {
        const vec texels = format == DATA_FORMAT_16 ? vec_load_u16(at) : vec_load(at);
        vec z = vec_add_f32(vec_splat_f32(row_starts[row]), across);
        const vec passes = test_vector(&test, format == DATA_FORMAT_32, &z, texels);
        passed |= (uint64_t)vec_mask_bits(passes) << BLOCK_SIZE * row;
        if (!writes)
            continue;
        const vec pixels = vec_mask_from_bits((uint32_t)(rows >> BLOCK_SIZE * row));
        z = vec_select(vec_and(passes, pixels), z, texels);
        if (format == DATA_FORMAT_16)
            vec_store_u16(at, z);
        else
            vec_store(at, z);
    }
    return passed & rows;
}

uint64_t SIMD_NAME(test_block_depth)(const struct draw_plan *plan, const struct shape *shape,
                                     struct quad_site site, uint64_t rows)
{
    const struct depth_plan *depth = &plan->depth;
    const bool writes = depth->order == DEPTH_EARLY && depth->writes;
    if (depth->view.texel_bytes == 2)
        return test_rows(plan, shape, site, rows, DATA_FORMAT_16, writes);
    if (depth->layout.depth_scale > 0)
        return test_rows(plan, shape, site, rows, DATA_FORMAT_8_24, writes);
    return writes ? test_rows(plan, shape, site, rows, DATA_FORMAT_32, true)
                  : test_rows(plan, shape, site, rows, DATA_FORMAT_32, false);
}

ALWAYS_INLINE uint64_t test_pairs(const struct launch *launch, uint32_t sample, uint64_t lanes,
                                  const struct shape *lone_shape)
{
    const struct depth_plan *depth = &launch->plan->depth;
    const struct sample_offset offset = launch->plan->pixel.sample_offsets[sample];
    const vec right = vec_splat_f32((float)offset.x / SUBPIXELS);
    const vec down = vec_splat_f32((float)offset.y / SUBPIXELS);
    const struct vector_test test = vector_test_of(depth);
    const bool is_float = depth->layout.depth_scale == 0, writes = depth->writes;
    uint8_t *const plane = texel_at(&depth->view, 0, 0, sample);
    const size_t pitch = depth->view.row_pitch;
    uint64_t passed = 0;
    for (struct quad_pair pair; lanes;) {
        const uint32_t first = take_pair(launch, !lone_shape, &lanes, &pair);
        uint8_t *const a = quad_address(plane, pitch, &pair.quads[0]);
        uint8_t *const b = quad_address(plane, pitch, &pair.quads[1]);
        struct vec_pair points = centers_of_pair(launch, lone_shape, first / 4);
        if (!lone_shape)
            points = (struct vec_pair){vec_add_f32(points.first, right),
                                       vec_add_f32(points.second, down)};
        vec z = plane_at(launch, lone_shape, first / 4, PLANE_Z, points);
        const vec stored = vec_load_twos(a, a + pitch, b, b + pitch);
        const vec passes =
            vec_and(test_vector(&test, is_float, &z, stored), vec_mask_from_bits(pair.pixels));
        if (writes && lone_shape)
            store_pair(a, b, pitch, vec_select(passes, z, stored));
        else if (writes)
            merge_pair(a, b, pitch, passes, z);
        passed |= (uint64_t)vec_mask_bits(passes) << first;
    }
    return passed;
}

uint64_t SIMD_NAME(test_wave_depth)(const struct launch *launch, uint32_t sample, uint64_t lanes)
{
    const struct shape shape = first_shape(launch);
    return quads_lie_apart(launch) ? test_pairs(launch, sample, lanes, &shape)
                                   : test_pairs(launch, sample, lanes, NULL);
}
