#include "debugger/session/undefined.h"

const struct undefined *undefined_in_buffer(struct device *device,
                                            const struct capture_resource *buffer, uint64_t offset,
                                            uint64_t size)
{
    const struct reference *reference = device_interpreter(device);
    return reference ? reference_undefined_at(
                           reference,
                           device_address(device, buffer->memory) + buffer->offset + offset, size)
                     : NULL;
}

struct gcnsim_mismatch undefined_warning(struct device *device, struct arena *arena,
                                         const struct capture_resource *buffer)
{
    const struct undefined *cause = undefined_in_buffer(device, buffer, 0, buffer->size);
    if (!cause || !buffer->name)
        return (struct gcnsim_mismatch){0};
    const uint32_t step = buffer->is_image ? buffer->layout.texel_bytes : sizeof(uint32_t);
    uint32_t count = 0, first = 0;
    for (uint32_t at = 0; at < buffer->size; at += step)
        if (undefined_in_buffer(device, buffer, at, step) && count++ == 0)
            first = at;

    struct gcnsim_mismatch warning = {
        .line = buffer->line, .is_warning = true, .buffer = buffer->name};
    const char *place = arena_printf(arena, "byte %u", first);
    if (buffer->is_image && first / step / buffer->layout.width < buffer->layout.height) {
        warning.has_pixel = true;
        warning.x = first / step % buffer->layout.width;
        warning.y = first / step / buffer->layout.width;
        place = arena_printf(arena, "pixel %u,%u", warning.x, warning.y);
    }
    warning.message = arena_printf(arena, "%s has %u undefined %s%s, the first at %s: %s",
                                   buffer->name, count, buffer->is_image ? "texel" : "word",
                                   count == 1 ? "" : "s", place, undefined_text(arena, cause));
    return warning;
}
