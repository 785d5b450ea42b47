/* A pipeline's shader modules, and a layout that holds just what its shaders use. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_PIPELINES_H
#define GCNSIM_DRIVER_DEVICE_HOST_PIPELINES_H

#include "driver/device/host/host.h"
#include "driver/device/reflect.h"

/* A binding that shaders use. */
struct shader_resource {
    uint32_t set;
    const struct set_binding *binding;
    struct shader_variable variable; /* the image's, where a sampler shares the binding */
    VkDescriptorSetLayoutBinding layout;
    bool is_read, is_written;
    uint32_t input_index; /* of an input attachment */
};

struct host_pipeline {
    struct arena arena;
    const struct pipeline *description;
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t stage_count;

    ARRAY(struct shader_resource) resources;
    bool has_input_attachments;
    VkDescriptorSetLayout set_layouts[MAX_DESCRIPTOR_SETS];
    uint32_t set_count, used_sets; /* the second has a bit for each */
    VkPushConstantRange push_constants;
    VkPipelineLayout layout;

    /* What the vertex shader reads: a bit for each location, by enum scalar_kind. */
    uint64_t inputs[3];
    bool reads_draw_index;
};

/* If this throws and has set `*made`, that must be removed. */
void host_pipeline_add(struct host *host, const struct pipeline *description,
                       struct host_pipeline **made);
void host_pipeline_remove(struct host *host, struct host_pipeline *pipeline);

static inline const struct host_pipeline *host_pipeline_of(const struct host *host,
                                                           const struct command *command)
{
    return device_state_of(&host->device, &command_pipeline(command)->object);
}

VkPipeline host_compute_pipeline(struct host *host, const struct host_pipeline *pipeline,
                                 bool has_base);

#endif
