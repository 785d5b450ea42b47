/* Image views, buffer views and samplers, from the cache. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_VIEWS_H
#define GCNSIM_DRIVER_DEVICE_HOST_VIEWS_H

#include "driver/device/host/memory.h"

/* A view for one usage. Only a sampled one is swizzled. */
VkImageView host_image_view(struct host *host, const struct image_view *view,
                            VkImageUsageFlags usage);

VkBufferView host_buffer_view(struct host *host, struct mapped_range range,
                              const struct pixel_format *format, bool is_storage);

VkSampler host_sampler(struct host *host, const struct sampler *sampler);

#endif
