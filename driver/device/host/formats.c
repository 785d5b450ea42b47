#include "driver/device/host/formats.h"

VkFormatProperties host_format_properties(const struct host *host, VkFormat format)
{
    VkFormatProperties properties;
    host->GetPhysicalDeviceFormatProperties(host->physical_device, format, &properties);
    return properties;
}

bool format_is_widened(const struct host *host, const struct pixel_format *format)
{
    enum { WANTED = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT };
    if (format->vulkan != VK_FORMAT_R8_SRGB && format->vulkan != VK_FORMAT_R8G8_SRGB)
        return false;
    return (host_format_properties(host, format->vulkan).optimalTilingFeatures & WANTED) != WANTED;
}

VkFormat host_format(const struct host *host, const struct pixel_format *format)
{
    if (format_is_widened(host, format))
        return VK_FORMAT_R8G8B8A8_SRGB;
    if (!format_is_padded(format))
        return format->vulkan;
    switch (format->texel.data) {
    case DATA_FORMAT_8_8_8_8:
        return format->vulkan + VK_FORMAT_R8G8B8A8_UNORM - VK_FORMAT_R8G8B8_UNORM;
    case DATA_FORMAT_16_16_16_16:
        return format->vulkan + VK_FORMAT_R16G16B16A16_UNORM - VK_FORMAT_R16G16B16_UNORM;
    default: return format->vulkan + VK_FORMAT_R32G32B32A32_UINT - VK_FORMAT_R32G32B32_UINT;
    }
}

bool host_has_image_format(const struct host *host, const struct pixel_format *format,
                           VkFormatFeatureFlags features)
{
    const VkFormatProperties properties = host_format_properties(host, host_format(host, format));
    return (properties.optimalTilingFeatures & features) == features;
}

void host_need_image_format(struct host *host, const struct pixel_format *format,
                            VkFormatFeatureFlags feature, const char *purpose)
{
    if (!host_has_image_format(host, format, feature))
        host_lacks(host, "%s for %s", format->name, purpose);
}

VkFormatFeatureFlags format_features_for(const struct pixel_format *format, VkImageUsageFlags usage)
{
    const VkImageUsageFlags attachments = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                          VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    const VkFormatFeatureFlags attached = pixel_is_depth_stencil(format)
                                              ? VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
                                              : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
    return (usage & VK_IMAGE_USAGE_SAMPLED_BIT ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT : 0u) |
           (usage & VK_IMAGE_USAGE_STORAGE_BIT ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : 0u) |
           (usage & attachments ? attached : 0u);
}

void format_fill_channels(const struct pixel_format *format, const uint8_t *from, uint8_t *to,
                          uint64_t count)
{
    const size_t bytes = pixel_bytes(format);
    const uint32_t bits = format_layout_of(format->texel.data)->width[0];
    const uint32_t one =
        channel_encode(channel_number_format(format->texel, 3), bits, format_one(format->texel));
    const size_t width = bits / 8;
    for (uint64_t i = 0; i < count; i++, from += bytes, to += 4 * width) {
        memset(to, 0, 3 * width);
        memcpy(to, from, format->channels * width);
        memcpy(to + 3 * width, &one, width);
    }
}
