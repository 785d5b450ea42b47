/* A draw's fixed-function state: the part that is compiled into a VkPipeline, and the part that
 * Vulkan 1.0 lets a command set. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_GRAPHICS_H
#define GCNSIM_DRIVER_DEVICE_HOST_GRAPHICS_H

#include "driver/device/host/passes.h"
#include "driver/device/host/pipelines.h"

/* The vertex bindings that a pipeline's shader reads. */
struct used_bindings {
    uint32_t given; /* a bit for each that the draw supplies */
    uint32_t zeros; /* a bit for one more, if some inputs have no attribute and must read zeros */
};

struct used_bindings graphics_used_bindings(const struct host_pipeline *pipeline);

VkPipeline graphics_pipeline_for(struct host *host, const struct host_pipeline *pipeline, const struct draw *draw,
                                 const struct pass *pass, VkRenderPass compatible);

/* Sets what differs from the previous draw's in the pass; `previous` is null for the first. */
void graphics_set_dynamic_state(struct host *host, const struct graphics_state *state,
                                const struct graphics_state *previous, const struct pass *pass);

#endif
