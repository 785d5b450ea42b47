#include "driver/capture/replay.h"

#include <string.h>

static bool names_file(const struct diag *diag, const char *file)
{
    return file && strncmp(diag->message, file, strlen(file)) == 0;
}

/* `line` is 0 if unknown. */
static _Noreturn void fail_at(const struct capture *capture, struct diag *diag, uint32_t line)
{
    if (names_file(diag, capture->path))
        diag_rethrow(diag);
    if (line)
        diag_prefix(diag, "%s:%u: ", capture->path, line);
    else
        diag_prefix(diag, "%s: ", capture->path);
    diag_rethrow(diag);
}

/* A message about a shader that has a file of its own already says where to look. */
static bool names_a_shader(const struct diag *diag, const struct pipeline *pipeline)
{
    for (enum shader_stage stage = 0; pipeline && stage < STAGE_COUNT; stage++) {
        const struct pipeline_stage *input = &pipeline->stages[stage];
        if (input->shader && (names_file(diag, input->shader->source.name) ||
                              names_file(diag, input->source.spirv.source_name)))
            return true;
    }
    return false;
}

void replay_load(const struct capture *capture, struct device *device, struct diag *diag)
{
    FOR_EACH (requirement, capture->requirements)
        if (!device_require(device, diag, requirement->name))
            fail_at(capture, diag, requirement->line);
    FOR_EACH (object, capture->objects) {
        if (device_add(device, diag, *object))
            continue;
        if (names_a_shader(diag, capture_pipeline(capture, (*object)->id)))
            diag_rethrow(diag);
        fail_at(capture, diag, (*object)->line);
    }
}

void replay_rewind(const struct capture *capture, struct device *device, struct diag *diag,
                   bool is_fresh)
{
    FOR_EACH (each, capture->resources) {
        const struct capture_resource *resource = *each;
        if (is_fresh && !resource->initial_size)
            continue;
        uint8_t *bytes = device_map(device, diag, resource->memory, MAP_TO_REPLACE);
        if (!bytes)
            fail_at(capture, diag, resource->line);
        bytes += resource->offset;
        if (resource->initial_size)
            memcpy(bytes, resource->initial, resource->initial_size);
        memset(bytes + resource->initial_size, 0, resource->size - resource->initial_size);
    }
    /* Last, so that a back end which keeps copies can load them before anything is timed. */
    if (!device_rewind(device, diag))
        fail_at(capture, diag, 0);
}

void replay(const struct capture *capture, struct device *device, struct diag *diag, uint32_t from,
            uint32_t to, struct observers observers)
{
    if (from >= to)
        return;
    const struct command_list list = {capture->commands.items + from, to - from,
                                      capture_draws_before(capture, from)};
    if (device_submit(device, diag, list, observers))
        return;
    const uint32_t draw = device_statistics(device)->failed_draw;
    fail_at(capture, diag, draw < capture->draws.count ? capture_draw(capture, draw)->line : 0);
}
