#include "base/png.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

#include "base/text.h"

static void keep_png(void *context, void *data, int size)
{
    text_append_bytes(context, data, (size_t)size);
}

bool png_decode(struct bytes png, const struct raster *raster)
{
    int width, height, channels;
    if (!stbi_info_from_memory(png.data, (int)png.size, &width, &height, &channels) ||
        (uint32_t)width != raster->width || (uint32_t)height != raster->height)
        return false;
    uint8_t *bytes = stbi_load_from_memory(png.data, (int)png.size, &width, &height, &channels,
                                           (int)raster->channels);
    if (!bytes)
        return false;
    memcpy(raster->bytes, bytes, (size_t)raster->width * raster->height * raster->channels);
    stbi_image_free(bytes);
    return true;
}

struct bytes png_encode(struct arena *arena, const struct raster *raster)
{
    struct text png = {.arena = arena};
    if (!stbi_write_png_to_func(keep_png, &png, (int)raster->width, (int)raster->height,
                                (int)raster->channels, raster->bytes, 0))
        diag_throw(arena->diag, STATUS_BAD_INPUT, "out of memory");
    return (struct bytes){(const uint8_t *)png.chars, png.length};
}
