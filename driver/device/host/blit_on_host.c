/* Filters as the specification's "Image Copies With Scaling" says, clamping to the edges. */
#include "driver/device/host/blit_on_host.h"

#include <math.h>
#include <stdlib.h>

#include "driver/device/host/forms.h"

struct mapped_level {
    const struct image *image;
    struct image_level level;
    uint8_t *bytes; /* of the whole image */
};

static struct mapped_level map_level(struct host *host, const struct image_box *box, bool writes)
{
    const struct image *image = box->image;
    const struct use use = {.memory = device_state_of(&host->device, &image->memory->object),
                            .offset = image->offset,
                            .size = image_bytes(&image->layout),
                            .writes = writes};
    return (struct mapped_level){image, image_level_of(&image->layout, box->level),
                                 forms_map(host, use)};
}

static uint8_t *texel_at(const struct mapped_level *mapped, const uint32_t at[3])
{
    return mapped->bytes +
           image_texel_offset(&mapped->image->layout, &mapped->level, at[0], at[1], at[2], 0);
}

static void filter(const struct mapped_level *from, const double centre[3], bool is_linear,
                   double color[4])
{
    enum { CORNERS = 8 };
    const uint32_t sizes[] = {from->level.width, from->level.height, from->level.depth};
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        uint32_t at[3];
        double weight = 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const double place = is_linear ? centre[axis] - 0.5 : floor(centre[axis]);
            const double low = floor(place), step = bit_field(corner, axis, 1);
            weight *= step > 0 ? place - low : 1 - (place - low);
            at[axis] = (uint32_t)CLAMP(low + step, 0, sizes[axis] - 1);
        }
        double texel[4];
        pixel_color(&from->image->format, texel_at(from, at), texel);
        for (uint32_t i = 0; weight > 0 && i < 4; i++)
            color[i] += weight * texel[i];
    }
}

static void store(const struct pixel_format *format, const double color[4], uint8_t *texel)
{
    uint32_t sources[SWIZZLE_W + 1];
    texel_unpack(format->texel, texel, &sources[SWIZZLE_X]);
    for (uint32_t i = 0; i < 4; i++)
        sources[format->swizzle[i]] = float_bits((float)color[i]);
    texel_pack(format->texel, &sources[SWIZZLE_X], texel);
}

void blit_on_host(struct host *host, const struct image_transfer *transfer)
{
    const struct image_box *a = &transfer->from, *b = &transfer->to;
    const struct mapped_level from = map_level(host, a, false), to = map_level(host, b, true);
    const int32_t from_start[] = {a->x, a->y, a->z}, from_size[] = {a->width, a->height, a->depth};
    const int32_t to_start[] = {b->x, b->y, b->z}, to_size[] = {b->width, b->height, b->depth};
    const int64_t count = llabs((int64_t)b->width * b->height * b->depth);
    for (int64_t index = 0; index < count; index++) {
        uint32_t at[3];
        double centre[3], color[4] = {0};
        int64_t rest = index;
        for (uint32_t axis = 0; axis < 3; rest /= abs(to_size[axis++])) {
            at[axis] =
                (uint32_t)(to_start[axis] + MIN(to_size[axis], 0) + rest % abs(to_size[axis]));
            centre[axis] = from_start[axis] +
                           (at[axis] + 0.5 - to_start[axis]) * from_size[axis] / to_size[axis];
        }
        filter(&from, centre, transfer->is_linear, color);
        store(&to.image->format, color, texel_at(&to, at));
    }
}
