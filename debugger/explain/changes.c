#include "debugger/explain/changes.h"

#include "driver/capture/accesses.h"

struct search {
    const struct capture *capture;
    const struct pixel_place *place;
    struct pixel_change change;
};

/* The size may be negative. */
static bool is_within(uint32_t at, int64_t start, int64_t size)
{
    return size < 0 ? is_within(at, start + size, -size) : at >= start && at < start + size;
}

static bool box_holds(const struct image_box *box, const struct pixel_place *place)
{
    return box->image == place->resource->image && box->level == place->level &&
           is_within(place->x, box->x, box->width) && is_within(place->y, box->y, box->height) &&
           is_within(place->layer, box->z, box->depth);
}

static bool range_holds(const struct buffer_range *range, const struct pixel_place *place)
{
    return range->buffer->memory == place->resource->memory &&
           place_offset(place) - range->buffer->offset - range->offset < range->size;
}

static bool attachment_clear_holds(const struct attachment_clear *clear,
                                   const struct pixel_place *place)
{
    const struct image_view *view = cleared_view(clear);
    if (!view || view->image != place->resource->image || view->base_level != place->level)
        return false;
    const uint32_t layer = place->layer - view->base_layer, views = clear->targets->view_mask;
    return (views ? layer < 32 && views >> layer & 1
                  : is_within(layer, clear->base_layer, clear->layers)) &&
           is_within(place->x, clear->area.x, clear->area.width) &&
           is_within(place->y, clear->area.y, clear->area.height);
}

static bool image_clear_holds(const struct image_view *view, const struct pixel_place *place)
{
    return view->image == place->resource->image &&
           is_within(place->level, view->base_level, view->levels) &&
           (view->image->layout.is_volume ||
            is_within(place->layer, view->base_layer, view->layers));
}

/* The source texel under the centre of the destination's. */
static uint32_t source_along(uint32_t at, int32_t to, int32_t to_size, int32_t from,
                             int32_t from_size)
{
    return (uint32_t)(from + (at + 0.5 - to) * from_size / to_size);
}

static struct pixel_place source_of_transfer(const struct search *search,
                                             const struct image_transfer *transfer)
{
    const struct image_box *from = &transfer->from, *to = &transfer->to;
    const struct pixel_place *place = search->place;
    if (!from->width || !from->height || !from->depth)
        return (struct pixel_place){0};
    return (struct pixel_place){resource_of_image(search->capture, from->image),
                                from->level,
                                source_along(place->layer, to->z, to->depth, from->z, from->depth),
                                source_along(place->x, to->x, to->width, from->x, from->width),
                                source_along(place->y, to->y, to->height, from->y, from->height),
                                search->change.position};
}

/* A script copies an image as the bytes that it is. */
static struct pixel_place source_of_bytes(const struct search *search,
                                          const struct buffer_copy *copy)
{
    struct pixel_place source = *search->place;
    const struct image_layout *layout = &source.resource->layout;
    FOR_EACH (each, search->capture->resources) {
        const struct capture_resource *from = *each;
        if (from->buffer == copy->from.buffer && from->is_image &&
            from->size == source.resource->size && copy->from.size == from->size &&
            from->layout.width == layout->width && from->layout.height == layout->height &&
            from->layout.texel_bytes == layout->texel_bytes) {
            source.resource = from;
            source.end = search->change.position;
            return source;
        }
    }
    return (struct pixel_place){0};
}

static void note_store(void *context, const struct access *access)
{
    struct search *search = context;
    search->change.is_store |= access->writes && access->role == ACCESS_DESCRIPTOR &&
                               (access->image ? access->image == search->place->resource->image
                                              : range_holds(&access->range, search->place));
}

/* Null if the command leaves the pixel alone. */
static const char *kind_of_change(struct search *search, const struct command *command)
{
    const struct pixel_place *place = search->place;
    switch (command->kind) {
    case COMMAND_DRAW:
    case COMMAND_DISPATCH:
        command_accesses(command, note_store, search);
        return search->change.is_store ? "store" : NULL;
    case COMMAND_CLEAR_ATTACHMENT:
        return attachment_clear_holds(&command->attachment_clear, place) ? "clear" : NULL;
    case COMMAND_CLEAR_IMAGE:
        return image_clear_holds(command->image_clear.view, place) ? "clear" : NULL;
    case COMMAND_COPY_IMAGE:
    case COMMAND_BLIT:
    case COMMAND_RESOLVE:
        if (!box_holds(&command->transfer.to, place))
            return NULL;
        search->change.source = source_of_transfer(search, &command->transfer);
        return command->kind == COMMAND_BLIT      ? "blit"
               : command->kind == COMMAND_RESOLVE ? "resolve"
                                                  : "copy";
    case COMMAND_COPY_TO_IMAGE:
        return box_holds(&command->buffer_image_copy.image, place) ? "upload" : NULL;
    case COMMAND_COPY_BUFFER:
        if (!range_holds(&command->buffer_copy.to, place))
            return NULL;
        search->change.source = source_of_bytes(search, &command->buffer_copy);
        return "copy";
    case COMMAND_WRITE_BUFFER:
        return range_holds(&command->buffer_write.to, place) ? "write" : NULL;
    default: return NULL;
    }
}

change_list find_changes(struct arena *arena, const struct capture *capture,
                         const struct pixel_place *place)
{
    change_list changes = {0};
    for (uint32_t position = 0, draws = 0; position < place->end; position++) {
        const struct command *command = capture->commands.items[position];
        struct search search = {capture, place, {.position = position}};
        const char *kind = kind_of_change(&search, command);
        if (kind) {
            search.change.shown = (struct gcnsim_change){
                .kind = kind,
                .draw = draws,
                .line = command->line,
                .label = command->label ? arena_string(arena, command->label) : NULL};
            PUSH(arena, changes, search.change);
        }
        draws += command_runs_shaders(command);
    }
    return changes;
}
