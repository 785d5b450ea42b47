/* An image that one pass renders to and the next one samples. */
#ifndef LEAF_OFFSCREEN_H
#define LEAF_OFFSCREEN_H

#include "gpu.h"

struct offscreen {
    VkExtent2D extent;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;

    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set; /* has the image and its sampler at binding 0 */
};

struct offscreen offscreen_create(const struct gpu *gpu, const char *name);
void offscreen_destroy(const struct gpu *gpu, const struct offscreen *offscreen);

/* Goes between the two passes. */
void offscreen_make_readable(const struct offscreen *offscreen, VkCommandBuffer commands);

#endif
