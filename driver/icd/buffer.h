/* Buffers and their views. */
#ifndef GCNSIM_DRIVER_ICD_BUFFER_H
#define GCNSIM_DRIVER_ICD_BUFFER_H

#include "driver/icd/memory.h"

/* The device layer learns of it when it is bound to memory. */
struct icd_buffer {
    struct icd_object base;
    struct buffer buffer;
};

struct icd_buffer_view {
    struct icd_object base;
    struct buffer_range range;
    struct pixel_format format;
};

ICD_HANDLE(icd_buffer, VkBuffer)
ICD_HANDLE(icd_buffer_view, VkBufferView)

VkResult icd_buffer_bind(struct icd_device *device, struct icd_buffer *buffer,
                         const struct icd_memory *memory, uint64_t offset);

/* Cut at the buffer's end, so the size may be VK_WHOLE_SIZE. None for a null handle. */
struct buffer_range icd_buffer_range(VkBuffer handle, uint64_t offset, uint64_t size);

#endif
