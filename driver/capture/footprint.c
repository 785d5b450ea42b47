#include "driver/capture/footprint.h"

static void mark(bool *is_read, const struct scene_buffer *buffer)
{
    if (buffer)
        is_read[buffer->index] = true;
}

static const bool *find_read_buffers(struct arena *arena, const struct scene *scene)
{
    bool *is_read = NEW_ARRAY(arena, bool, scene->buffers.count);
    FOR_EACH (pipeline, scene->pipelines) {
        FOR_EACH (binding, (*pipeline)->bindings) {
            FOR_EACH (element, binding->elements)
                mark(is_read, element->buffer);
        }
        FOR_EACH (attribute, (*pipeline)->attributes)
            mark(is_read, attribute->buffer);
        mark(is_read, (*pipeline)->indices);
        mark(is_read, (*pipeline)->push_constants);
    }
    FOR_EACH (command, scene->commands) {
        if (command->kind == COMMAND_COPY || command->kind == COMMAND_GENERATE_MIPMAPS)
            mark(is_read, command->kind == COMMAND_COPY ? command->copy.from : command->copy.to);
    }
    return is_read;
}

static bool is_marked(const bool *is_read, struct attachment attachment)
{
    return attachment.buffer && is_read[attachment.buffer->index];
}

const bool *find_read_back(struct arena *arena, const struct simulator *simulator)
{
    const struct scene *scene = simulator->engine.scene;
    const bool *is_read = find_read_buffers(arena, scene);
    bool *is_read_back = NEW_ARRAY(arena, bool, scene->pipelines.count);
    FOR_EACH (item, scene->pipelines) {
        const struct scene_pipeline *pipeline = *item;
        const struct gpu_shader *fragment =
            simulator->pipelines[pipeline->index].stages[STAGE_FRAGMENT].shader;
        bool *result = &is_read_back[pipeline->index];
        *result =
            (fragment && fragment->writes_memory) || is_marked(is_read, pipeline->depth_stencil);
        for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
            *result |= is_marked(is_read, pipeline->colors[i]) ||
                       is_marked(is_read, pipeline->resolves[i]);
    }
    return is_read_back;
}
