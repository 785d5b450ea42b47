/* A memory is one mapped VkBuffer, whose bytes lie in our own layout. Each image in it is a second
 * form of some of those bytes, as a VkImage with memory of its own. A form is brought up to date
 * only when something uses it after another form was written. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_MEMORY_H
#define GCNSIM_DRIVER_DEVICE_HOST_MEMORY_H

#include "driver/device/host/host.h"

struct mapped_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *bytes;
};

/* On failure, which it records without throwing, the handles that are set must be destroyed. */
bool mapped_buffer_create(struct host *host, struct mapped_buffer *made, uint64_t size);

struct host_memory {
    struct host_memory *next, **link; /* `link` points to it */
    struct mapped_buffer mapped;
    uint64_t size;
    struct host_image *images; /* a list */
    uint64_t busy_until;       /* commands write its bytes until this many submissions have ended */
};

/* Of images that overlap, at most one is newer than the bytes. */
enum image_age { IMAGE_IS_OLDER, IMAGE_IS_CURRENT, IMAGE_IS_NEWER };

struct host_image {
    struct host_image *next;
    const struct image *description;
    struct host_memory *memory; /* null once that has been removed */
    uint64_t size;
    enum image_age age;

    VkImage handle; /* null until it is first used */
    VkDeviceMemory storage;
    VkImageUsageFlags usage;
    VkImageLayout layouts[MAX_IMAGE_LEVELS];

    /* What recording_order() is being asked for. */
    VkImageLayout wanted[MAX_IMAGE_LEVELS];
    bool wants_general;
};

void host_memory_add(struct host *host, const struct memory *description, void **state);
void host_memory_remove(struct host *host, struct host_memory *memory);
void host_image_add(struct host *host, const struct image *description, void **state);
void host_image_remove(struct host *host, struct host_image *image);

/* With its VkImage made. */
struct host_image *host_image_of(struct host *host, const struct image *description);

struct use use_of_range(const struct host *host, const struct buffer_range *range, bool writes);
struct use use_of_levels(struct host_image *image, uint32_t base_level, uint32_t levels,
                         VkImageLayout layout, bool writes);

static inline struct mapped_range mapped_range_of(const struct use *use)
{
    const struct mapped_buffer *mapped = &use->memory->mapped;
    return (struct mapped_range){mapped->buffer, mapped->memory, use->offset, use->size,
                                 mapped->bytes + use->offset};
}

static inline VkExtent3D level_extent(const struct image_layout *layout, uint32_t level)
{
    return (VkExtent3D){MAX(layout->width >> level, 1), MAX(layout->height >> level, 1),
                        layout->is_volume ? MAX(layout->depth >> level, 1) : 1};
}

static inline VkImageUsageFlags attachment_usage(const struct pixel_format *format)
{
    return pixel_is_depth_stencil(format) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                          : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
}

static inline uint32_t array_layers(const struct image_layout *layout)
{
    return layout->is_volume ? 1 : layout->depth;
}

#endif
