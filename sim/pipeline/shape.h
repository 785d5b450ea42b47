/* What set-up hands to the rasteriser: convex shapes on the screen. A triangle, a line or a point
 * is one shape; clipping and the polygon modes can make several of one primitive. */
#ifndef GCNSIM_SIM_PIPELINE_SHAPE_H
#define GCNSIM_SIM_PIPELINE_SHAPE_H

#include "sim/pipeline/plan.h"

enum { SHAPE_EDGES = 4 };

/* The quantities that are linear on the screen. I and J weigh hardware vertices 1 and 2 of the
 * whole primitive, however it was clipped. */
enum plane { PLANE_Z, PLANE_INVERSE_W, PLANE_I_OVER_W, PLANE_J_OVER_W, PLANE_COUNT };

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

static inline const struct shape *shape_of_quad(const struct launch *launch,
                                                const struct quad *quad)
{
    return (const struct shape *)launch->pixel.primitives[quad->primitive];
}

/* Four points, in pixels. */
struct quad_points {
    quad_f32 x, y;
};

/* The centres of a quad's pixels, from the shape's origin. */
static inline struct quad_points quad_centers(const struct shape *shape, uint32_t x, uint32_t y)
{
    return (struct quad_points){(quad_f32){0, 1, 0, 1} + (float)((int32_t)x - shape->pixels.left),
                                (quad_f32){0, 0, 1, 1} + (float)((int32_t)y - shape->pixels.top)};
}

static inline struct quad_points at_sample(struct quad_points centers, struct sample_offset offset)
{
    return (struct quad_points){centers.x + (float)offset.x / SUBPIXELS,
                                centers.y + (float)offset.y / SUBPIXELS};
}

static inline quad_f32 plane_at(const struct shape *shape, enum plane plane,
                                struct quad_points points)
{
    return (shape->origin[plane] + shape->per_y[plane] * points.y) + shape->per_x[plane] * points.x;
}

static inline quad_f32 depth_at(const struct draw_plan *plan, const struct shape *shape,
                                struct quad_site site)
{
    const struct quad_points centers = quad_centers(shape, site.x, site.y);
    return plane_at(shape, PLANE_Z, at_sample(centers, plan->pixel.sample_offsets[site.sample]));
}

#endif
