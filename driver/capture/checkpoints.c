#include "driver/capture/checkpoints.h"

#include "base/bits.h"
#include "driver/capture/accesses.h"

enum { MOST_CHECKPOINTS = 16, SPARE_BYTES = 64 << 20 };

static void mark_written(void *is_changed, const struct access *access)
{
    ((bool *)is_changed)[access_memory(access)->object.id] |= access->writes;
}

static bool starts_pass(const struct capture *capture, uint32_t draw)
{
    const struct command *previous = capture_draw(capture, draw - 1),
                         *next = capture_draw(capture, draw);
    return previous->kind != next->kind ||
           (next->kind == COMMAND_DRAW && previous->draw.targets != next->draw.targets);
}

/* A pass begins with its clears. */
static uint32_t start_of_pass(const struct capture *capture, uint32_t first_draw_position)
{
    uint32_t position = first_draw_position;
    while (capture->commands.items[position - 1]->kind == COMMAND_CLEAR_ATTACHMENT)
        position--;
    return position;
}

/* Spreads a number of choices evenly over candidates that come one at a time. */
struct quota {
    uint64_t wanted, candidates, seen, taken;
};

static bool takes_next(struct quota *quota)
{
    const bool takes =
        quota->taken < quota->wanted &&
        ++quota->seen * (quota->wanted + 1) >= (quota->taken + 1) * (quota->candidates + 1);
    quota->taken += takes;
    return takes;
}

struct checkpoints checkpoints_plan(struct arena *arena, const struct capture *capture,
                                    uint32_t end)
{
    struct checkpoints checkpoints = {.arena = arena};
    bool *is_changed = NEW_ARRAY(arena, bool, capture->objects.count);
    FOR_EACH (command, capture->commands)
        command_accesses(*command, mark_written, is_changed);
    size_t room = SPARE_BYTES;
    FOR_EACH (resource, capture->resources) {
        room += (*resource)->size;
        if (is_changed[(*resource)->memory->object.id])
            checkpoints.bytes += (*PUSH(arena, checkpoints.changed, *resource))->size;
    }

    /* Half go to the starts of passes, where a pixel's history begins, and the rest evenly to the
     * draws. An occlusion query's count is not in memory until it ends. */
    const uint64_t most = MIN(room / MAX(checkpoints.bytes, 1), MOST_CHECKPOINTS);
    uint64_t passes = 0;
    for (uint32_t draw = 1; draw < capture->draws.count; draw++)
        passes += starts_pass(capture, draw);
    struct quota by_pass = {MIN(passes, (most + 1) / 2), .candidates = passes};
    struct quota by_draw = {most - by_pass.wanted, .candidates = capture->draws.count};
    bool is_in_query = false;
    for (uint32_t position = 0, draw = 0; position < MIN(end, capture->commands.count);
         position++) {
        const struct command *command = capture->commands.items[position];
        is_in_query = command->kind == COMMAND_BEGIN_OCCLUSION_QUERY ||
                      (is_in_query && command->kind != COMMAND_END_OCCLUSION_QUERY);
        if (!command_runs_shaders(command) || draw++ == 0)
            continue;
        const bool is_at_pass = starts_pass(capture, draw - 1) && takes_next(&by_pass);
        const uint32_t place = is_at_pass ? start_of_pass(capture, position) : position;
        if ((takes_next(&by_draw) || is_at_pass) && !is_in_query)
            PUSH(arena, checkpoints.list, (struct checkpoint){.position = place});
    }
    return checkpoints;
}

const struct checkpoint *checkpoint_before(const struct checkpoints *checkpoints, uint32_t position)
{
    const struct checkpoint *found = NULL;
    FOR_EACH (checkpoint, checkpoints->list)
        if (checkpoint->bytes && checkpoint->position <= position)
            found = checkpoint;
    return found;
}

struct checkpoint *checkpoint_due_after(const struct checkpoints *checkpoints, uint32_t position)
{
    FOR_EACH (checkpoint, checkpoints->list)
        if (!checkpoint->bytes && checkpoint->position > position)
            return checkpoint;
    return NULL;
}

static uint8_t *map_resource(const struct checkpoints *checkpoints, struct device *device,
                             const struct capture_resource *resource, enum map_purpose purpose)
{
    uint8_t *bytes = device_map(device, checkpoints->arena->diag, resource->memory, purpose);
    if (!bytes)
        diag_rethrow(checkpoints->arena->diag);
    return bytes + resource->offset;
}

void checkpoint_save(const struct checkpoints *checkpoints, struct checkpoint *checkpoint,
                     struct device *device)
{
    uint8_t *bytes = arena_allocate_sparse(checkpoints->arena, checkpoints->bytes + 1, 1),
            *next = bytes;
    FOR_EACH (resource, checkpoints->changed)
        next = mempcpy(next, map_resource(checkpoints, device, *resource, MAP_TO_READ),
                       (*resource)->size);
    checkpoint->bytes = bytes;
}

void checkpoint_restore(const struct checkpoints *checkpoints, const struct checkpoint *checkpoint,
                        struct device *device)
{
    if (!device_rewind(device, checkpoints->arena->diag))
        diag_rethrow(checkpoints->arena->diag);
    const uint8_t *next = checkpoint->bytes;
    FOR_EACH (resource, checkpoints->changed) {
        memcpy(map_resource(checkpoints, device, *resource, MAP_TO_REPLACE), next,
               (*resource)->size);
        next += (*resource)->size;
    }
}
