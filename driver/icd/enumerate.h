/* Vulkan's way of returning an array: with no array it counts, and otherwise it fills what fits. */
#ifndef GCNSIM_DRIVER_ICD_ENUMERATE_H
#define GCNSIM_DRIVER_ICD_ENUMERATE_H

#include <string.h>

#include "driver/icd/object.h"

static inline VkResult icd_enumerate(const void *items, size_t item_count, size_t item_size,
                                     uint32_t *count, void *out)
{
    if (!out || *count > item_count)
        *count = (uint32_t)item_count;
    if (out && *count)
        memcpy(out, items, *count * item_size);
    return *count < item_count ? VK_INCOMPLETE : VK_SUCCESS;
}

#endif
