/* A draw's fixed-function state: the part that is compiled into a VkPipeline, and the part that
 * Vulkan 1.0 lets a command set. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_GRAPHICS_H
#define GCNSIM_DRIVER_DEVICE_HOST_GRAPHICS_H

#include "driver/device/host/passes.h"
#include "driver/device/host/pipelines.h"

/* Each location that the vertex shader reads has the Vulkan binding with its number. The
 * attribute's offset goes with the buffer, where it has no limit. Null if there is none, and zeros
 * are read. */
const struct vertex_attribute *graphics_attribute_at(const struct host_pipeline *pipeline,
                                                     uint32_t location);

static inline uint64_t graphics_read_locations(const struct host_pipeline *pipeline)
{
    return pipeline->inputs[SCALAR_FLOAT] | pipeline->inputs[SCALAR_SIGNED] |
           pipeline->inputs[SCALAR_UNSIGNED];
}

VkPipeline graphics_pipeline_for(struct host *host, const struct host_pipeline *pipeline,
                                 const struct draw *draw, const struct pass *pass,
                                 VkRenderPass compatible);

/* Sets what differs from the previous draw's in the pass; `previous` is null for the first. */
void graphics_set_dynamic_state(struct host *host, const struct graphics_state *state,
                                const struct graphics_state *previous, const struct pass *pass);

#endif
