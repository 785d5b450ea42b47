/* Evaluates the planes of shapes for two quads of a wave at a time. For *_simd.c files. */
#ifndef GCNSIM_SIM_PIPELINE_PLANES_H
#define GCNSIM_SIM_PIPELINE_PLANES_H

#include "sim/pipeline/shape.h"
#include "sim/simd_halves.h"

/* Each half of these is for one quad, and holds its shape's four planes. */
struct pair_planes {
    vec origin, per_x, per_y;
    struct vec_pair centers; /* x and y of each pixel, from its shape's origin */
};

/* x and y of each pixel of quads q and q + 1, as integers. */
ALWAYS_INLINE struct vec_pair pixels_of_pair(const struct launch *launch, uint32_t q)
{
    static const uint32_t in_quad[VEC_LANES] = {0, 1, 0x10000, 0x10001, 0, 1, 0x10000, 0x10001};
    _Static_assert(sizeof(struct quad) == 16 && offsetof(struct quad, y) == 2, "x, y come first");
    const vec packed = vec_add(vec_quad_corner(vec_load(&launch->pixel.quads[q]), 0), vec_load(in_quad));
    return (struct vec_pair){vec_bit_field(packed, 0, 16), vec_shr(packed, 16)};
}

ALWAYS_INLINE struct pair_planes planes_of_pair(const struct launch *launch, uint32_t q)
{
    const struct shape *a = shape_of_quad(launch, &launch->pixel.quads[q]);
    const struct shape *b = shape_of_quad(launch, &launch->pixel.quads[q + 1]);
    const struct vec_pair pixels = pixels_of_pair(launch, q);
    const vec boxes = vec_load_quads(&a->pixels, &b->pixels);
    return (struct pair_planes){
        vec_load_quads(a->origin, b->origin),
        vec_load_quads(a->per_x, b->per_x),
        vec_load_quads(a->per_y, b->per_y),
        {vec_f32_from_i32(vec_sub(pixels.first, vec_quad_corner(boxes, 0))),
         vec_f32_from_i32(vec_sub(pixels.second, vec_quad_corner(boxes, 1)))},
    };
}

/* The same sums, in the same order, as depth_at(). */
ALWAYS_INLINE vec pair_plane_at(const struct pair_planes *planes, enum plane plane,
                                struct vec_pair points)
{
    const vec down = vec_mul_f32(vec_quad_corner(planes->per_y, plane), points.second);
    const vec across = vec_mul_f32(vec_quad_corner(planes->per_x, plane), points.first);
    return vec_add_f32(vec_add_f32(vec_quad_corner(planes->origin, plane), down), across);
}

#endif
