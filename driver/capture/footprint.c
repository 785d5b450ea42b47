#include "driver/capture/footprint.h"

#include "driver/capture/accesses.h"

static bool *is_read(const struct footprint *footprint, const struct memory *memory)
{
    return &footprint->is_read[memory->object.id];
}

static void mark_read(void *footprint, const struct access *access)
{
    *is_read(footprint, access_memory(access)) |=
        !access->writes || access->role == ACCESS_DESCRIPTOR;
}

/* A resolve that keeps each pixel where it is reads only if what it writes is read. */
struct footprint footprint_of(struct arena *arena, const struct capture *capture, uint32_t end)
{
    struct footprint footprint = {NEW_ARRAY(arena, bool, capture->objects.count)};
    for (uint32_t i = 0; i < end; i++)
        if (capture->commands.items[i]->kind != COMMAND_RESOLVE)
            command_accesses(capture->commands.items[i], mark_read, &footprint);
    for (uint32_t i = 0; i < end; i++) {
        const struct image_transfer *resolve = &capture->commands.items[i]->transfer;
        if (capture->commands.items[i]->kind == COMMAND_RESOLVE)
            *is_read(&footprint, resolve->from.image->memory) |=
                *is_read(&footprint, resolve->to.image->memory) ||
                resolve->from.x != resolve->to.x || resolve->from.y != resolve->to.y;
    }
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
        (targets->depth_stencil && *is_read(footprint, targets->depth_stencil->image->memory));
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        is_read_back |=
            targets->colors[i] && *is_read(footprint, targets->colors[i]->image->memory);
    event->one_tile = !is_read_back;
    event->x = x;
    event->y = y;
}
