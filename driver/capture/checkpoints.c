#include "driver/capture/checkpoints.h"

#include "base/bits.h"
#include "driver/capture/accesses.h"

enum { MOST_CHECKPOINTS = 16, SPARE_BYTES = 64 << 20 };

static void mark_written(void *is_changed, const struct access *access)
{
    ((bool *)is_changed)[access_memory(access)->object.id] |= access->writes;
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

    /* An occlusion query's count is not in memory until it ends. */
    const uint64_t parts = MIN(room / MAX(checkpoints.bytes, 1), MOST_CHECKPOINTS) + 1;
    bool is_in_query = false;
    for (uint32_t position = 0, draws = 0; position < MIN(end, capture->commands.count);
         position++) {
        const struct command *command = capture->commands.items[position];
        if (command_runs_shaders(command) && !is_in_query && draws &&
            draws * parts >= (checkpoints.list.count + UINT64_C(1)) * capture->draws.count)
            PUSH(arena, checkpoints.list, (struct checkpoint){.position = position});
        draws += command_runs_shaders(command);
        is_in_query = command->kind == COMMAND_BEGIN_OCCLUSION_QUERY ||
                      (is_in_query && command->kind != COMMAND_END_OCCLUSION_QUERY);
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
