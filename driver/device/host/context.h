/* What the parts of the Vulkan engine share. All images stay in the general layout, and a full
 * barrier separates commands unless they can share a render pass. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_CONTEXT_H
#define GCNSIM_DRIVER_DEVICE_HOST_CONTEXT_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "base/bits.h"
#include "driver/device/engine.h"
#include "driver/device/reflect.h"

struct device_features {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceProvokingVertexFeaturesEXT provoking;
    VkPhysicalDeviceIndexTypeUint8FeaturesEXT index_uint8;
    VkPhysicalDevicePrimitiveTopologyListRestartFeaturesEXT list_restart;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentric;
    VkPhysicalDeviceDepthClampZeroOneFeaturesEXT depth_clamp;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR explicit_layout;
    VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform_flow;
    VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD early_and_late;

    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceVulkan11Properties properties11;
    VkPhysicalDeviceVulkan12Properties properties12;
    VkPhysicalDeviceVulkan13Properties properties13;
};

/* A scene's buffer is always a mapped VkBuffer, and also a VkImage if it is used as one. */
struct device_buffer {
    VkBuffer buffer;
    uint8_t *bytes;
    VkImage image;
    VkImageUsageFlags image_usage;
    bool is_texel_buffer;
    bool image_is_stale, buffer_is_stale;
};

struct device_pipeline {
    struct reflection reflections[STAGE_COUNT];
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t stage_count;
    VkPipelineLayout layout;
    VkDescriptorSet sets[MAX_DESCRIPTOR_SETS];
    uint32_t set_count;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkPipeline compute;
    VkPipeline graphics[TOPOLOGY_COUNT][2]; /* with its own vertex data, and with a rectangle's */
};

struct device_object {
    VkObjectType type;
    uint64_t handle;
};

struct vulkan {
    struct engine engine;
#define FUNCTION(name) PFN_vk##name name;
#include "driver/device/host/functions.def"
#undef FUNCTION

    VkInstance instance;
    VkPhysicalDevice physical_device;
    struct device_features features;
    ARRAY(VkExtensionProperties) extensions; /* of the device and the instance */
    uint32_t device_extension_count;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
    ARRAY(struct device_object) objects; /* to destroy, last first */

    struct device_buffer *buffers;     /* by scene_buffer.index */
    struct device_pipeline *pipelines; /* by scene_pipeline.index */

    bool is_recording;
    const struct scene_pipeline *open_pass; /* whose render pass has begun; may be null */
};

/* device.c */
void open_device(struct vulkan *vk);
void close_device(struct vulkan *vk);
_Noreturn void device_lacks(const struct vulkan *vk, const char *format, ...) PRINTF_LIKE(2, 3);
void check_result(const struct vulkan *vk, VkResult result, const char *call);
void keep_object(struct vulkan *vk, VkObjectType type, const void *handle);

#define CALL(vk, name, ...) check_result(vk, (vk)->name(__VA_ARGS__), "vk" #name)

/* Makes an object that lasts until the device is closed. */
#define CREATE(vk, Name, TYPE, info, handle)                   \
    (CALL(vk, Create##Name, (vk)->device, info, NULL, handle), \
     keep_object(vk, VK_OBJECT_TYPE_##TYPE, handle))

/* features.c */
typedef ARRAY(const char *) extension_names;

/* Fills vk->features with all that the device has, and returns the extensions to enable. */
extension_names choose_features(struct vulkan *vk);
void require_feature(const struct vulkan *vk, const char *name);
void require_capabilities(const struct vulkan *vk, const struct spirv_binary *module);

/* recording.c */
/* Outside any render pass, and after a barrier. */
VkCommandBuffer begin_command(struct vulkan *vk);
void submit_and_wait(struct vulkan *vk);

/* buffers.c */
void create_device_buffers(struct vulkan *vk);
VkFormat device_format(const struct pixel_format *format);
VkDescriptorBufferInfo texel_range(const struct vulkan *vk, const struct bound_resource *resource);
VkImageAspectFlags aspects_of(const struct pixel_format *format);
void require_format(const struct vulkan *vk, VkFormat format, const char *name,
                    VkFormatFeatureFlags buffer_feature);

/* Brings one of a buffer's two forms up to date, for a command that may write it. */
void use_as_image(struct vulkan *vk, const struct scene_buffer *buffer, bool writes);
void use_as_buffer(struct vulkan *vk, const struct scene_buffer *buffer, bool writes);

/* After the host has changed its bytes. */
void upload_buffer(struct vulkan *vk, const struct scene_buffer *buffer);

/* descriptors.c */
void create_descriptor_sets(struct vulkan *vk, const struct scene_pipeline *pipeline);
uint32_t push_constant_bytes(const struct vulkan *vk);

/* passes.c */
void create_render_pass(struct vulkan *vk, const struct scene_pipeline *pipeline);

/* pipelines.c */
void create_device_pipelines(struct vulkan *vk);
VkPipeline *graphics_pipeline_for(const struct vulkan *vk, const struct scene_command *command);

/* One more than the last colour target's index. */
uint32_t color_target_count(const struct scene_pipeline *pipeline);

#endif
