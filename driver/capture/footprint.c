#include "driver/capture/footprint.h"

static void mark_buffer(const struct footprint *footprint, const struct buffer *buffer)
{
    if (buffer)
        footprint->is_read[buffer->memory->object.id] = true;
}

static void mark_image(const struct footprint *footprint, const struct image *image)
{
    footprint->is_read[image->memory->object.id] = true;
}

static void mark_set(const struct footprint *footprint, const struct descriptor_set *set)
{
    for (uint32_t i = 0; i < set->layout->descriptor_count; i++) {
        mark_buffer(footprint, set->descriptors[i].range.buffer);
        if (set->descriptors[i].view)
            mark_image(footprint, set->descriptors[i].view->image);
    }
}

static void mark_draw(const struct footprint *footprint, const struct draw *draw)
{
    FOR_EACH (attribute, draw->pipeline->attributes)
        mark_buffer(footprint, draw->vertex_buffers[attribute->binding].buffer);
    mark_buffer(footprint, draw->indices.buffer);
    mark_buffer(footprint, draw->indirect.buffer);
}

/* A resolve keeps each pixel where it is, so it reads only if what it writes is read. */
static void mark_command(const struct footprint *footprint, const struct command *command)
{
    if (command_runs_shaders(command))
        mark_buffer(footprint, command_bindings(command)->push_buffer);
    switch (command->kind) {
    case COMMAND_DRAW: mark_draw(footprint, &command->draw); break;
    case COMMAND_DISPATCH: mark_buffer(footprint, command->dispatch.indirect.buffer); break;
    case COMMAND_COPY_IMAGE:
    case COMMAND_BLIT: mark_image(footprint, command->transfer.from.image); break;
    case COMMAND_COPY_FROM_IMAGE:
        mark_image(footprint, command->buffer_image_copy.image.image);
        break;
    case COMMAND_COPY_TO_IMAGE:
        mark_buffer(footprint, command->buffer_image_copy.buffer.buffer);
        break;
    case COMMAND_COPY_BUFFER: mark_buffer(footprint, command->buffer_copy.from.buffer); break;
    default: break;
    }
}

static bool is_read(const struct footprint *footprint, const struct image *image)
{
    return footprint->is_read[image->memory->object.id];
}

struct footprint footprint_of(struct arena *arena, const struct capture *capture)
{
    const struct footprint footprint = {capture, NEW_ARRAY(arena, bool, capture->objects.count)};
    FOR_EACH (object, capture->objects)
        if ((*object)->kind == OBJECT_DESCRIPTOR_SET)
            mark_set(&footprint, (const struct descriptor_set *)*object);
    FOR_EACH (command, capture->commands)
        mark_command(&footprint, *command);
    FOR_EACH (resolve, capture->resolves)
        if (is_read(&footprint, resolve->to.image) || resolve->from.x != resolve->to.x ||
            resolve->from.y != resolve->to.y)
            mark_image(&footprint, resolve->from.image);
    return footprint;
}

void footprint_confine(const struct footprint *footprint, struct draw_event *event, uint32_t x,
                       uint32_t y)
{
    if (event->command->kind != COMMAND_DRAW)
        return;
    const struct render_targets *targets = event->command->draw.targets;
    const struct loaded_stage *fragment = &event->stages[STAGE_FRAGMENT];
    bool is_read_back =
        (fragment->shader && fragment->shader->writes_memory) ||
        (targets->depth_stencil && is_read(footprint, targets->depth_stencil->image));
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        is_read_back |= targets->colors[i] && is_read(footprint, targets->colors[i]->image);
    event->one_tile = !is_read_back;
    event->x = x;
    event->y = y;
}
