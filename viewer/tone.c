/* Alpha is shown only when it is asked for: an image with none would otherwise be invisible. */
#include "viewer/tone.h"

#include <string.h>

enum { ALPHA = 4, COLOR_NAN = 0xff00ff };

struct tone tone_within(struct tone tone, const struct gcnsim_snapshot *snapshot,
                        const struct plane *plane)
{
    if (!snapshot)
        return (struct tone){0};
    if (snapshot->samples == 1 || tone.sample > snapshot->samples)
        tone.sample = 0;
    if (plane->aspect != GCNSIM_ASPECT_DEFAULT)
        tone.channel = 0;
    return tone;
}

/* The three values that stand for red, green and blue. Samples are averaged. */
static void read_pixel(struct tone tone, const struct gcnsim_snapshot *snapshot,
                       const struct plane *plane, uint32_t index, double shown[3])
{
    const uint32_t width = snapshot->picture->width;
    const uint32_t channel = plane->aspect == GCNSIM_ASPECT_FITTED_DEPTH     ? 1
                             : plane->aspect == GCNSIM_ASPECT_FITTED_STENCIL ? 2
                                                                             : tone.channel;
    const uint32_t first = tone.sample ? tone.sample - 1 : 0;
    const uint32_t count = tone.sample ? 1 : snapshot->samples;
    shown[0] = shown[1] = shown[2] = 0;
    for (uint32_t sample = first; sample < first + count; sample++) {
        double values[4] = {0};
        gcnsim_snapshot_pixel(snapshot, index % width, index / width, sample, values);
        for (uint32_t i = 0; i < 3; i++)
            shown[i] += values[channel ? channel - 1 : i] / count;
    }
}

/* Of the values that lie strictly within the bounds; or `otherwise`, if those are all one. */
static struct range fit(struct tone tone, const struct gcnsim_snapshot *snapshot,
                        const struct plane *plane, struct range bounds, struct range otherwise)
{
    struct range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < snapshot->picture->width * snapshot->picture->height; i++) {
        double values[3];
        read_pixel(tone, snapshot, plane, i, values);
        for (uint32_t j = 0; j < 3; j++) {
            if (values[j] > bounds.black && values[j] < bounds.white)
                range = (struct range){fmin(range.black, values[j]), fmax(range.white, values[j])};
        }
    }
    return range.black < range.white ? range : otherwise;
}

struct range tone_range(struct tone tone, const struct gcnsim_snapshot *snapshot,
                        const struct plane *plane)
{
    struct range range = {0, strstr(plane->format.text, "INT") ? UINT8_MAX : 1};
    if (plane->aspect != GCNSIM_ASPECT_DEFAULT)
        range = (struct range){snapshot->black, snapshot->white};
    if (tone.range != RANGE_DEFAULT)
        range = fit(tone, snapshot, plane, (struct range){-INFINITY, INFINITY}, range);
    return tone.range == RANGE_INNER ? fit(tone, snapshot, plane, range, range) : range;
}

static uint32_t color_of(const double values[3], struct range range, bool is_srgb)
{
    uint8_t rgb[3];
    for (uint32_t i = 0; i < 3; i++) {
        if (isnan(values[i]))
            return COLOR_NAN;
        float share = clamp((float)((values[i] - range.black) / (range.white - range.black)), 0, 1);
        if (is_srgb)
            share = share <= 0.0031308f ? 12.92f * share : 1.055f * powf(share, 1 / 2.4f) - 0.055f;
        rgb[i] = (uint8_t)lroundf(share * UINT8_MAX);
    }
    return color_of_bytes(rgb);
}

void tone_paint(struct bitmap *bitmap, struct tone tone, struct range range,
                const struct gcnsim_snapshot *snapshot, const struct plane *plane)
{
    if (!snapshot) {
        bitmap_resize(bitmap, 0, 0);
        return;
    }
    const struct gcnsim_picture *picture = snapshot->picture;
    const bool is_plain = !tone.channel && !tone.sample && tone.range == RANGE_DEFAULT;
    const bool is_srgb = tone.channel != ALPHA && strstr(plane->format.text, "SRGB");
    bitmap_resize(bitmap, (int)picture->width, (int)picture->height);
    for (uint32_t i = 0; i < picture->width * picture->height; i++) {
        if (is_plain) {
            bitmap->pixels[i] = color_of_bytes(picture->rgba + (size_t)4 * i);
            continue;
        }
        double values[3];
        read_pixel(tone, snapshot, plane, i, values);
        bitmap->pixels[i] = color_of(values, range, is_srgb);
    }
}
