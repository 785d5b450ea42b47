/* Vulkan 1.0's copies, blits and resolves. Each passes its regions one at a time to its successor.
 */
#include "driver/icd/object.h"

void icd_CmdCopyBuffer(VkCommandBuffer handle, VkBuffer from, VkBuffer to, uint32_t count,
                       const VkBufferCopy *regions)
{
    for (const VkBufferCopy *old = regions; old < regions + count; old++) {
        const VkBufferCopy2 region = {TYPE_OF_VkBufferCopy2, NULL, old->srcOffset, old->dstOffset,
                                      old->size};
        icd_CmdCopyBuffer2(
            handle, &(VkCopyBufferInfo2){TYPE_OF_VkCopyBufferInfo2, NULL, from, to, 1, &region});
    }
}

void icd_CmdCopyImage(VkCommandBuffer handle, VkImage from, VkImageLayout from_layout, VkImage to,
                      VkImageLayout to_layout, uint32_t count, const VkImageCopy *regions)
{
    for (const VkImageCopy *old = regions; old < regions + count; old++) {
        const VkImageCopy2 region = {
            TYPE_OF_VkImageCopy2, NULL,           old->srcSubresource, old->srcOffset,
            old->dstSubresource,  old->dstOffset, old->extent};
        icd_CmdCopyImage2(handle, &(VkCopyImageInfo2){TYPE_OF_VkCopyImageInfo2, NULL, from,
                                                      from_layout, to, to_layout, 1, &region});
    }
}

void icd_CmdResolveImage(VkCommandBuffer handle, VkImage from, VkImageLayout from_layout,
                         VkImage to, VkImageLayout to_layout, uint32_t count,
                         const VkImageResolve *regions)
{
    for (const VkImageResolve *old = regions; old < regions + count; old++) {
        const VkImageResolve2 region = {
            TYPE_OF_VkImageResolve2, NULL,           old->srcSubresource, old->srcOffset,
            old->dstSubresource,     old->dstOffset, old->extent};
        icd_CmdResolveImage2(handle,
                             &(VkResolveImageInfo2){TYPE_OF_VkResolveImageInfo2, NULL, from,
                                                    from_layout, to, to_layout, 1, &region});
    }
}

void icd_CmdBlitImage(VkCommandBuffer handle, VkImage from, VkImageLayout from_layout, VkImage to,
                      VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions,
                      VkFilter filter)
{
    for (const VkImageBlit *old = regions; old < regions + count; old++) {
        const VkImageBlit2 region = {
            .sType = TYPE_OF_VkImageBlit2,
            .srcSubresource = old->srcSubresource,
            .srcOffsets = {old->srcOffsets[0], old->srcOffsets[1]},
            .dstSubresource = old->dstSubresource,
            .dstOffsets = {old->dstOffsets[0], old->dstOffsets[1]},
        };
        icd_CmdBlitImage2(handle,
                          &(VkBlitImageInfo2){TYPE_OF_VkBlitImageInfo2, NULL, from, from_layout, to,
                                              to_layout, 1, &region, filter});
    }
}

static VkBufferImageCopy2 newer_region(const VkBufferImageCopy *old)
{
    return (VkBufferImageCopy2){
        .sType = TYPE_OF_VkBufferImageCopy2,
        .bufferOffset = old->bufferOffset,
        .bufferRowLength = old->bufferRowLength,
        .bufferImageHeight = old->bufferImageHeight,
        .imageSubresource = old->imageSubresource,
        .imageOffset = old->imageOffset,
        .imageExtent = old->imageExtent,
    };
}

void icd_CmdCopyBufferToImage(VkCommandBuffer handle, VkBuffer from, VkImage to,
                              VkImageLayout layout, uint32_t count,
                              const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        const VkBufferImageCopy2 region = newer_region(&regions[i]);
        const VkCopyBufferToImageInfo2 info = {
            TYPE_OF_VkCopyBufferToImageInfo2, NULL, from, to, layout, 1, &region};
        icd_CmdCopyBufferToImage2(handle, &info);
    }
}

void icd_CmdCopyImageToBuffer(VkCommandBuffer handle, VkImage from, VkImageLayout layout,
                              VkBuffer to, uint32_t count, const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        const VkBufferImageCopy2 region = newer_region(&regions[i]);
        const VkCopyImageToBufferInfo2 info = {
            TYPE_OF_VkCopyImageToBufferInfo2, NULL, from, layout, to, 1, &region};
        icd_CmdCopyImageToBuffer2(handle, &info);
    }
}
