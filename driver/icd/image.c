#include "driver/icd/image.h"

#include "base/bits.h"
#include "driver/icd/chain.h"
#include "driver/icd/physical/formats.h"
#include "driver/icd/physical/limits.h"
#include "driver/icd/present/swapchain.h"

static bool is_within_limits(const VkImageCreateInfo *info)
{
    const VkExtent3D size = info->extent;
    return size.width - 1 < MAX_IMAGE_SIDE && size.height - 1 < MAX_IMAGE_SIDE &&
           size.depth - 1 < ICD_MAX_LAYERS && info->arrayLayers - 1 < ICD_MAX_LAYERS &&
           info->mipLevels - 1 < MAX_IMAGE_LEVELS && (uint32_t)info->samples & ICD_SAMPLE_COUNTS;
}

static struct image image_of(const VkImageCreateInfo *info)
{
    const bool is_volume = info->imageType == VK_IMAGE_TYPE_3D;
    const struct pixel_format format = pixel_format_numbered(info->format);
    return (struct image){
        .object.kind = OBJECT_IMAGE,
        .dimension = info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT ? IMAGE_CUBE
                     : is_volume                                       ? IMAGE_3D
                     : info->imageType == VK_IMAGE_TYPE_2D             ? IMAGE_2D
                                                                       : IMAGE_1D,
        .format = format,
        .layout = {.texel_bytes = pixel_bytes(&format),
                   .width = info->extent.width,
                   .height = info->extent.height,
                   .depth = is_volume ? info->extent.depth : info->arrayLayers,
                   .levels = info->mipLevels,
                   .samples = info->samples,
                   .is_volume = is_volume,
                   .block_shift = format_block_shift(format.texel)},
        .usage = info->usage,
    };
}

VkResult icd_CreateImage(VkDevice handle, const VkImageCreateInfo *info,
                         UNUSED const VkAllocationCallbacks *allocator, VkImage *out)
{
    struct icd_device *device = icd_device_of(handle);
    if (!icd_format_for(device, info->format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, "images").vulkan)
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    if (!is_within_limits(info)) {
        icd_device_report(device, STATUS_UNSUPPORTED,
                          "an image of %ux%ux%u texels, %u layers, %u levels and %u samples is "
                          "outside the device's limits",
                          info->extent.width, info->extent.height, info->extent.depth,
                          info->arrayLayers, info->mipLevels, info->samples);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    struct icd_image *image = icd_object_create(device, sizeof *image, info->pNext);
    if (!image)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    image->image = image_of(info);
    image->base.core = &image->image.object;
    *out = icd_image_handle(image);
    return VK_SUCCESS;
}

void icd_DestroyImage(VkDevice device, VkImage image, UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_image_of(image));
}

void icd_GetImageMemoryRequirements2(UNUSED VkDevice device,
                                     const VkImageMemoryRequirementsInfo2 *info,
                                     VkMemoryRequirements2 *out)
{
    icd_memory_require(out, image_bytes(&icd_image_of(info->image)->image.layout), IMAGE_ALIGNMENT);
}

void icd_GetDeviceImageMemoryRequirements(UNUSED VkDevice device,
                                          const VkDeviceImageMemoryRequirements *info,
                                          VkMemoryRequirements2 *out)
{
    const struct image image = image_of(info->pCreateInfo);
    icd_memory_require(out, image_bytes(&image.layout), IMAGE_ALIGNMENT);
}

static VkResult bind_image(struct icd_device *device, const VkBindImageMemoryInfo *info)
{
    icd_check_chain(device, info->pNext);
    struct icd_image *image = icd_image_of(info->image);
    const VkBindImageMemorySwapchainInfoKHR *alias =
        ICD_FIND(info->pNext, VkBindImageMemorySwapchainInfoKHR);
    const bool is_alias = alias && alias->swapchain;
    const struct icd_memory *memory = icd_memory_of(
        is_alias ? icd_swapchain_memory(alias->swapchain, alias->imageIndex) : info->memory);
    const uint64_t offset = is_alias ? 0 : info->memoryOffset;
    if (!icd_memory_holds(device, memory, offset, image_bytes(&image->image.layout),
                          IMAGE_ALIGNMENT))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    image->image.memory = &memory->memory;
    image->image.offset = offset;
    image->bytes = memory->bytes + offset;
    return icd_device_add(device, &image->base) ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

VkResult icd_BindImageMemory2(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = bind_image(icd_device_of(device), &infos[i]);
    return result;
}

void icd_GetImageSubresourceLayout(UNUSED VkDevice device, VkImage image,
                                   const VkImageSubresource *part, VkSubresourceLayout *out)
{
    const struct image_layout *layout = &icd_image_of(image)->image.layout;
    const struct image_level level = image_level_of(layout, part->mipLevel);
    *out = (VkSubresourceLayout){
        .offset = level.offset + part->arrayLayer * level.slice_pitch,
        .size = level.slice_pitch * (layout->is_volume ? level.depth : 1),
        .rowPitch = level.row_pitch,
        .arrayPitch = level.slice_pitch,
        .depthPitch = level.slice_pitch,
    };
}

static uint32_t count_within(uint32_t count, uint32_t first, uint32_t total)
{
    return first < total ? MIN(count, total - first) : 0;
}

struct image_view icd_image_part(const struct icd_image *image,
                                 const VkImageSubresourceRange *range)
{
    const struct image_layout *layout = &image->image.layout;
    const uint32_t layers = layout->is_volume ? 1 : layout->depth;
    return (struct image_view){
        .image = &image->image,
        .format = image->image.format,
        .dimension = image->image.dimension == IMAGE_CUBE ? IMAGE_2D : image->image.dimension,
        .is_arrayed = layers > 1,
        .aspects = range->aspectMask & aspects_of(&image->image.format),
        .base_level = range->baseMipLevel,
        .levels = count_within(range->levelCount, range->baseMipLevel, layout->levels),
        .base_layer = range->baseArrayLayer,
        .layers = count_within(range->layerCount, range->baseArrayLayer, layers),
    };
}

static struct image_view view_of(const VkImageViewCreateInfo *info)
{
    static const struct {
        enum image_dimension dimension;
        bool is_arrayed;
    } types[] = {
        [VK_IMAGE_VIEW_TYPE_1D] = {IMAGE_1D, false},
        [VK_IMAGE_VIEW_TYPE_2D] = {IMAGE_2D, false},
        [VK_IMAGE_VIEW_TYPE_3D] = {IMAGE_3D, false},
        [VK_IMAGE_VIEW_TYPE_CUBE] = {IMAGE_CUBE, false},
        [VK_IMAGE_VIEW_TYPE_1D_ARRAY] = {IMAGE_1D, true},
        [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = {IMAGE_2D, true},
        [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = {IMAGE_CUBE, true},
    };
    const VkImageSubresourceRange *range = &info->subresourceRange;
    struct image_view view = icd_image_part(icd_image_of(info->image), range);
    view.dimension = types[info->viewType].dimension;
    view.is_arrayed = types[info->viewType].is_arrayed;

    const struct image_layout *layout = &view.image->layout;
    if (layout->is_volume && view.dimension != IMAGE_3D)
        view.layers = count_within(range->layerCount, range->baseArrayLayer,
                                   image_level_of(layout, view.base_level).depth);
    const VkComponentMapping from = info->components;
    const VkComponentSwizzle components[4] = {from.r, from.g, from.b, from.a};
    for (uint32_t i = 0; i < 4; i++)
        view.components[i] = (enum component)components[i];
    return view;
}

VkResult icd_CreateImageView(VkDevice handle, const VkImageViewCreateInfo *info,
                             UNUSED const VkAllocationCallbacks *allocator, VkImageView *out)
{
    struct icd_device *device = icd_device_of(handle);
    const struct pixel_format format =
        icd_format_for(device, info->format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, "image views");
    if (!format.vulkan)
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    struct icd_image_view *view = icd_object_create(device, sizeof *view, info->pNext);
    if (!view)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    view->view = view_of(info);
    view->view.format = format;
    view->attachment = view->view;
    view->attachment.aspects = aspects_of(&format);
    *out = icd_image_view_handle(view);
    return VK_SUCCESS;
}

void icd_DestroyImageView(VkDevice device, VkImageView view,
                          UNUSED const VkAllocationCallbacks *allocator)
{
    icd_object_destroy(icd_device_of(device), icd_image_view_of(view));
}
