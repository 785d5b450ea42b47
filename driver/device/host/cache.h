/* The Vulkan objects that commands need and that no object of ours owns: views, samplers,
 * descriptor sets, render passes, framebuffers, pipelines and scratch memory. Each is found again
 * by what it was made from. All go together when anything that they could point to is removed. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_CACHE_H
#define GCNSIM_DRIVER_DEVICE_HOST_CACHE_H

#include "base/array.h"
#include "base/map.h"
#include "driver/device/host/vulkan.h"

/* What keys describe; each kind has a table of its own. */
enum cached_kind {
    CACHED_IMAGE_VIEW,
    CACHED_BUFFER_VIEW,
    CACHED_SAMPLER,
    CACHED_DESCRIPTOR_SET,
    CACHED_RENDER_PASS,
    CACHED_FRAMEBUFFER,
    CACHED_GRAPHICS_PIPELINE,
    CACHED_COMPUTE_PIPELINE,
    CACHED_KIND_COUNT,
};

struct owned_handle {
    VkObjectType type;
    uint64_t handle;
};

/* Part of a buffer that is mapped, and coherent. */
struct mapped_range {
    VkBuffer buffer;
    VkDeviceMemory memory; /* which the buffer fills */
    uint64_t offset, size;
    uint8_t *bytes;
};

/* One descriptor in Vulkan's terms. Members that its type does not use are zeros. */
struct written_descriptor {
    VkDescriptorSetLayout layout; /* of its set */
    uint32_t binding, element;
    VkDescriptorType type;
    VkImageLayout image_layout;
    VkImageView image;
    VkSampler sampler;
    VkBufferView texels;
    VkDescriptorBufferInfo range;
};

struct host_cache {
    struct arena arena;
    struct map tables[CACHED_KIND_COUNT];
    ARRAY(struct owned_handle) handles;

    VkDescriptorPool descriptor_pool; /* the newest */
    uint32_t sets_left, descriptors_left;
    ARRAY(struct written_descriptor) descriptors; /* the key of the set being looked for */

    ARRAY(struct mapped_range) scratch_blocks;
    uint32_t scratch_block; /* those before it are full */
    uint64_t scratch_used;  /* of that block */
};

/* `size` bytes that are kept under a key, and that start as zeros. The key has no padding. */
void *cache_entry(struct host *host, enum cached_kind kind, const void *key, size_t key_size,
                  size_t size);

#define CACHED(host, kind, key, Type) \
    ((Type *)cache_entry(host, kind, &(key), sizeof(key), sizeof(Type)))

/* The cache will destroy the object that `handle` points to. */
void cache_adopt(struct host *host, VkObjectType type, const void *handle);

#define CREATE_CACHED(host, Name, TYPE, info, result)              \
    (CALL(host, Create##Name, (host)->handle, info, NULL, result), \
     cache_adopt(host, VK_OBJECT_TYPE_##TYPE, result))

/* Bytes for the commands being recorded. They can still be read after those have run, until more
 * are asked for. */
struct mapped_range cache_scratch(struct host *host, uint64_t size);

/* Nothing may be recorded and not yet run, for these two. */
void cache_rewind_scratch(struct host *host);
void cache_clear(struct host *host);

#endif
