#include "driver/device/simulator/transfers.h"

#include "driver/device/simulator/queue.h"
#include "driver/device/simulator/surfaces.h"
#include "sim/reference/reference.h"

/* Clears */

static void clear_surface(struct simulator *simulator, struct surface surface, uint32_t width,
                          uint32_t height, uint32_t samples, uint32_t aspects,
                          const struct clear_value *value)
{
    struct gpu_clear clear = {
        .framebuffer = {width, height, .samples = samples},
        .color_targets = aspects == ASPECT_COLOR,
        .clears_depth = aspects & ASPECT_DEPTH,
        .clears_stencil = aspects & ASPECT_STENCIL,
        .depth = value->depth,
        .stencil = value->stencil,
    };
    *(clear.color_targets ? clear.framebuffer.colors : &clear.framebuffer.depth_stencil) = surface;
    memcpy(clear.colors[0], value->color, sizeof value->color);
    queue_require(simulator, gpu_clear(simulator->gpu, simulator->diag, &clear));
    if (simulator->interpreter)
        reference_follow_clear(simulator->interpreter, &clear);
}

void transfer_clear_attachment(struct simulator *simulator, const struct command *command)
{
    const struct attachment_clear *clear = &command->attachment_clear;
    const struct render_targets *targets = clear->targets;
    const struct image_view *view = cleared_view(clear);
    const struct rectangle *area = &clear->area;
    if (!view || !area->width || !area->height || area->x >= targets->width ||
        area->y >= targets->height)
        return;
    const uint32_t first = targets->view_mask ? 0 : clear->base_layer;
    const uint32_t end =
        targets->view_mask ? highest_bit(targets->view_mask) + 1 : first + clear->layers;
    for (uint32_t layer = first; layer < end; layer++)
        if (!targets->view_mask || targets->view_mask >> layer & 1)
            clear_surface(simulator, view_surface_at(simulator, view, area->x, area->y, layer),
                          MIN(area->width, targets->width - area->x),
                          MIN(area->height, targets->height - area->y), view->image->layout.samples,
                          clear->aspects, &clear->value);
}

void transfer_clear_image(struct simulator *simulator, const struct command *command)
{
    const struct image_view *view = command->image_clear.view;
    const struct image_layout *layout = &view->image->layout;
    for (uint32_t level = view->base_level; level < view->base_level + view->levels; level++) {
        const struct image_level shape = image_level_of(layout, level);
        const uint32_t end = layout->is_volume ? shape.depth : view->base_layer + view->layers;
        for (uint32_t slice = layout->is_volume ? 0 : view->base_layer; slice < end; slice++)
            clear_surface(
                simulator,
                image_surface_at(simulator, view->image, &view->format, level, 0, 0, slice),
                shape.width, shape.height, layout->samples, view->aspects,
                &command->image_clear.value);
    }
}

/* Copies */

static void copy(struct simulator *simulator, const struct gpu_copy *job)
{
    queue_require(simulator, gpu_copy(simulator->gpu, simulator->diag, job));
    if (simulator->interpreter)
        reference_follow_copy(simulator->interpreter, job);
}

/* The bytes of a texel that hold some of its aspects. */
struct texel_part {
    uint32_t first, count;
};

static struct texel_part part_of(const struct image_box *box)
{
    const struct format_layout *layout = format_layout_of(box->image->format.texel.data);
    if (box->aspects == aspects_of(&box->image->format))
        return (struct texel_part){0, box->image->layout.texel_bytes};
    const uint32_t channel = box->aspects == ASPECT_STENCIL;
    return (struct texel_part){layout->shift[channel] / 8u, layout->width[channel] / 8u};
}

/* `format` may be null, for the image's own. */
static struct surface box_surface(const struct simulator *simulator, const struct image_box *box,
                                  const struct pixel_format *format, int32_t slice)
{
    return image_surface_at(simulator, box->image, format ? format : &box->image->format,
                            box->level, (uint32_t)box->x, (uint32_t)box->y,
                            (uint32_t)(box->z + slice));
}

static struct gpu_rows box_rows(const struct simulator *simulator, const struct image_box *box,
                                int32_t slice, uint32_t sample)
{
    const struct surface surface = box_surface(simulator, box, NULL, slice);
    return (struct gpu_rows){surface.address + sample * surface.sample_pitch + part_of(box).first,
                             box->image->layout.texel_bytes, surface.row_pitch};
}

static uint32_t in_blocks(const struct image_box *box, uint32_t texels)
{
    return image_blocks(&box->image->layout, texels);
}

/* Between a compressed image and another, the size counts the texels of the source. */
void transfer_copy_image(struct simulator *simulator, const struct command *command)
{
    const struct image_box *from = &command->transfer.from, *to = &command->transfer.to;
    for (int32_t slice = 0; slice < from->depth; slice++)
        for (uint32_t sample = 0; sample < to->image->layout.samples; sample++)
            copy(simulator, &(struct gpu_copy){.from = box_rows(simulator, from, slice, sample),
                                               .to = box_rows(simulator, to, slice, sample),
                                               .bytes = part_of(from).count,
                                               .width = in_blocks(from, (uint32_t)from->width),
                                               .height = in_blocks(from, (uint32_t)from->height)});
}

void transfer_copy_buffer_and_image(struct simulator *simulator, const struct command *command)
{
    const struct buffer_image_copy *region = &command->buffer_image_copy;
    const struct image_box *box = &region->image;
    const bool is_upload = command->kind == COMMAND_COPY_TO_IMAGE;
    const uint64_t bytes = part_of(box).count;
    /* In a buffer, 24 bits of depth take a whole word. */
    const uint64_t pitch = bytes == 3 ? 4 : bytes;
    struct gpu_rows in_buffer = {range_address(simulator, &region->buffer), pitch,
                                 pitch * in_blocks(box, region->row_length)};
    for (int32_t slice = 0; slice < box->depth; slice++) {
        const struct gpu_rows in_image = box_rows(simulator, box, slice, 0);
        copy(simulator, &(struct gpu_copy){.from = is_upload ? in_buffer : in_image,
                                           .to = is_upload ? in_image : in_buffer,
                                           .bytes = bytes,
                                           .width = in_blocks(box, (uint32_t)box->width),
                                           .height = in_blocks(box, (uint32_t)box->height)});
        in_buffer.address += in_buffer.row_pitch * in_blocks(box, region->image_height);
    }
}

void transfer_copy_buffer(struct simulator *simulator, const struct command *command)
{
    const struct buffer_copy *ranges = &command->buffer_copy;
    copy(simulator, &(struct gpu_copy){.from.address = range_address(simulator, &ranges->from),
                                       .to.address = range_address(simulator, &ranges->to),
                                       .bytes = ranges->to.size,
                                       .width = 1,
                                       .height = 1});
}

void transfer_write_buffer(struct simulator *simulator, const struct command *command)
{
    const struct buffer_write *write = &command->buffer_write;
    const uint64_t bytes = write->data ? write->to.size : sizeof write->word;
    if (!bytes)
        return;
    copy(simulator,
         &(struct gpu_copy){.data = write->data ? write->data : (const void *)&write->word,
                            .to = {range_address(simulator, &write->to), .pitch = bytes},
                            .bytes = bytes,
                            .width = (uint32_t)(write->to.size / bytes),
                            .height = 1});
}

/* Blits and resolves */

/* Makes the destination run forwards along one axis. */
static void unmirror(int32_t *to, int32_t *to_size, int32_t *from, int32_t *from_size)
{
    if (*to_size >= 0)
        return;
    *to += *to_size;
    *to_size = -*to_size;
    *from += *from_size;
    *from_size = -*from_size;
}

void transfer_blit(struct simulator *simulator, const struct command *command)
{
    struct image_box from = command->transfer.from, to = command->transfer.to;
    unmirror(&to.x, &to.width, &from.x, &from.width);
    unmirror(&to.y, &to.height, &from.y, &from.height);
    unmirror(&to.z, &to.depth, &from.z, &from.depth);
    if (!to.width || !to.height || !to.depth)
        return;
    const struct image_level source = image_level_of(&from.image->layout, from.level);
    struct gpu_blit blit = {
        .source = image_surface_at(simulator, from.image, &from.image->format, from.level, 0, 0, 0),
        .source_size = {source.width, source.height, source.depth},
        .origin = {from.x, from.y},
        .step = {(double)from.width / to.width, (double)from.height / to.height,
                 (double)from.depth / to.depth},
        .width = (uint32_t)to.width,
        .height = (uint32_t)to.height,
        .is_linear = command->transfer.is_linear,
    };
    blit.source.sample_pitch = source.slice_pitch;
    if (!blit.is_linear && from.image->format.vulkan == to.image->format.vulkan) {
        blit.first_raw_byte = part_of(&from).first;
        blit.raw_bytes = part_of(&from).count;
    }
    for (int32_t slice = 0; slice < to.depth; slice++) {
        blit.origin[2] = from.z + slice * blit.step[2];
        blit.destination = box_surface(simulator, &to, NULL, slice);
        queue_require(simulator, gpu_blit(simulator->gpu, simulator->diag, &blit));
        if (simulator->interpreter)
            reference_follow_blit(simulator->interpreter, &blit);
    }
}

void transfer_resolve(struct simulator *simulator, const struct command *command)
{
    const struct image_transfer *transfer = &command->transfer;
    const struct image_box *from = &transfer->from;
    if (from->aspects != ASPECT_COLOR) {
        transfer_copy_image(simulator, command);
        return;
    }
    for (int32_t slice = 0; from->width && from->height && slice < from->depth; slice++) {
        const struct gpu_resolve resolve = {
            box_surface(simulator, from, transfer->from_format, slice),
            box_surface(simulator, &transfer->to, transfer->to_format, slice),
            (uint32_t)from->width, (uint32_t)from->height, from->image->layout.samples};
        queue_require(simulator, gpu_resolve(simulator->gpu, simulator->diag, &resolve));
        if (simulator->interpreter)
            reference_follow_resolve(simulator->interpreter, &resolve);
    }
}
