/* Most images are copied straight from and to the memory's VkBuffer. Where Vulkan wants texels in
 * another shape, the host converts them through scratch memory. */
#include "driver/device/host/forms.h"

#include "driver/device/host/formats.h"
#include "driver/device/host/samples.h"

static struct use bytes_under(const struct host_image *image, bool writes)
{
    return (struct use){.memory = image->memory,
                        .offset = image->description->offset,
                        .size = image->size,
                        .writes = writes};
}

static bool lies_over(const struct host_image *image, const struct use *use)
{
    const struct use bytes = bytes_under(image, false);
    return uses_overlap(&bytes, use);
}

static void wait_for_writes(struct host *host, const struct host_memory *memory)
{
    if (memory->busy_until > host->recording.submissions)
        recording_finish(host);
}

/* Converted texels lie as a plane of depths or of colours with four channels, and then a plane of
 * stencil values. */
struct planes {
    uint64_t texels; /* 0 for an image that needs no converting */
    uint32_t main_bytes;
    uint64_t stencil_offset, size;
};

static struct planes planes_of(const struct host *host, const struct host_image *image)
{
    const struct pixel_format *format = &image->description->format;
    if (!(format->has_depth && format->has_stencil) && host_format(host, format) == format->vulkan)
        return (struct planes){0};
    const uint64_t texels = image->size / pixel_bytes(format);
    const uint32_t bytes = format_is_padded(format) ? pixel_bytes(format) : sizeof(uint32_t);
    return (struct planes){texels, bytes, texels * bytes, texels * (bytes + format->has_stencil)};
}

static void convert(const struct host_image *image, const struct planes *planes, uint8_t *bytes,
                    bool to_planes)
{
    const struct pixel_format *format = &image->description->format;
    uint8_t *texel = image->memory->mapped.bytes + image->description->offset;
    if (to_planes && !format->has_depth) {
        format_fill_channels(format, texel, bytes, planes->texels);
        return;
    }
    const size_t step = pixel_bytes(format);
    const size_t used =
        format->has_depth ? format_layout_of(format->texel.data)->width[0] / 8u : step;
    uint8_t *stencils = bytes + planes->stencil_offset;
    for (uint64_t i = 0; i < planes->texels; i++, texel += step, bytes += planes->main_bytes) {
        if (to_planes) {
            memset(bytes, 0, planes->main_bytes);
            memcpy(bytes, texel, used);
            stencils[i] = texel[used];
            continue;
        }
        memcpy(texel, bytes, used);
        if (format->has_stencil)
            texel[used] = stencils[i];
    }
}

static void record_copy(struct host *host, struct host_image *image, struct mapped_range range,
                        const struct planes *planes, bool to_image)
{
    const struct image_layout *layout = &image->description->layout;
    VkBufferImageCopy regions[2 * MAX_IMAGE_LEVELS];
    uint32_t count = 0;
    for (uint32_t level = 0; level < layout->levels; level++) {
        const uint64_t start = image_level_of(layout, level).offset;
        const uint64_t first_texel = start / layout->texel_bytes;
        FOR_EACH_BIT (bit, aspects_of(&image->description->format)) {
            const uint32_t aspect = 1u << bit;
            const uint64_t offset = !planes->texels ? start
                                    : aspect == ASPECT_STENCIL
                                        ? planes->stencil_offset + first_texel
                                        : planes->main_bytes * first_texel;
            regions[count++] = (VkBufferImageCopy){
                .bufferOffset = range.offset + offset,
                .imageSubresource = {aspect, level, 0, array_layers(layout)},
                .imageExtent = level_extent(layout, level),
            };
        }
    }
    const VkImageLayout wanted =
        to_image ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const struct use uses[] = {use_of_levels(image, 0, layout->levels, wanted, to_image),
                               bytes_under(image, !to_image)};
    recording_order(host, uses, COUNT_OF(uses));
    if (to_image)
        host->CmdCopyBufferToImage(host->commands, range.buffer, image->handle, wanted, count,
                                   regions);
    else
        host->CmdCopyImageToBuffer(host->commands, image->handle, wanted, range.buffer, count,
                                   regions);
}

static void load_image(struct host *host, struct host_image *image)
{
    const struct planes planes = planes_of(host, image);
    const struct use bytes = bytes_under(image, false);
    if (image->description->layout.samples > 1) {
        wait_for_writes(host, image->memory);
        samples_load(host, image);
    } else if (planes.texels) {
        wait_for_writes(host, image->memory);
        const struct mapped_range scratch = cache_scratch(host, planes.size);
        convert(image, &planes, scratch.bytes, true);
        record_copy(host, image, scratch, &planes, true);
    } else {
        record_copy(host, image, mapped_range_of(&bytes), &planes, true);
    }
    image->age = IMAGE_IS_CURRENT;
}

static void store_image(struct host *host, struct host_image *image)
{
    const struct planes planes = planes_of(host, image);
    const struct use bytes = bytes_under(image, true);
    if (image->description->layout.samples > 1) {
        samples_store(host, image);
    } else if (planes.texels) {
        const struct mapped_range scratch = cache_scratch(host, planes.size);
        record_copy(host, image, scratch, &planes, false);
        recording_finish(host);
        convert(image, &planes, scratch.bytes, false);
    } else {
        record_copy(host, image, mapped_range_of(&bytes), &planes, false);
    }
    image->age = IMAGE_IS_CURRENT;
}

static void refresh_bytes(struct host *host, const struct use *use)
{
    if (queries_will_write(host, use))
        recording_finish(host);
    for (struct host_image *image = use->memory->images; image; image = image->next)
        if (image->age == IMAGE_IS_NEWER && lies_over(image, use))
            store_image(host, image);
}

static void refresh(struct host *host, const struct use *use)
{
    if (!use->image) {
        refresh_bytes(host, use);
    } else if (use->image->age == IMAGE_IS_OLDER) {
        const struct use bytes = bytes_under(use->image, false);
        refresh_bytes(host, &bytes);
        if (use->replaces)
            use->image->age = IMAGE_IS_CURRENT;
        else
            load_image(host, use->image);
    }
}

static void note_write(const struct use *use)
{
    const struct use bytes = use->image ? bytes_under(use->image, true) : *use;
    for (struct host_image *image = use->memory->images; image; image = image->next)
        if (lies_over(image, &bytes))
            image->age = image == use->image ? IMAGE_IS_NEWER : IMAGE_IS_OLDER;
}

/* Only one of the two results could be kept. */
static void check_written_once(struct host *host, const struct use *use, const struct use *uses,
                               uint32_t count)
{
    for (const struct use *other = uses; other < uses + count; other++)
        if (other->writes && other->image != use->image && lies_over(use->image, other))
            host_forbids(host, "writing '%s' as an image and in another form at once",
                         object_name(&use->image->description->object));
}

void forms_prepare(struct host *host, const struct use *uses, uint32_t count)
{
    for (const struct use *use = uses; use < uses + count; use++) {
        if (use->writes && use->image)
            check_written_once(host, use, uses, count);
        refresh(host, use);
    }
    for (const struct use *use = uses; use < uses + count; use++)
        if (use->is_by_host)
            wait_for_writes(host, use->memory);
    recording_order(host, uses, count);
    for (const struct use *use = uses; use < uses + count; use++)
        if (use->writes)
            note_write(use);
}

uint8_t *forms_map(struct host *host, struct use use)
{
    refresh_bytes(host, &use);
    if (use.writes) {
        recording_finish(host);
        note_write(&use);
    }
    wait_for_writes(host, use.memory);
    return mapped_range_of(&use).bytes;
}

void forms_discard(struct host_memory *memory)
{
    for (struct host_image *image = memory->images; image; image = image->next)
        image->age = IMAGE_IS_OLDER;
}

void forms_preload(struct host *host)
{
    for (const struct host_memory *memory = host->memories; memory; memory = memory->next)
        for (struct host_image *image = memory->images; image; image = image->next)
            if (image->usage && image->description->layout.samples == 1)
                refresh(host, &(struct use){.image = image});
}
