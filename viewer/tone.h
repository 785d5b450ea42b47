/* How an image's values become the colours on the screen: which channel, sample and range. */
#ifndef GCNSIM_VIEWER_TONE_H
#define GCNSIM_VIEWER_TONE_H

#include "viewer/draw/canvas.h"
#include "viewer/work/jobs.h"

enum range_kind { RANGE_DEFAULT, RANGE_FITTED, RANGE_INNER, RANGE_KIND_COUNT };

/* Starts zeroed, which gives the library's own picture. */
struct tone {
    uint32_t channel, sample; /* counted from 1; 0 for all */
    enum range_kind range;
};

/* The values that are shown as black and as white. */
struct range {
    double black, white;
};

/* The tone without what the image lacks. */
struct tone tone_within(struct tone tone, const struct gcnsim_snapshot *snapshot,
                        const struct plane *plane);

struct range tone_range(struct tone tone, const struct gcnsim_snapshot *snapshot,
                        const struct plane *plane);

/* A null snapshot leaves the bitmap empty. */
void tone_paint(struct bitmap *bitmap, struct tone tone, struct range range,
                const struct gcnsim_snapshot *snapshot, const struct plane *plane);

#endif
