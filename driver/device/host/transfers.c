#include "driver/device/host/transfers.h"

#include "driver/device/host/blit_on_host.h"
#include "driver/device/host/formats.h"
#include "driver/device/host/forms.h"
#include "driver/device/host/passes.h"

/* The use that a command makes of a box, and where the box lies in Vulkan's terms. */
struct placed_box {
    struct use use;
    VkImageSubresourceLayers layers;
    VkOffset3D corners[2];
};

static struct placed_box place_box(struct host *host, const struct image_box *box, bool writes)
{
    struct placed_box placed = {
        use_of_levels(host_image_of(host, box->image), box->level, 1,
                      writes ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
                             : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                      writes),
        {box->aspects, box->level, (uint32_t)box->z, (uint32_t)box->depth},
        {{box->x, box->y, 0}, {box->x + box->width, box->y + box->height, 1}},
    };
    if (box->image->layout.is_volume) {
        placed.layers.baseArrayLayer = 0;
        placed.layers.layerCount = 1;
        placed.corners[0].z = box->z;
        placed.corners[1].z = box->z + box->depth;
    }
    return placed;
}

static VkExtent3D extent_of(const struct placed_box *box)
{
    const VkOffset3D *corners = box->corners;
    return (VkExtent3D){(uint32_t)(corners[1].x - corners[0].x),
                        (uint32_t)(corners[1].y - corners[0].y),
                        (uint32_t)(corners[1].z - corners[0].z)};
}

/* A box's image and its layout, as the arguments that each command takes. */
#define IMAGE_IN(box) (box).use.image->handle, (box).use.image->layouts[(box).use.base_level]

static void prepare_transfer(struct host *host, const struct image_transfer *transfer,
                             struct placed_box *from, struct placed_box *to)
{
    *from = place_box(host, &transfer->from, false);
    *to = place_box(host, &transfer->to, true);
    forms_prepare(host, (const struct use[]){from->use, to->use}, 2);
}

static void need_own_bits(struct host *host, const struct image *image)
{
    if (format_is_widened(host, &image->format))
        host_lacks(host, "%s for copies", image->format.name);
}

void transfers_copy_image(struct host *host, const struct command *command)
{
    const struct image_transfer *transfer = &command->transfer;
    if (transfer->from.image->format.vulkan != transfer->to.image->format.vulkan) {
        need_own_bits(host, transfer->from.image);
        need_own_bits(host, transfer->to.image);
    }
    struct placed_box from, to;
    prepare_transfer(host, transfer, &from, &to);
    VkImageCopy region = {from.layers, from.corners[0], to.layers, to.corners[0], extent_of(&from)};
    region.extent.depth = MAX(region.extent.depth, extent_of(&to).depth);
    host->CmdCopyImage(host->commands, IMAGE_IN(from), IMAGE_IN(to), 1, &region);
}

static bool can_blit(const struct host *host, const struct image_transfer *transfer)
{
    const struct pixel_format *from = &transfer->from.image->format;
    const VkFormatFeatureFlags filter =
        transfer->is_linear ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0;
    return !(transfer->is_linear && pixel_is_depth_stencil(from)) &&
           host_has_image_format(host, from, VK_FORMAT_FEATURE_BLIT_SRC_BIT | filter) &&
           host_has_image_format(host, &transfer->to.image->format, VK_FORMAT_FEATURE_BLIT_DST_BIT);
}

void transfers_blit(struct host *host, const struct command *command)
{
    const struct image_transfer *transfer = &command->transfer;
    const struct pixel_format *source = &transfer->from.image->format;
    if (!can_blit(host, transfer)) {
        if (format_is_integer(source->texel) || format_is_compressed(source->texel) ||
            (transfer->from.aspects & ASPECT_STENCIL))
            host_lacks(host, "blits from %s to %s", source->name, transfer->to.image->format.name);
        blit_on_host(host, transfer);
        return;
    }
    struct placed_box from, to;
    prepare_transfer(host, transfer, &from, &to);
    const VkImageBlit region = {
        from.layers, {from.corners[0], from.corners[1]}, to.layers, {to.corners[0], to.corners[1]}};
    host->CmdBlitImage(host->commands, IMAGE_IN(from), IMAGE_IN(to), 1, &region,
                       transfer->is_linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
}

static bool reinterprets(const struct image_box *box, const struct pixel_format *format)
{
    return format && format->vulkan != box->image->format.vulkan;
}

void transfers_resolve(struct host *host, const struct command *command)
{
    const struct image_transfer *transfer = &command->transfer;
    const struct pixel_format *from_format =
        transfer->from_format ? transfer->from_format : &transfer->from.image->format;
    const struct pixel_format *to_format =
        transfer->to_format ? transfer->to_format : &transfer->to.image->format;
    if (transfer->from.aspects != ASPECT_COLOR)
        diag_throw(&host->diag, STATUS_UNSUPPORTED,
                   "unsupported: resolving depth or stencil on --engine vulkan");
    if (from_format->vulkan != to_format->vulkan)
        host_forbids(host, "resolving %s to %s", from_format->name, to_format->name);
    if (reinterprets(&transfer->from, from_format) || reinterprets(&transfer->to, to_format)) {
        pass_resolve(host, transfer, to_format);
        return;
    }
    host_need_image_format(host, to_format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, "resolves");
    struct placed_box from, to;
    prepare_transfer(host, transfer, &from, &to);
    const VkImageResolve region = {from.layers, from.corners[0], to.layers, to.corners[0],
                                   extent_of(&from)};
    host->CmdResolveImage(host->commands, IMAGE_IN(from), IMAGE_IN(to), 1, &region);
}

void transfers_copy_texels(struct host *host, const struct command *command)
{
    const struct buffer_image_copy *copy = &command->buffer_image_copy;
    const bool to_image = command->kind == COMMAND_COPY_TO_IMAGE;
    need_own_bits(host, copy->image.image);
    const struct placed_box box = place_box(host, &copy->image, to_image);
    const struct use bytes = use_of_range(host, &copy->buffer, !to_image);
    forms_prepare(host, (const struct use[]){box.use, bytes}, 2);
    const VkBufferImageCopy region = {bytes.offset, copy->row_length, copy->image_height,
                                      box.layers,   box.corners[0],   extent_of(&box)};
    VkBuffer buffer = bytes.memory->mapped.buffer;
    if (to_image)
        host->CmdCopyBufferToImage(host->commands, buffer, IMAGE_IN(box), 1, &region);
    else
        host->CmdCopyImageToBuffer(host->commands, IMAGE_IN(box), buffer, 1, &region);
}

void transfers_record_clear(struct host *host, const struct host_image *image,
                            const VkImageSubresourceRange *range, const struct clear_value *value)
{
    const VkImageLayout layout = image->layouts[range->baseMipLevel];
    const VkClearValue clear = pass_clear_value(host, value, range->aspectMask);
    if (range->aspectMask == ASPECT_COLOR)
        host->CmdClearColorImage(host->commands, image->handle, layout, &clear.color, 1, range);
    else
        host->CmdClearDepthStencilImage(host->commands, image->handle, layout, &clear.depthStencil,
                                        1, range);
}

void transfers_clear_image(struct host *host, const struct command *command)
{
    const struct image_view *view = command->image_clear.view;
    const struct image_layout *layout = &view->image->layout;
    if (view->format.vulkan != view->image->format.vulkan)
        host_forbids(host, "clearing a %s image as %s outside a render pass",
                     view->image->format.name, view->format.name);
    const VkImageSubresourceRange range = {view->aspects, view->base_level, view->levels,
                                           layout->is_volume ? 0 : view->base_layer,
                                           layout->is_volume ? 1 : view->layers};
    struct use use = use_of_levels(host_image_of(host, view->image), view->base_level, view->levels,
                                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, true);
    use.replaces = view->aspects == aspects_of(&view->format) && view->levels == layout->levels &&
                   range.layerCount == array_layers(layout);
    forms_prepare(host, &use, 1);
    transfers_record_clear(host, use.image, &range, &command->image_clear.value);
}

static void record_buffer_copy(struct host *host, struct mapped_range from, const struct use *to)
{
    host->CmdCopyBuffer(host->commands, from.buffer, to->memory->mapped.buffer, 1,
                        &(VkBufferCopy){from.offset, to->offset, to->size});
}

void transfers_copy_buffer(struct host *host, const struct command *command)
{
    const struct use from = use_of_range(host, &command->buffer_copy.from, false);
    const struct use to = use_of_range(host, &command->buffer_copy.to, true);
    if (uses_overlap(&from, &to)) {
        const uint8_t *bytes = forms_map(host, from);
        memmove(forms_map(host, to), bytes, to.size);
    } else if (to.size) {
        forms_prepare(host, (const struct use[]){from, to}, 2);
        record_buffer_copy(host, mapped_range_of(&from), &to);
    }
}

void transfers_write_buffer(struct host *host, const struct command *command)
{
    const struct buffer_write *write = &command->buffer_write;
    const struct use to = use_of_range(host, &write->to, true);
    if (to.size == 0)
        return;
    forms_prepare(host, &to, 1);
    if (!write->data && (to.offset | to.size) % sizeof write->word == 0) {
        host->CmdFillBuffer(host->commands, to.memory->mapped.buffer, to.offset, to.size,
                            write->word);
        return;
    }
    const struct mapped_range staged = cache_scratch(host, to.size);
    if (write->data)
        memcpy(staged.bytes, write->data, to.size);
    for (uint64_t at = 0; !write->data && at < to.size; at += sizeof write->word)
        memcpy(staged.bytes + at, &write->word, MIN(sizeof write->word, to.size - at));
    record_buffer_copy(host, staged, &to);
}
