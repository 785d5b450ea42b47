/* A frame in memory, and shapes on it. The window and a screenshot show the same canvas. */
#ifndef GCNSIM_VIEWER_DRAW_CANVAS_H
#define GCNSIM_VIEWER_DRAW_CANVAS_H

#include "viewer/draw/box.h"
#include "viewer/draw/theme.h"

struct bitmap {
    int width, height;
    uint32_t *pixels; /* 0xRRGGBB */
};

/* In pixels; the right and the bottom are just outside it. */
struct area {
    int left, top, right, bottom;
};

struct canvas {
    struct bitmap bitmap;
    float scale; /* pixels to a point */
    struct box clip;
    struct fonts *fonts;
};

void bitmap_resize(struct bitmap *bitmap, int width, int height);

static inline struct box canvas_box(const struct canvas *canvas)
{
    return (struct box){0, 0, (float)canvas->bitmap.width / canvas->scale,
                        (float)canvas->bitmap.height / canvas->scale};
}

/* The pixels of the box that lie inside the clip. */
struct area clipped_area(const struct canvas *canvas, struct box box);

/* The nearest length that is a whole number of pixels, and at least one. */
float whole_pixels(const struct canvas *canvas, float length);

/* `share` of the way from one colour to the other. */
uint32_t mix(uint32_t from, uint32_t to, float share);

static inline uint32_t color_of_bytes(const uint8_t rgb[3])
{
    return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

/* From 0 to 1. */
float brightness(uint32_t color);

void fill(struct canvas *canvas, struct box box, uint32_t color);
void tint(struct canvas *canvas, struct box box, uint32_t color, float opacity);
void fill_rounded(struct canvas *canvas, struct box box, float radius, uint32_t color);
void outline(struct canvas *canvas, struct box box, float thickness, uint32_t color);
void draw_dot(struct canvas *canvas, struct point centre, float radius, uint32_t color);
void draw_arrow(struct canvas *canvas, struct point from, struct point to, uint32_t color);

/* Fills the box with the bitmap. Enlarged pixels stay square; reduced ones are averaged. */
void draw_bitmap(struct canvas *canvas, struct box box, const struct bitmap *bitmap);

#endif
