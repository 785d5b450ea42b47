/* From images and views to the surfaces that the GPU draws to and copies between. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_SURFACES_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_SURFACES_H

#include "driver/device/simulator/simulator.h"

/* The surface whose first texel is at (x, y) of one slice of a level. */
static inline struct surface image_surface_at(const struct simulator *simulator,
                                              const struct image *image,
                                              const struct pixel_format *format, uint32_t level,
                                              uint32_t x, uint32_t y, uint32_t slice)
{
    const struct image_level shape = image_level_of(&image->layout, level);
    struct surface surface = {
        .address = image_address(simulator, image) +
                   image_texel_offset(&image->layout, &shape, x, y, slice, 0),
        .row_pitch = shape.row_pitch,
        .sample_pitch = shape.sample_pitch,
        .format = format->texel,
    };
    memcpy(surface.swizzle, format->swizzle, sizeof surface.swizzle);
    return surface;
}

static inline struct surface view_surface_at(const struct simulator *simulator,
                                             const struct image_view *view, uint32_t x, uint32_t y,
                                             uint32_t layer)
{
    return image_surface_at(simulator, view->image, &view->format, view->base_level, x, y,
                            view->base_layer + layer);
}

#endif
