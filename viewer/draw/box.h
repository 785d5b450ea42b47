/* Geometry, in points: a point is a pixel at a scale of 1. */
#ifndef GCNSIM_VIEWER_DRAW_BOX_H
#define GCNSIM_VIEWER_DRAW_BOX_H

#include "viewer/util.h"

struct point {
    float x, y;
};

struct box {
    float x, y, width, height;
};

static inline float right_of(struct box box)
{
    return box.x + box.width;
}

static inline float bottom_of(struct box box)
{
    return box.y + box.height;
}

static inline struct point centre_of(struct box box)
{
    return (struct point){box.x + box.width / 2, box.y + box.height / 2};
}

static inline bool contains(struct box box, struct point point)
{
    return point.x >= box.x && point.x < right_of(box) && point.y >= box.y &&
           point.y < bottom_of(box);
}

static inline struct box overlap(struct box a, struct box b)
{
    const float x = fmaxf(a.x, b.x), y = fmaxf(a.y, b.y);
    return (struct box){x, y, fmaxf(0, fminf(right_of(a), right_of(b)) - x),
                        fmaxf(0, fminf(bottom_of(a), bottom_of(b)) - y)};
}

static inline struct box inset(struct box box, float across, float down)
{
    return (struct box){box.x + across, box.y + down, box.width - 2 * across,
                        box.height - 2 * down};
}

static inline struct box around(struct point centre, float width, float height)
{
    return (struct box){centre.x - width / 2, centre.y - height / 2, width, height};
}

/* Each takes a slice off one side of a box, and returns it. */
static inline struct box cut_left(struct box *box, float width)
{
    box->x += width;
    box->width -= width;
    return (struct box){box->x - width, box->y, width, box->height};
}

static inline struct box cut_right(struct box *box, float width)
{
    box->width -= width;
    return (struct box){right_of(*box), box->y, width, box->height};
}

static inline struct box cut_top(struct box *box, float height)
{
    box->y += height;
    box->height -= height;
    return (struct box){box->x, box->y - height, box->width, height};
}

static inline struct box cut_bottom(struct box *box, float height)
{
    box->height -= height;
    return (struct box){box->x, bottom_of(*box), box->width, height};
}

#endif
