/* Images and their views. Every tiling is the same linear layout, and image layouts mean nothing.
 */
#ifndef GCNSIM_DRIVER_ICD_IMAGE_H
#define GCNSIM_DRIVER_ICD_IMAGE_H

#include "driver/icd/memory.h"

/* The device layer learns of it when it is bound to memory. */
struct icd_image {
    struct icd_object base;
    struct image image;
    uint8_t *bytes; /* once it is bound */
};

struct icd_image_view {
    struct icd_object base;
    struct image_view view;
    struct image_view attachment; /* the same with every aspect, as a framebuffer takes it */
};

ICD_HANDLE(icd_image, VkImage)
ICD_HANDLE(icd_image_view, VkImageView)

/* The image's own format, with no swizzle. The counts may be VK_REMAINING_MIP_LEVELS and
 * VK_REMAINING_ARRAY_LAYERS. */
struct image_view icd_image_part(const struct icd_image *image,
                                 const VkImageSubresourceRange *range);

#endif
