/* Buffers and images, and the copies that keep a buffer's two forms in step. */
#include "driver/device/host/context.h"

static bool is_padded(const struct pixel_format *format)
{
    return format->channels == 3 && !format->is_packed;
}

/* Few devices have sRGB with one or two channels. */
static bool is_widened(const struct pixel_format *format)
{
    return format->texel.number == NUMBER_FORMAT_SRGB && format->channels < 3;
}

/* A scene pads three channels to four, so that is what the device is told it has. */
VkFormat device_format(const struct pixel_format *format)
{
    if (is_widened(format))
        return VK_FORMAT_R8G8B8A8_SRGB;
    if (!is_padded(format))
        return format->vulkan;
    switch (format->texel.data) {
    case DATA_FORMAT_8_8_8_8:
        return format->vulkan + VK_FORMAT_R8G8B8A8_UNORM - VK_FORMAT_R8G8B8_UNORM;
    case DATA_FORMAT_16_16_16_16:
        return format->vulkan + VK_FORMAT_R16G16B16A16_UNORM - VK_FORMAT_R16G16B16_UNORM;
    default: return format->vulkan + VK_FORMAT_R32G32B32A32_UINT - VK_FORMAT_R32G32B32_UINT;
    }
}

VkImageAspectFlags aspects_of(const struct pixel_format *format)
{
    if (!pixel_is_depth_stencil(format))
        return VK_IMAGE_ASPECT_COLOR_BIT;
    return (format->has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0u) |
           (format->has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0u);
}

void require_format(const struct vulkan *vk, VkFormat format, const char *name,
                    VkFormatFeatureFlags buffer_feature)
{
    VkFormatProperties properties;
    vk->GetPhysicalDeviceFormatProperties(vk->physical_device, format, &properties);
    if (!(properties.bufferFeatures & buffer_feature))
        device_lacks(vk, "%s for %s buffers", name,
                     buffer_feature == VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT ? "vertex" : "texel");
}

static VkDeviceMemory allocate(struct vulkan *vk, const VkMemoryRequirements *requirements,
                               VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties properties;
    vk->GetPhysicalDeviceMemoryProperties(vk->physical_device, &properties);
    FOR_EACH_BIT (type, requirements->memoryTypeBits) {
        if ((properties.memoryTypes[type].propertyFlags & flags) != flags)
            continue;
        const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL,
                                           requirements->size, type};
        VkDeviceMemory memory;
        CALL(vk, AllocateMemory, vk->device, &info, NULL, &memory);
        keep_object(vk, VK_OBJECT_TYPE_DEVICE_MEMORY, &memory);
        return memory;
    }
    device_lacks(vk, "a suitable kind of memory");
}

/* Where the device wants texels in another form, that form lies after the scene's bytes: a plane
 * of words, which are depths or widened colours, and a plane of stencil values. */
struct planes {
    uint32_t texels; /* 0 for a format that needs none */
    uint32_t word_offset, stencil_offset;
};

static struct planes planes_of(const struct scene_buffer *buffer)
{
    const struct pixel_format *format = &buffer->type.format;
    const uint32_t texels = (format->has_depth && format->has_stencil) || is_widened(format)
                                ? buffer->size / buffer->type.size
                                : 0;
    const uint32_t start = round_up(buffer->size, IMAGE_ALIGNMENT);
    return (struct planes){texels, start, start + 4 * texels};
}

VkDescriptorBufferInfo texel_range(const struct vulkan *vk, const struct bound_resource *resource)
{
    const struct scene_buffer *buffer = resource->buffer;
    const struct pixel_format *format = &buffer->type.format;
    const uint32_t bytes = pixel_bytes(format), count = bound_bytes(resource) / bytes;
    VkBuffer handle = vk->buffers[buffer->index].buffer;
    if (!is_widened(format))
        return (VkDescriptorBufferInfo){handle, resource->offset, count * bytes};
    if (buffer->is_written)
        device_lacks(vk, "%s texel buffers that are also written", format->name);
    return (VkDescriptorBufferInfo){
        handle, planes_of(buffer).word_offset + resource->offset / bytes * 4, count * 4};
}

static void create_buffer(struct vulkan *vk, const struct scene_buffer *buffer)
{
    struct device_buffer *device_buffer = &vk->buffers[buffer->index];
    const struct planes planes = planes_of(buffer);
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = round_up(MAX(planes.stencil_offset + planes.texels, MAX_PUSH_CONSTANT_BYTES), 16),
        .usage = VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT - 1, /* every usage before that one */
    };
    CREATE(vk, Buffer, BUFFER, &info, &device_buffer->buffer);
    VkMemoryRequirements requirements;
    vk->GetBufferMemoryRequirements(vk->device, device_buffer->buffer, &requirements);
    VkDeviceMemory memory =
        allocate(vk, &requirements,
                 VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CALL(vk, BindBufferMemory, vk->device, device_buffer->buffer, memory, 0);
    void *bytes;
    CALL(vk, MapMemory, vk->device, memory, 0, VK_WHOLE_SIZE, 0, &bytes);
    device_buffer->bytes = memset(bytes, 0, info.size);
}

static VkImageSubresourceRange whole_image(const struct scene_buffer *image)
{
    return (VkImageSubresourceRange){aspects_of(&image->type.format), 0, VK_REMAINING_MIP_LEVELS, 0,
                                     VK_REMAINING_ARRAY_LAYERS};
}

static VkImageCreateInfo describe_image(const struct scene_buffer *image, VkImageUsageFlags usage)
{
    const struct image_layout *layout = &image->layout;
    const bool is_cube = image->dimension == IMAGE_CUBE;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT
                 : layout->is_volume && image->is_attachment
                     ? VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT
                     : 0,
        .imageType = is_cube ? VK_IMAGE_TYPE_2D : (VkImageType)image->dimension,
        .format = device_format(&image->type.format),
        .extent = {layout->width, layout->height, layout->is_volume ? layout->depth : 1},
        .mipLevels = layout->levels,
        .arrayLayers = layout->is_volume ? 1 : layout->depth,
        .samples = layout->samples,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

static void create_image(struct vulkan *vk, const struct scene_buffer *image)
{
    struct device_buffer *device_buffer = &vk->buffers[image->index];
    const VkImageCreateInfo info = describe_image(image, device_buffer->image_usage);
    VkImageFormatProperties limits;
    if (vk->GetPhysicalDeviceImageFormatProperties(vk->physical_device, info.format, info.imageType,
                                                   info.tiling, info.usage, info.flags,
                                                   &limits) != VK_SUCCESS ||
        !(limits.sampleCounts & info.samples) || info.extent.width > limits.maxExtent.width ||
        info.extent.height > limits.maxExtent.height ||
        info.extent.depth > limits.maxExtent.depth || info.arrayLayers > limits.maxArrayLayers)
        device_lacks(vk, "%s images of %u by %u with %u sample%s, as '%s' is used",
                     image->type.format.name, info.extent.width, info.extent.height, info.samples,
                     info.samples == 1 ? "" : "s", image->name);
    CREATE(vk, Image, IMAGE, &info, &device_buffer->image);
    VkMemoryRequirements requirements;
    vk->GetImageMemoryRequirements(vk->device, device_buffer->image, &requirements);
    CALL(vk, BindImageMemory, vk->device, device_buffer->image,
         allocate(vk, &requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0);

    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = device_buffer->image,
        .subresourceRange = whole_image(image),
    };
    vk->CmdPipelineBarrier(begin_command(vk), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    device_buffer->image_is_stale = true;
    use_as_image(vk, image, false);
}

static void note_uses(struct vulkan *vk, const struct scene_pipeline *pipeline)
{
    FOR_EACH (binding, pipeline->bindings) {
        FOR_EACH (element, binding->elements) {
            if (binding_is_image(binding->kind))
                vk->buffers[element->buffer->index].image_usage |= binding_is_storage(binding->kind)
                                                                       ? VK_IMAGE_USAGE_STORAGE_BIT
                                                                       : VK_IMAGE_USAGE_SAMPLED_BIT;
            if (binding_is_texel_buffer(binding->kind))
                vk->buffers[element->buffer->index].is_texel_buffer = true;
        }
    }
}

void create_device_buffers(struct vulkan *vk)
{
    const struct scene *scene = vk->engine.scene;
    vk->buffers = NEW_ARRAY(vk->engine.arena, struct device_buffer, scene->buffers.count);
    FOR_EACH (pipeline, scene->pipelines)
        note_uses(vk, *pipeline);
    FOR_EACH (each, scene->buffers) {
        const struct scene_buffer *buffer = *each;
        VkImageUsageFlags *usage = &vk->buffers[buffer->index].image_usage;
        if (buffer->is_attachment)
            *usage |= pixel_is_depth_stencil(&buffer->type.format)
                          ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                          : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        create_buffer(vk, buffer);
        if (*usage)
            create_image(vk, buffer);
    }
    submit_and_wait(vk);
}

static void move_planes(const struct scene_buffer *image, uint8_t *bytes, bool to_planes)
{
    const struct planes planes = planes_of(image);
    const struct pixel_format *format = &image->type.format;
    const size_t used = is_widened(format)                       ? format->channels
                        : format->texel.data == DATA_FORMAT_8_24 ? 3
                                                                 : 4;
    for (size_t i = 0; i < planes.texels; i++) {
        uint8_t *texel = bytes + i * image->type.size, *word = bytes + planes.word_offset + 4 * i;
        uint8_t *stencil = bytes + planes.stencil_offset + i;
        memcpy(to_planes ? word : texel, to_planes ? texel : word, used);
        if (is_widened(format))
            word[3] = UINT8_MAX;
        else
            memcpy(to_planes ? stencil : texel + used, to_planes ? texel + used : stencil, 1);
    }
}

static void record_copy(struct vulkan *vk, const struct scene_buffer *image, bool to_image)
{
    const struct device_buffer *both = &vk->buffers[image->index];
    const struct image_layout *layout = &image->layout;
    const struct planes planes = planes_of(image);
    VkBufferImageCopy regions[2 * MAX_IMAGE_LEVELS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->levels; i++) {
        const struct image_level level = image_level_of(layout, i);
        const uint64_t first_texel = level.offset / layout->texel_bytes;
        FOR_EACH_BIT (bit, aspects_of(&image->type.format)) {
            const VkImageAspectFlags aspect = 1u << bit;
            regions[count++] = (VkBufferImageCopy){
                .bufferOffset = !planes.texels ? level.offset
                                : aspect != VK_IMAGE_ASPECT_STENCIL_BIT
                                    ? planes.word_offset + 4 * first_texel
                                    : planes.stencil_offset + first_texel,
                .imageSubresource = {aspect, i, 0, layout->is_volume ? 1 : level.depth},
                .imageExtent = {level.width, level.height, layout->is_volume ? level.depth : 1},
            };
        }
    }
    if (to_image)
        vk->CmdCopyBufferToImage(begin_command(vk), both->buffer, both->image,
                                 VK_IMAGE_LAYOUT_GENERAL, count, regions);
    else
        vk->CmdCopyImageToBuffer(begin_command(vk), both->image, VK_IMAGE_LAYOUT_GENERAL,
                                 both->buffer, count, regions);
}

/* Nothing can be copied into a multisampled image, but it can be cleared. */
static void record_fill(struct vulkan *vk, const struct scene_buffer *image)
{
    const struct device_buffer *both = &vk->buffers[image->index];
    const struct pixel_format *format = &image->type.format;
    if (memcmp(both->bytes, both->bytes + image->type.size, image->size - image->type.size) != 0)
        device_lacks(vk, "a way to load the samples of '%s'", image->name);
    const VkImageSubresourceRange range = whole_image(image);
    uint32_t sources[SWIZZLE_W + 1] = {[SWIZZLE_ONE] = format_one(format->texel)};
    const uint32_t *channels = &sources[SWIZZLE_X];
    texel_unpack(format->texel, both->bytes, &sources[SWIZZLE_X]);
    if (pixel_is_depth_stencil(format)) {
        const VkClearDepthStencilValue value = {float_from_bits(channels[0]),
                                                channels[stencil_channel(format)]};
        vk->CmdClearDepthStencilImage(begin_command(vk), both->image, VK_IMAGE_LAYOUT_GENERAL,
                                      &value, 1, &range);
        return;
    }
    VkClearColorValue value;
    for (uint32_t i = 0; i < 4; i++)
        value.uint32[i] = sources[format->swizzle[i]];
    vk->CmdClearColorImage(begin_command(vk), both->image, VK_IMAGE_LAYOUT_GENERAL, &value, 1,
                           &range);
}

void use_as_image(struct vulkan *vk, const struct scene_buffer *buffer, bool writes)
{
    struct device_buffer *both = &vk->buffers[buffer->index];
    if (both->image_is_stale) {
        submit_and_wait(vk);
        move_planes(buffer, both->bytes, true);
        if (buffer->layout.samples > 1)
            record_fill(vk, buffer);
        else
            record_copy(vk, buffer, true);
    }
    both->image_is_stale = false;
    both->buffer_is_stale |= writes;
}

void use_as_buffer(struct vulkan *vk, const struct scene_buffer *buffer, bool writes)
{
    struct device_buffer *both = &vk->buffers[buffer->index];
    if (both->buffer_is_stale) {
        if (buffer->layout.samples > 1)
            device_lacks(vk, "a way to read the samples of '%s' back; bind a resolve target",
                         buffer->name);
        record_copy(vk, buffer, false);
        submit_and_wait(vk);
        move_planes(buffer, both->bytes, false);
    }
    both->buffer_is_stale = false;
    both->image_is_stale |= writes;
}

/* A texel buffer has no swizzle, so the padding must hold the one that a shader expects. */
static void pad_with_ones(const struct scene_buffer *buffer, uint8_t *bytes)
{
    const struct texel_format format = buffer->type.format.texel;
    const uint32_t width = pixel_bytes(&buffer->type.format) / 4;
    const uint32_t one =
        channel_encode(channel_number_format(format, 3), 8 * width, format_one(format));
    for (uint32_t at = 3 * width; at < buffer->size; at += 4 * width)
        memcpy(bytes + at, &one, width);
}

void upload_buffer(struct vulkan *vk, const struct scene_buffer *buffer)
{
    struct device_buffer *both = &vk->buffers[buffer->index];
    if (both->is_texel_buffer)
        move_planes(buffer, both->bytes, true);
    if (both->is_texel_buffer && is_padded(&buffer->type.format))
        pad_with_ones(buffer, both->bytes);
    if (!both->image)
        return;
    both->image_is_stale = true;
    use_as_image(vk, buffer, false);
    submit_and_wait(vk);
}
