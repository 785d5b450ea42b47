/* The back end's own pipelines, which move one plane of a multisampled image. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_SAMPLE_SHADERS_H
#define GCNSIM_DRIVER_DEVICE_HOST_SAMPLE_SHADERS_H

#include "driver/device/host/vulkan.h"
#include "driver/device/pixel_format.h"

/* The first is a compute shader. The others draw one triangle over the framebuffer. */
enum sample_shader {
    FETCH_SAMPLES,
    DRAW_COLORS,
    DRAW_DEPTHS,
    DRAW_STENCIL_BIT,
    SAMPLE_SHADER_COUNT
};

/* The plane is a storage buffer with four words for each pixel, as a shader sees them. */
enum { PLANE_BINDING, FETCHED_IMAGE_BINDING, FETCH_GROUP_SIDE = 8 };

/* The push constants. */
struct plane_place {
    uint32_t width, height, layer, sample;
    uint32_t stencil_bit;
};

/* Each is null until it is needed. */
struct sample_shaders {
    struct host_pipeline *pipelines[SAMPLE_SHADER_COUNT][SCALAR_FLOAT + 1];
};

const struct host_pipeline *sample_shader_for(struct host *host, enum sample_shader shader,
                                              enum scalar_kind scalar);
void sample_shaders_destroy(struct host *host);

#endif
