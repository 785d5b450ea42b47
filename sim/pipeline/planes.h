/* Evaluates the planes of shapes for a whole wave. For *_simd.c files.
 *
 * Here a lane stands for a quad, and each of the quad's four pixels has a vector of its own, so
 * what they share is fetched and multiplied once. A group is as many quads as a vector has lanes.
 */
#ifndef GCNSIM_SIM_PIPELINE_PLANES_H
#define GCNSIM_SIM_PIPELINE_PLANES_H

#include "sim/memory/port.h"
#include "sim/pipeline/shape.h"
#include "sim/simd_quads.h"

/* Declares `group`, the number of each that has any of the wave's quads. */
#define FOR_EACH_QUAD_GROUP(group, pixel)                                            \
    for (size_t group = 0, group##_end = divide_up((pixel)->quad_count, HOST_LANES); \
         (group) < group##_end; (group)++)

TYPED_INLINE vi32 bytes_of_group(const uint8_t *bytes, size_t group)
{
    const vu32 in_order = load_narrow(bytes + group * HOST_LANES, 1);
    return (vi32)SHUFFLE(in_order, in_order, EACH_LANE(QUAD_OF_LANE));
}

TYPED_INLINE void load_group(const uint32_t *lanes, size_t group, vu32 pixels[4])
{
    FOR_UNROLLED (i, 4)
        pixels[i] = vector_at(lanes, 4 * group + i);
    transpose_quads(pixels);
}

TYPED_INLINE void store_group(uint32_t *lanes, size_t group, const vf32 pixels[4])
{
    vu32 vectors[4];
    FOR_UNROLLED (i, 4)
        vectors[i] = (vu32)with_default_nan(pixels[i]);
    transpose_quads(vectors);
    FOR_UNROLLED (i, 4)
        set_vector(lanes, 4 * group + i, vectors[i]);
}

/* A point in each pixel. */
struct group_points {
    vf32 x[4], y[4];
};

/* The pixels' corners, from an origin on the screen. */
TYPED_INLINE struct group_points points_of_group(const struct pixel_launch *pixel, size_t group,
                                                 vi32 left, vi32 top)
{
    const vf32 x = to_f32(bytes_of_group(pixel->columns, group) + ((int32_t)pixel->left - left));
    const vf32 y = to_f32(bytes_of_group(pixel->rows, group) + ((int32_t)pixel->top - top));
    return (struct group_points){{x, x + 1, x, x + 1}, {y, y, y + 1, y + 1}};
}

/* What a struct shape has, for each quad. */
struct group_planes {
    vu32 origin[PLANE_COUNT], per_x[PLANE_COUNT], per_y[PLANE_COUNT];
    struct group_points centres;
};

/* The four dwords at `offset` in each quad's shape. */
TYPED_INLINE void read_shapes(const struct pixel_launch *pixel, size_t group, bool has_one_shape,
                              size_t offset, vu32 dwords[4])
{
    FOR_UNROLLED (i, 4) {
        if (has_one_shape) {
            dwords[i] =
                splat(read_bytes((const uint8_t *)pixel->primitives[0] + offset + 4 * i, 4));
            continue;
        }
        struct quad_places shapes;
        FOR_UNROLLED (n, HOST_QUADS)
            shapes.at[n] = (uint8_t *)primitive_of_quad(pixel, (uint32_t)group * HOST_LANES +
                                                                   i * HOST_QUADS + n);
        dwords[i] = load_whole_quads(shapes, offset);
    }
    if (!has_one_shape)
        transpose_quads(dwords);
}

TYPED_INLINE struct group_planes planes_of_group(const struct pixel_launch *pixel, size_t group,
                                                 bool has_one_shape)
{
    struct group_planes planes;
    vu32 box[4];
    read_shapes(pixel, group, has_one_shape, offsetof(struct shape, pixels), box);
    read_shapes(pixel, group, has_one_shape, offsetof(struct shape, origin), planes.origin);
    read_shapes(pixel, group, has_one_shape, offsetof(struct shape, per_x), planes.per_x);
    read_shapes(pixel, group, has_one_shape, offsetof(struct shape, per_y), planes.per_y);
    planes.centres = points_of_group(pixel, group, (vi32)box[0], (vi32)box[1]);
    return planes;
}

/* The same sums as depth_at(). */
TYPED_INLINE void plane_at(const struct group_planes *planes, enum plane plane,
                           const struct group_points *points, vf32 values[4])
{
    FOR_UNROLLED (i, 4)
        values[i] = ((vf32)planes->origin[plane] + (vf32)planes->per_y[plane] * points->y[i]) +
                    (vf32)planes->per_x[plane] * points->x[i];
}

#endif
