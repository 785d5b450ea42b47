#include "debugger/live/pictures.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "debugger/picture/picture.h"

static const char *number_mark(const struct saved_frames *picture)
{
    return strstr(basename(picture->path), "%d");
}

static bool holds_frame(const struct program_options *options, const struct saved_frames *picture,
                        uint64_t frame)
{
    if (picture->first)
        return frame >= picture->first && frame <= picture->last;
    return number_mark(picture) || frame == MAX(options->last_frame, 1);
}

static bool is_wanted(const struct program_options *options, uint64_t frame)
{
    FOR_EACH (picture, options->pictures)
        if (holds_frame(options, picture, frame))
            return true;
    return false;
}

struct saving {
    struct icd_host *host;
    struct device *device;
    uint64_t frame;
    const struct image_view *view;
};

/* With no alpha, as a window shows it. */
static struct bytes encode(struct arena *arena, struct device *device,
                           const struct image_view *view)
{
    const struct image *image = view->image;
    const uint8_t *memory = device_map(device, arena->diag, image->memory, MAP_TO_READ);
    if (!memory)
        diag_rethrow(arena->diag);
    const struct capture_resource described = {
        .name = "the frame",
        .type = {.size = image->layout.texel_bytes, .format = view->format},
        .is_image = true,
        .layout = image->layout,
    };
    const struct plane plane =
        plane_of(arena->diag, &described, memory + image->offset,
                 &(struct gcnsim_view){.level = view->base_level, .layer = view->base_layer});
    const size_t pixels = (size_t)plane.level.width * plane.level.height;
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, 4 * pixels);
    plane_to_rgba(&plane, GCNSIM_ASPECT_DEFAULT, bytes);
    for (size_t i = 0; i < pixels; i++)
        memmove(bytes + 3 * i, bytes + 4 * i, 3);
    return png_encode(arena, &(struct raster){plane.level.width, plane.level.height, 3, bytes});
}

static void save(struct arena *arena, void *context)
{
    const struct saving *saving = context;
    const struct program_options *options = &saving->host->options.program;
    const struct bytes png = encode(arena, saving->device, saving->view);
    for (uint32_t i = 0; i < options->pictures.count; i++) {
        const struct saved_frames *picture = &options->pictures.items[i];
        if (!holds_frame(options, picture, saving->frame))
            continue;
        const char *mark = number_mark(picture), *path = picture->path;
        if (mark)
            path = arena_printf(arena, "%.*s%" PRIu64 "%s", (int)(mark - path), path, saving->frame,
                                mark + 2);
        if (!file_write(arena->diag, path, png.data, png.size))
            diag_rethrow(arena->diag);
        if (saving->frame >= picture->last)
            reporter_say(&saving->host->reporter, GCNSIM_MESSAGE_SAVED, i, "");
    }
}

void live_picture_save(struct icd_host *host, struct device *device, uint64_t frame,
                       const struct image_view *view)
{
    if (is_wanted(&host->options.program, frame))
        reporter_guard(&host->reporter, save, &(struct saving){host, device, frame, view});
}
