/* Carries undefined bytes through the commands that run no shader. */
#include "sim/reference/machine.h"

static uint32_t texel_bytes_of(const struct surface *surface)
{
    return format_layout_of(surface->format.data)->bytes;
}

static void mark_rows(struct reference *reference, const struct surface *surface, uint32_t width,
                      uint32_t height, uint32_t samples, const struct undefined *cause)
{
    for (uint32_t sample = 0; surface->address && sample < samples; sample++)
        for (uint32_t y = 0; y < height; y++)
            reference_set_undefined(reference,
                                    surface->address + sample * surface->sample_pitch +
                                        y * surface->row_pitch,
                                    (uint64_t)width * texel_bytes_of(surface), cause);
}

void reference_follow_clear(struct reference *reference, const struct gpu_clear *clear)
{
    const struct framebuffer *area = &clear->framebuffer;
    FOR_EACH_BIT (target, clear->color_targets)
        mark_rows(reference, &area->colors[target], area->width, area->height, area->samples, NULL);
    if (clear->clears_depth || clear->clears_stencil)
        mark_rows(reference, &area->depth_stencil, area->width, area->height, area->samples, NULL);
}

static void copy_marks(struct reference *reference, uint64_t to, uint64_t from, uint64_t bytes)
{
    if (!from || !reference_undefined_at(reference, from, bytes)) {
        reference_set_undefined(reference, to, bytes, NULL);
        return;
    }
    for (uint64_t at = 0; at < bytes; at++)
        reference_set_undefined(reference, to + at, 1,
                                reference_undefined_at(reference, from + at, 1));
}

void reference_follow_copy(struct reference *reference, const struct gpu_copy *copy)
{
    for (uint32_t y = 0; reference->pages.count && y < copy->height; y++) {
        for (uint32_t x = 0; x < copy->width; x++) {
            const uint64_t from =
                copy->from.address + y * copy->from.row_pitch + x * copy->from.pitch;
            copy_marks(reference, copy->to.address + y * copy->to.row_pitch + x * copy->to.pitch,
                       copy->data ? 0 : from, copy->bytes);
        }
    }
}

/* As with a sample, all of the result is undefined if any texel of the source is. */
void reference_follow_blit(struct reference *reference, const struct gpu_blit *blit)
{
    const struct undefined *cause = reference_undefined_at(
        reference, blit->source.address, blit->source_size[2] * blit->source.sample_pitch);
    mark_rows(reference, &blit->destination, blit->width, blit->height, 1, cause);
}

void reference_follow_resolve(struct reference *reference, const struct gpu_resolve *resolve)
{
    const struct surface *from = &resolve->source, *to = &resolve->destination;
    const uint64_t from_bytes = texel_bytes_of(from), to_bytes = texel_bytes_of(to);
    for (uint32_t y = 0; reference->pages.count && y < resolve->height; y++) {
        for (uint32_t x = 0; x < resolve->width; x++) {
            const uint64_t first = from->address + y * from->row_pitch + x * from_bytes;
            const struct undefined *cause = NULL;
            for (uint32_t sample = 0; !cause && sample < resolve->samples; sample++)
                cause = reference_undefined_at(reference, first + sample * from->sample_pitch,
                                               from_bytes);
            reference_set_undefined(reference, to->address + y * to->row_pitch + x * to_bytes,
                                    to_bytes, cause);
        }
    }
}
