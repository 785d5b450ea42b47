/* The first half of sampling, for sample_simd.c: from a request's coordinates to the levels and
 * the filter that eight lanes use. It follows the Vulkan specification's image operations. */
#ifndef GCNSIM_SIM_MEMORY_LOD_H
#define GCNSIM_SIM_MEMORY_LOD_H

#include "sim/memory/cube.h"
#include "sim/memory/lanes.h"
#include "sim/simd_halves.h"

/* Levels of detail and texel coordinates are fixed-point numbers. */
enum { FRACTION_BITS = 8, FIXED_ONE = 1 << FRACTION_BITS };

struct position {
    vec coordinates[3];
    vec layer; /* in the whole image; of a cube, that of its first face */
    vec face;
};

/* Rounds a float that is already scaled. NaN gives 0. */
VEC_INLINE vec nearest_integer(vec value)
{
    value = vec_and_not(value, vec_is_nan_f32(value));
    return vec_nearest_i32(vec_clamp_f32(value, vec_splat_f32(-0x1p30f), vec_splat_f32(0x1p30f)));
}

VEC_INLINE vec to_fixed(vec value)
{
    return nearest_integer(vec_mul_f32(value, vec_splat_f32(FIXED_ONE)));
}

VEC_INLINE vec from_fixed(vec value)
{
    return vec_mul_f32(vec_f32_from_i32(value), vec_splat_f32(1.0f / FIXED_ONE));
}

/* Texels without weight have no say, whatever they hold, and equal ones give their own value. */
VEC_INLINE vec blend(enum filter_reduction reduction, vec a, vec b, vec weight)
{
    vec fraction = from_fixed(weight), mixed;
    if (reduction == REDUCTION_BLEND)
        mixed = vec_add_f32(vec_mul_f32(a, vec_sub_f32(vec_splat_f32(1), fraction)),
                            vec_mul_f32(b, fraction));
    else
        mixed = reduction == REDUCTION_MIN ? vec_min_f32(a, b) : vec_max_f32(a, b);
    return vec_select(vec_or(vec_eq(weight, vec_zero()), vec_eq(a, b)), a, mixed);
}

VEC_INLINE struct position position_of(const struct texture *texture,
                                       const struct texture_request *request, uint32_t first)
{
    const struct image_descriptor *image = &texture->image;
    struct position position = {.layer = vec_splat(image->base_layer), .face = vec_zero()};
    for (uint32_t axis = 0; axis < 3; axis++)
        position.coordinates[axis] = load_or_zero(request->coordinates[axis], first);
    if (texture->dimensions == 3 || !request->coordinates[2])
        return position;

    uint32_t layers = image->layers;
    vec layer = nearest_integer(position.coordinates[2]);
    if (image->type == IMAGE_TYPE_CUBE) {
        for (uint32_t axis = 0; axis < 2; axis++)
            position.coordinates[axis] = vec_sub_f32(position.coordinates[axis], vec_splat_f32(1));
        position.face = vec_min_u32(vec_bit_field(layer, 0, 3), vec_splat(CUBE_FACES - 1));
        layer = vec_mul(vec_sar(layer, 3), vec_splat(CUBE_FACES));
        layers = layers - MIN(layers, CUBE_FACES) + 1;
    }
    position.layer =
        vec_add(position.layer, vec_clamp_i32(layer, vec_zero(), vec_splat(layers - 1)));
    return position;
}

/* Where a quad spans faces, each lane measures the quad in the plane of its own face. */
static inline void mend_cube_gradients(const struct position *position, vec gradients[2][3])
{
    const vec leading = vec_quad_corner(position->face, 0);
    const uint32_t elsewhere = ~vec_mask_bits(vec_eq(position->face, leading)) & VEC_ALL_BITS;
    if (!elsewhere)
        return;
    uint32_t faces[VEC_LANES];
    float places[2][VEC_LANES], changes[2][2][VEC_LANES];
    vec_store(faces, position->face);
    for (uint32_t i = 0; i < 4; i++) {
        vec_store(places[i % 2], position->coordinates[i % 2]);
        vec_store(changes[i / 2][i % 2], gradients[i / 2][i % 2]);
    }
    FOR_EACH_BIT (lane, (elsewhere & 0xf ? 0xfu : 0) | (elsewhere & 0xf0 ? 0xf0u : 0)) {
        float corners[3][2];
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t other = (lane & ~3u) + corner;
            corners[corner][0] = places[0][other];
            corners[corner][1] = places[1][other];
            if (faces[other] != faces[lane])
                cube_project(faces[other], faces[lane], &corners[corner][0], &corners[corner][1]);
        }
        for (uint32_t i = 0; i < 4; i++)
            changes[i / 2][i % 2][lane] = corners[1 + i / 2][i % 2] - corners[0][i % 2];
    }
    for (uint32_t i = 0; i < 4; i++)
        gradients[i / 2][i % 2] = vec_load(changes[i / 2][i % 2]);
}

/* Half the logarithm of a value that is not negative, within 10^-5; exact for powers of two. */
VEC_INLINE vec half_log2(vec value)
{
    vec one = vec_splat_f32(1);
    vec exponent = vec_f32_from_i32(vec_sub(vec_bit_field(value, 23, 8), vec_splat(127)));
    vec mantissa = vec_or(vec_bit_field(value, 0, 23), one);
    /* ln m = 2 artanh r, where r = (m - 1) / (m + 1). */
    vec r = vec_div_f32(vec_sub_f32(mantissa, one), vec_add_f32(mantissa, one));
    vec square = vec_mul_f32(r, r), series = vec_splat_f32(1.0f / 7);
    series = vec_add_f32(vec_mul_f32(series, square), vec_splat_f32(1.0f / 5));
    series = vec_add_f32(vec_mul_f32(series, square), vec_splat_f32(1.0f / 3));
    series = vec_add_f32(vec_mul_f32(series, square), one);
    return vec_add_f32(vec_mul_f32(exponent, vec_splat_f32(0.5f)),
                       vec_mul_f32(vec_mul_f32(series, r), vec_splat_f32(1.44269504f)));
}

/* The gradients along the screen's x and y, and the squares of their lengths in texels of the
 * view's first level. */
VEC_INLINE void find_gradients(const struct texture *texture, const struct texture_request *request,
                               uint32_t first, const struct position *position, vec gradients[2][3],
                               vec squares[2])
{
    const struct image_descriptor *image = &texture->image;
    const uint32_t sides[3] = {image->width, image->height, image->depth};
    for (uint32_t axis = 0; axis < texture->dimensions; axis++) {
        const vec coordinate = position->coordinates[axis];
        for (uint32_t along = 0; along < 2; along++)
            gradients[along][axis] = request->lod_from_quads
                                         ? vec_sub_f32(vec_quad_corner(coordinate, 1 + along),
                                                       vec_quad_corner(coordinate, 0))
                                         : load_or_zero(request->gradients[along][axis], first);
    }
    if (image->type == IMAGE_TYPE_CUBE && request->lod_from_quads)
        mend_cube_gradients(position, gradients);

    squares[0] = squares[1] = vec_zero();
    for (uint32_t axis = 0; axis < texture->dimensions; axis++) {
        const vec side = vec_splat_f32((float)MAX(sides[axis] >> image->base_level, 1));
        for (uint32_t along = 0; along < 2; along++) {
            const vec texels = vec_mul_f32(gradients[along][axis], side);
            squares[along] = vec_add_f32(squares[along], vec_mul_f32(texels, texels));
        }
    }
}

/* log2 of the longer of the two. */
VEC_INLINE vec lod_from_gradients(const struct texture *texture,
                                  const struct texture_request *request, uint32_t first,
                                  const struct position *position)
{
    vec gradients[2][3] = {0}, squares[2];
    find_gradients(texture, request, first, position, gradients, squares);
    /* As integers, so that a NaN is the largest. */
    return half_log2(vec_max_u32(vec_abs_f32(squares[0]), vec_abs_f32(squares[1])));
}

struct detail {
    vec lod;    /* fixed-point, with biases and no clamps */
    vec level;  /* fixed-point, in the whole image */
    vec linear; /* a mask */
};

VEC_INLINE vec fixed_splat(float value)
{
    return vec_splat((uint32_t)(int32_t)(CLAMP(value, -64, 64) * FIXED_ONE));
}

VEC_INLINE vec filter_mask(enum texel_filter filter)
{
    return vec_splat(filter == TEXEL_FILTER_LINEAR ? UINT32_MAX : 0);
}

/* `lod` has the request's bias, and `min_lod` is null or its eight lanes. */
VEC_INLINE struct detail detail_from_lod(const struct texture *texture,
                                         const struct texture_request *request, vec lod,
                                         const uint32_t *min_lod)
{
    const struct image_descriptor *image = &texture->image;
    const struct sampler_descriptor *sampler = &texture->sampler;
    struct detail detail = {.lod = vec_add(to_fixed(lod), fixed_splat(sampler->lod_bias))};

    vec lowest = fixed_splat(sampler->min_lod);
    if (min_lod)
        lowest = vec_max_i32(lowest, to_fixed(vec_load(min_lod)));
    vec clamped = vec_clamp_i32(detail.lod, lowest, fixed_splat(sampler->max_lod));
    detail.linear = vec_select(vec_gt_i32(clamped, vec_zero()), filter_mask(sampler->min_filter),
                               filter_mask(sampler->mag_filter));

    vec base = vec_splat(image->base_level * FIXED_ONE);
    vec level = sampler->mip_filter == MIP_FILTER_NONE ? base : vec_add(base, clamped);
    level = vec_clamp_i32(level, vec_max_i32(base, fixed_splat(image->min_lod)),
                          vec_splat(image->last_level * FIXED_ONE));
    /* The nearest level; halfway goes to the sharper one. */
    if (sampler->mip_filter != MIP_FILTER_LINEAR || request->gathers ||
        format_is_integer(image->format))
        level = vec_and_not(vec_add(level, vec_splat(FIXED_ONE / 2 - 1)), vec_splat(FIXED_ONE - 1));
    detail.level = level;
    return detail;
}

VEC_INLINE struct detail detail_of(const struct texture *texture,
                                   const struct texture_request *request, uint32_t first,
                                   const struct position *position)
{
    vec lod = request->lod_from_quads || request->gradients[0][0]
                  ? lod_from_gradients(texture, request, first, position)
                  : load_or_zero(request->lod, first);
    if (request->bias)
        lod = vec_add_f32(lod, vec_load(request->bias + first));
    return detail_from_lod(texture, request, lod,
                           request->min_lod ? request->min_lod + first : NULL);
}

#endif
