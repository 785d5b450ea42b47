/* Reading a scene of either kind, and questions about one. */
#include "driver/amber/scene.h"

#include "base/bits.h"
#include "driver/amber/amber.h"
#include "driver/amber/bare_shader.h"

struct scene *scene_read(struct arena *arena, const char *path)
{
    if (source_has_shader_extension(path))
        return scene_around_shader(arena, path);
    return amber_read(arena, path, file_read_text(arena, path));
}

const struct scene_buffer *scene_buffer_named(const struct scene *scene, const char *name)
{
    FOR_EACH (buffer, scene->buffers)
        if ((*buffer)->name && strcmp((*buffer)->name, name) == 0)
            return *buffer;
    return NULL;
}

bool scene_requires(const struct scene *scene, const char *name)
{
    FOR_EACH (requirement, scene->requirements)
        if (strcmp(requirement->name, name) == 0)
            return true;
    return false;
}

const struct scene_binding *binding_at(const struct scene_pipeline *pipeline, uint32_t set,
                                       uint32_t binding, bool wants_sampler)
{
    FOR_EACH (bound, pipeline->bindings) {
        const struct bound_resource *first = &bound->elements.items[0];
        if (bound->set == set && bound->binding == binding &&
            (wants_sampler ? first->sampler != NULL : first->buffer != NULL))
            return bound;
    }
    return NULL;
}

const char *binding_kind_name(enum binding_kind kind)
{
    static const char *const names[] = {
        [BINDING_UNIFORM_BUFFER] = "uniform",
        [BINDING_STORAGE_BUFFER] = "storage",
        [BINDING_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
        [BINDING_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
        [BINDING_SAMPLED_IMAGE] = "sampled_image",
        [BINDING_STORAGE_IMAGE] = "storage_image",
        [BINDING_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
        [BINDING_INPUT_ATTACHMENT] = "input_attachment",
        [BINDING_SAMPLER] = "sampler",
    };
    return names[kind];
}

uint32_t bound_bytes(const struct bound_resource *resource)
{
    return MIN(resource->range, resource->buffer->size - resource->offset);
}

uint32_t attribute_count(const struct vertex_attribute *attribute)
{
    const struct pixel_format *format = &attribute->format;
    const uint32_t bytes = format->channels == 3 && !format->is_packed ? pixel_bytes(format) / 4 * 3
                                                                       : pixel_bytes(format);
    const uint64_t first_end = (uint64_t)attribute->offset + bytes;
    if (first_end > attribute->buffer->size)
        return 0;
    return (attribute->buffer->size - (uint32_t)first_end) / attribute->stride + 1;
}

void clear_color_bits(const struct clear_values *values, const struct scene_buffer *image,
                      uint32_t bits[4])
{
    for (uint32_t i = 0; i < 4; i++)
        bits[i] = format_is_integer(image->type.format.texel) ? (uint32_t)values->color[i]
                                                              : float_bits(values->color[i] / 255);
}

const struct scene_buffer *scene_main_image(const struct scene *scene)
{
    const struct scene_pipeline *last = NULL;
    FOR_EACH (command, scene->commands)
        if (command->kind == COMMAND_DRAW || (command->kind == COMMAND_CLEAR && !last))
            last = command->pipeline;
    if (!last)
        return NULL;
    for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
        if (last->colors[i].buffer)
            return last->resolves[i].buffer ? last->resolves[i].buffer : last->colors[i].buffer;
    return last->depth_stencil.buffer;
}
