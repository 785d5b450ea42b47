/* Away from the edges of an image, wrapping makes no difference and a lane's four texels are two
 * pairs of neighbours, a row apart. Only the vectors that touch an edge go the long way. */
#include "sim/memory/bilinear.h"

#include "sim/memory/level.h"

struct axis {
    vec scale; /* from a coordinate to a fixed-point position */
    vec kept;  /* the bits of it that survive a repeat */
    vec limit; /* the first position whose second texel is not beside its first */
};

struct footprints {
    _Alignas(32) lane_values x, y;
    lane_values first_texels;
};

static uint32_t side_of(const struct bilinear_request *request, uint32_t axis)
{
    const struct image_descriptor *image = &request->texture->image;
    return MAX((axis ? image->height : image->width) >> request->level, 1);
}

VEC_INLINE struct axis axis_of(const struct bilinear_request *request, uint32_t axis)
{
    const uint32_t side = side_of(request, axis);
    const bool repeats_by_masking =
        request->texture->sampler.wrap[axis] == WRAP_REPEAT && count_bits(side) == 1;
    return (struct axis){vec_splat_f32((float)(side * FIXED_ONE)),
                         vec_splat(repeats_by_masking ? side * FIXED_ONE - 1 : UINT32_MAX),
                         vec_splat((side - 1) * FIXED_ONE)};
}

/* Of the first of two texels. NaN and huge coordinates come out past the limit. */
VEC_INLINE vec position_on(struct axis axis, const uint32_t *coordinates)
{
    const vec scaled = vec_clamp_f32(vec_mul_f32(vec_load(coordinates), axis.scale),
                                     vec_splat_f32(-0x1p30f), vec_splat_f32(0x1p30f));
    return vec_and(vec_sub(vec_nearest_i32(scaled), vec_splat(FIXED_ONE / 2)), axis.kept);
}

/* Returns the lanes that touch an edge. */
VEC_INLINE uint64_t find_footprints(const struct bilinear_request *request,
                                    struct footprints *restrict footprints)
{
    const struct axis across = axis_of(request, 0), down = axis_of(request, 1);
    const vec width = vec_splat(side_of(request, 0));
    uint64_t at_edge = 0;
    FOR_EACH_VECTOR (first) {
        const vec x = position_on(across, request->coordinates[0] + first);
        const vec y = position_on(down, request->coordinates[1] + first);
        const vec outside = vec_or(vec_le_u32(across.limit, x), vec_le_u32(down.limit, y));
        at_edge |= (uint64_t)vec_mask_bits(outside) << first;
        vec_store(footprints->x + first, x);
        vec_store(footprints->y + first, y);
        vec_store(footprints->first_texels + first,
                  vec_add(vec_mul(vec_shr(y, FRACTION_BITS), width), vec_shr(x, FRACTION_BITS)));
    }
    return at_edge;
}

VEC_INLINE void filter_interior(const struct footprints *footprints, const uint8_t *upper,
                                const uint8_t *lower, size_t first, vec channels[4])
{
    const uint32_t *texels = footprints->first_texels + first;
    filter_rgba8_texels(vec_gather_neighbours(upper, texels), vec_gather_neighbours(lower, texels),
                        vec_load(footprints->x + first), vec_load(footprints->y + first), channels);
}

static __attribute__((noinline)) void filter_at_edge(const struct bilinear_request *request,
                                                     const uint8_t *texels, uint32_t first,
                                                     vec channels[4])
{
    vec positions[2], places[2][2], border;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const uint32_t side = side_of(request, axis);
        const vec scaled = vec_mul_f32(vec_load(request->coordinates[axis] + first),
                                       vec_splat_f32((float)(side * FIXED_ONE)));
        positions[axis] = vec_sub(nearest_integer(scaled), vec_splat(FIXED_ONE / 2));
        for (uint32_t i = 0; i < 2; i++)
            places[axis][i] = wrap(request->texture->sampler.wrap[axis],
                                   vec_add(vec_sar(positions[axis], FRACTION_BITS), vec_splat(i)),
                                   vec_splat(side), count_bits(side) == 1, &border);
    }
    vec corners[2][2];
    for (uint32_t row = 0; row < 2; row++) {
        const vec start = vec_mul(places[1][row], vec_splat(side_of(request, 0)));
        for (uint32_t i = 0; i < 2; i++)
            corners[row][i] =
                vec_gather(texels, vec_shl(vec_add(start, places[0][i]), 2), vec_splat(UINT32_MAX));
    }
    filter_rgba8_texels((struct vec_pair){corners[0][0], corners[0][1]},
                        (struct vec_pair){corners[1][0], corners[1][1]}, positions[0], positions[1],
                        channels);
}

/* Apart, so that the compiler keeps a pointer to each row rather than adding the pitch 64 times. */
static __attribute__((noinline)) void filter_whole_vectors(const struct bilinear_request *request,
                                                           const struct footprints *footprints,
                                                           const uint8_t *upper,
                                                           const uint8_t *lower, uint32_t vectors)
{
    const struct bilinear_request copy = *request;
    FOR_EACH_BIT (vector, vectors) {
        const size_t first = vector * (size_t)VEC_LANES;
        vec channels[4];
        filter_interior(footprints, upper, lower, first, channels);
        for (uint32_t i = 0; i < 4; i++)
            vec_store(copy.channels[i] + first,
                      copy.gives_results ? from_filtered(channels[i]) : channels[i]);
    }
}

/* A bit for each vector that has any of the lanes. */
static uint32_t vectors_with(uint64_t lanes)
{
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f),
                   tops = (((lanes & low) + low) | lanes) & ~low;
    return (uint32_t)(tops * UINT64_C(0x0002040810204081) >> 56);
}

void SIMD_NAME(filter_rgba8_level)(const struct bilinear_request *request)
{
    const uint8_t *upper = request->texels + request->texture->level_offsets[request->level];
    const uint8_t *lower = upper + 4 * (size_t)side_of(request, 0);
    struct footprints footprints;
    const uint64_t at_edge = find_footprints(request, &footprints);
    const uint32_t unusual = vectors_with(at_edge | ~request->lanes);
    filter_whole_vectors(request, &footprints, upper, lower, unusual ^ VEC_ALL_BITS);
    FOR_EACH_BIT (vector, unusual & vectors_with(request->lanes)) {
        const uint32_t first = vector * VEC_LANES;
        vec channels[4];
        if (lanes_from(at_edge, first))
            filter_at_edge(request, upper, first, channels);
        else
            filter_interior(&footprints, upper, lower, first, channels);
        for (uint32_t i = 0; i < 4; i++) {
            if (request->gives_results)
                store_lanes(request->channels[i] + first, lanes_from(request->lanes, first),
                            from_filtered(channels[i]));
            else
                vec_store(request->channels[i] + first, channels[i]);
        }
    }
}
