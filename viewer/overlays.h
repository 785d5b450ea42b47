/* The overlays, as a table: each gives a pixel a colour from what the library says of it. */
#ifndef GCNSIM_VIEWER_OVERLAYS_H
#define GCNSIM_VIEWER_OVERLAYS_H

#include "viewer/work/jobs.h"

enum { MAX_SWATCHES = 6, OVERLAY_COUNT = 10, NO_COLOR = 0x1000000 };

/* A pixel takes the first swatch with which it shares a fate or a mark. */
struct swatch {
    const char *meaning;
    uint32_t color;
    uint8_t fates, marks;
};

struct overlay {
    const char *name; /* as --overlay takes it */
    const char *meaning;
    enum job job; /* whose result it shows */

    /* It has one of these three. */
    struct swatch swatches[MAX_SWATCHES];
    uint32_t (*color)(const struct gcnsim_surveyed_pixel *pixel);
    struct {
        float (*value)(const struct result *result, uint32_t x, uint32_t y); /* negative for none */
        float (*top)(const struct result *result);
        const char *unit;
    } ramp;
};

/* The first is no overlay at all. */
extern const struct overlay overlays[OVERLAY_COUNT];

/* From 0 to 1. */
uint32_t ramp_color(float share);

#endif
