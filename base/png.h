/* PNG files, to and from memory. */
#ifndef GCNSIM_BASE_PNG_H
#define GCNSIM_BASE_PNG_H

#include "base/file.h"

/* Any eight-bit image with one to four channels. */
struct raster {
    uint32_t width, height, channels;
    uint8_t *bytes;
};

struct bytes png_encode(struct arena *arena, const struct raster *raster);

/* Fills a raster whose shape is set. False unless the file is a sound PNG of that size. */
bool png_decode(struct bytes png, const struct raster *raster);

#endif
