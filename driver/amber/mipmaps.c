/* A box filter, in linear light for an sRGB format. */
#include "driver/amber/mipmaps.h"

#include "base/bits.h"

static void filter_texel(const struct scene_buffer *image, const uint8_t *bytes,
                         const struct image_level *from, uint32_t x, uint32_t y, uint32_t slice,
                         uint8_t *texel)
{
    const struct image_layout *layout = &image->layout;
    const uint32_t taps = layout->is_volume ? 8 : 4;
    double sum[4] = {0};
    for (uint32_t tap = 0; tap < taps; tap++) {
        const uint64_t offset = image_texel_offset(
            layout, from, MIN(2 * x + tap % 2, from->width - 1),
            MIN(2 * y + tap / 2 % 2, from->height - 1),
            layout->is_volume ? MIN(2 * slice + tap / 4, from->depth - 1) : slice, 0);
        double channels[4];
        pixel_channels(&image->type.format, bytes + offset, channels);
        for (uint32_t i = 0; i < 4; i++)
            sum[i] += channels[i];
    }
    uint32_t mean[4];
    for (uint32_t i = 0; i < 4; i++)
        mean[i] = float_bits((float)(sum[i] / taps));
    texel_pack(image->type.format.texel, mean, texel);
}

void generate_mipmaps(const struct scene_buffer *image, uint8_t *bytes)
{
    const struct image_layout *layout = &image->layout;
    for (uint32_t level = 1; level < layout->levels; level++) {
        const struct image_level from = image_level_of(layout, level - 1);
        const struct image_level to = image_level_of(layout, level);
        for (uint32_t slice = 0; slice < to.depth; slice++)
            for (uint32_t y = 0; y < to.height; y++)
                for (uint32_t x = 0; x < to.width; x++)
                    filter_texel(image, bytes, &from, x, y, slice,
                                 bytes + image_texel_offset(layout, &to, x, y, slice, 0));
    }
}
