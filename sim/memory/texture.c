/* What can be worked out from descriptors before any lane is looked at. */
#include "sim/memory/texture.h"

#include <math.h>

#include "base/bits.h"
#include "isa/state/blocks.h"

struct texel_codec texel_codec_of(struct texel_format format)
{
    struct texel_codec codec = {.format = format, .divisor = {1, 1, 1, 1}};
    if (format_exists(format))
        codec.layout = *format_layout_of(format.data);
    for (uint32_t channel = 0; channel < codec.layout.channels; channel++) {
        enum number_format number = channel_number_format(format, channel);
        codec.number[channel] = number;
        if (number == NUMBER_FORMAT_UNORM || number == NUMBER_FORMAT_SNORM)
            codec.divisor[channel] = (float)low_bits(codec.layout.width[channel] -
                                                     (number == NUMBER_FORMAT_SNORM ? 1u : 0));
    }
    return codec;
}

static uint32_t dimensions_of(enum image_type type)
{
    if (type == IMAGE_TYPE_1D || type == IMAGE_TYPE_1D_ARRAY)
        return 1;
    return type == IMAGE_TYPE_3D ? 3 : 2;
}

static bool is_plain_picture(const struct image_descriptor *view,
                             const struct sampler_descriptor *sampler)
{
    uint32_t selected = 0;
    for (uint32_t i = 0; i < 4; i++)
        selected |= 1u << view->swizzle[i];
    return view->type == IMAGE_TYPE_2D && view->format.data == DATA_FORMAT_8_8_8_8 &&
           view->format.number == NUMBER_FORMAT_UNORM && selected == 0xfu << SWIZZLE_X &&
           view->samples == 1 && view->base_level == view->last_level && view->base_layer == 0 &&
           sampler->min_filter == TEXEL_FILTER_LINEAR &&
           sampler->mag_filter == TEXEL_FILTER_LINEAR &&
           MAX(sampler->wrap[0], sampler->wrap[1]) < WRAP_HALF_BORDER &&
           sampler->reduction == REDUCTION_BLEND && !sampler->unnormalized &&
           !sampler->anisotropy_log2;
}

void texture_prepare(struct texture *texture, const struct image_descriptor *image,
                     const struct sampler_descriptor *sampler)
{
    *texture = (struct texture){.image = *image, .dimensions = dimensions_of(image->type)};
    if (sampler) {
        texture->sampler = *sampler;
        if (format_is_integer(image->format) || sampler->unnormalized ||
            sampler->reduction != REDUCTION_BLEND)
            texture->sampler.anisotropy_log2 = 0;
    }
    struct image_descriptor *view = &texture->image;
    view->height = texture->dimensions == 1 ? 1 : MAX(view->height, 1);
    view->depth = MAX(view->depth, 1);
    view->samples = MAX(view->samples, 1);
    view->last_level = MIN(view->last_level, MAX_IMAGE_LEVELS - 1);
    view->base_level = MIN(view->base_level, view->last_level);
    view->base_layer = view->type == IMAGE_TYPE_3D ? 0 : MIN(view->base_layer, view->depth - 1);
    if (view->type == IMAGE_TYPE_3D || !view->layers ||
        view->layers > view->depth - view->base_layer)
        view->layers = view->depth - view->base_layer;
    if (view->type < IMAGE_TYPE_1D || view->format.data == DATA_FORMAT_INVALID)
        return;

    struct image_layout layout = image_layout_of(view);
    uint64_t bytes = image_bytes(&layout);
    if (!format_exists(view->format)) {
        texture->unsupported = "an image format that is planar or unknown";
    } else if (bytes > INT32_MAX) {
        texture->unsupported = "an image of 2 GiB or more";
    } else {
        texture->codec =
            texel_codec_of(layout.block_shift ? block_texel_format(view->format) : view->format);
        texture->block_shift = layout.block_shift;
        texture->block_bytes = layout.texel_bytes;
        texture->bytes = (uint32_t)bytes;
        for (uint32_t level = 0; level <= view->last_level; level++)
            texture->level_offsets[level] = (uint32_t)image_level_of(&layout, level).offset;
        texture->is_plain_picture = sampler && is_plain_picture(view, sampler);
    }
}

/* R, G, B and A. */
static void read_border_color(struct memory_port *port, const struct texture *texture,
                              uint64_t lanes, uint32_t color[4])
{
    const enum border_color border = texture->sampler.border;
    const uint32_t one = format_one(texture->codec.format);
    color[0] = color[1] = color[2] = border == BORDER_OPAQUE_WHITE ? one : 0;
    color[3] = border == BORDER_TRANSPARENT_BLACK ? 0 : one;
    if (border != BORDER_TABLE || !lanes)
        return;
    const uint32_t address =
        (uint32_t)port->border_table + texture->sampler.border_index * BORDER_COLOR_BYTES;
    const struct gpu_span span = gpu_memory_span(port->memory, address);
    if (!port->border_table || span.size < BORDER_COLOR_BYTES) {
        port->faulted = true;
        port->fault_address = address;
        port->fault_lane = lowest_bit(lanes);
        return;
    }
    if (port->journal && !port->faulted)
        port->faulted = !journal_note_read(port->journal, span, BORDER_COLOR_BYTES);
    memcpy(color, span.data, BORDER_COLOR_BYTES);
}

void texture_border(struct memory_port *port, const struct texture *texture, uint64_t lanes,
                    uint32_t channels[4])
{
    const struct texel_codec *codec = &texture->codec;
    uint32_t color[4];
    read_border_color(port, texture, lanes, color);
    for (uint32_t channel = 0; channel < codec->layout.channels; channel++) {
        const enum number_format number = codec->number[channel];
        channels[channel] = color[border_component_of(texture->image.border_swizzle, channel)];
        if (number == NUMBER_FORMAT_UNORM || number == NUMBER_FORMAT_SNORM ||
            number == NUMBER_FORMAT_SRGB) {
            const float lowest = number == NUMBER_FORMAT_SNORM ? -1 : 0;
            const float value = fminf(fmaxf(float_from_bits(channels[channel]), lowest), 1);
            channels[channel] = float_bits(value * codec->divisor[channel]);
        }
    }
}

void texture_size(const struct texture *texture, uint32_t level, uint32_t size[4])
{
    const struct image_descriptor *image = &texture->image;
    size[0] = size[1] = size[2] = 0;
    size[3] = texture->bytes ? image->last_level - image->base_level + 1 : 0;
    if (level >= size[3])
        return;
    level += image->base_level;
    size[0] = MAX(image->width >> level, 1);
    size[1] = image->type == IMAGE_TYPE_1D_ARRAY ? image->layers : MAX(image->height >> level, 1);
    size[2] = image->type == IMAGE_TYPE_3D ? MAX(image->depth >> level, 1) : image->layers;
}
