/* What set-up hands to the rasteriser: convex shapes on the screen. A triangle, a line or a point
 * is one shape; clipping and the polygon modes can make several of one primitive. */
#ifndef GCNSIM_SIM_PIPELINE_SHAPE_H
#define GCNSIM_SIM_PIPELINE_SHAPE_H

#include "sim/pipeline/plan.h"

enum { SHAPE_EDGES = 4 };

/* The quantities that are linear on the screen. I and J weigh hardware vertices 1 and 2 of the
 * whole primitive, however it was clipped. */
enum plane { PLANE_Z, PLANE_INVERSE_W, PLANE_I_OVER_W, PLANE_J_OVER_W, PLANE_COUNT };

/* In 1/256 pixel. */
struct corner {
    int32_t x, y;
};

/* Of a point's size or a line's width, in 1/256 pixel. NaN gives 0. */
static inline double half_of_size(float size)
{
    return size > 0 ? (double)MIN(size, MAX_POINT_SIZE) * SUBPIXELS / 2 : 0;
}

struct shape {
    struct primitive primitive; /* first, so that a launch's primitives lead to their shapes */
    struct box pixels;

    /* Each plane's value at the centre of the first of those pixels, and its change per pixel. */
    float origin[PLANE_COUNT], per_x[PLANE_COUNT], per_y[PLANE_COUNT];

    /* Inside, a x + b y + c >= 0 for every edge, with x and y in 1/256 pixel. */
    int32_t a[SHAPE_EDGES], b[SHAPE_EDGES];
    int64_t c[SHAPE_EDGES];

    struct shape *next; /* of the same primitive */
};

static inline const struct shape *shape_of_quad(const struct pixel_launch *pixel, uint32_t q)
{
    return (const struct shape *)primitive_of_quad(pixel, q);
}

/* A bit for each quad that has a lane in the mask, at the place of its first. */
static inline uint64_t first_of_each_quad(uint64_t lanes)
{
    return whole_quads(lanes) & UINT64_C(0x1111111111111111);
}

/* The interpolated depth at one sample of each pixel of a quad. */
static inline quad_f32 depth_at(const struct draw_plan *plan, const struct shape *shape,
                                struct quad_site site)
{
    const struct sample_offset offset = plan->pixel.sample_offsets[site.sample];
    const float left = (float)((int32_t)site.x - shape->pixels.left) + (float)offset.x / SUBPIXELS;
    const float top = (float)((int32_t)site.y - shape->pixels.top) + (float)offset.y / SUBPIXELS;
    const quad_f32 x = (quad_f32){0, 1, 0, 1} + left, y = (quad_f32){0, 0, 1, 1} + top;
    return (shape->origin[PLANE_Z] + shape->per_y[PLANE_Z] * y) + shape->per_x[PLANE_Z] * x;
}

#endif
