/* Paints overlays and differences over a dimmed copy of the image. */
#include "viewer/film.h"

#include <stdlib.h>

#include "viewer/viewer.h"

const struct gcnsim_snapshot *other_snapshot(const struct viewer *viewer)
{
    const struct result *other = current_result(viewer, JOB_OTHER);
    return other ? other->snapshot : NULL;
}

const struct result *overlay_result(const struct viewer *viewer)
{
    const struct result *result = current_result(viewer, overlays[viewer->overlay].job);
    return result && (result->survey || result->profile) ? result : NULL;
}

struct tone shown_tone(const struct viewer *viewer)
{
    return tone_within(viewer->tone, shown_snapshot(viewer), shown_plane(viewer));
}

static uint32_t dimmed(uint32_t color)
{
    return mix(0x20242b, 0x656b76, brightness(color));
}

static uint32_t swatch_color(struct film *film, const struct overlay *overlay,
                             const struct gcnsim_surveyed_pixel *pixel)
{
    for (size_t i = 0; i < MAX_SWATCHES; i++) {
        const struct swatch *swatch = &overlay->swatches[i];
        if (pixel->fates & swatch->fates || pixel->marks & swatch->marks) {
            film->swatch_pixels[i]++;
            return swatch->color;
        }
    }
    return NO_COLOR;
}

static uint32_t overlay_color(struct film *film, const struct overlay *overlay,
                              const struct result *result, uint32_t x, uint32_t y)
{
    if (overlay->ramp.value) {
        const float value = overlay->ramp.value(result, x, y);
        return value < 0 ? NO_COLOR : ramp_color(value / film->top);
    }
    const struct gcnsim_surveyed_pixel *pixel = gcnsim_survey_pixel(result->survey, x, y);
    if (!pixel)
        return NO_COLOR;
    return overlay->color ? overlay->color(pixel) : swatch_color(film, overlay, pixel);
}

static void paint_overlay(struct film *film, const struct overlay *overlay,
                          const struct result *result)
{
    const struct bitmap *bitmap = &film->sides[0];
    film->is_painted = true;
    if (overlay->ramp.top)
        film->top = overlay->ramp.top(result) > 0 ? overlay->ramp.top(result) : 1;
    uint32_t *pixel = bitmap->pixels;
    for (uint32_t y = 0; y < (uint32_t)bitmap->height; y++) {
        for (uint32_t x = 0; x < (uint32_t)bitmap->width; x++, pixel++) {
            const uint32_t color = overlay_color(film, overlay, result, x, y);
            film->marked_pixels += color != NO_COLOR;
            *pixel = color == NO_COLOR ? dimmed(*pixel) : color;
        }
    }
}

static void compare(struct film *film, const struct gcnsim_snapshot *ours,
                    const struct gcnsim_snapshot *theirs, bool paints)
{
    const struct bitmap *bitmap = &film->sides[0];
    film->is_painted |= paints;
    uint32_t *pixel = bitmap->pixels;
    for (uint32_t y = 0; y < (uint32_t)bitmap->height; y++) {
        for (uint32_t x = 0; x < (uint32_t)bitmap->width; x++, pixel++) {
            const double difference = gcnsim_snapshot_difference(ours, theirs, x, y);
            film->differing_pixels += difference > 0;
            if (isfinite(difference) && difference > film->most_different)
                film->most_different = difference;
            if (paints)
                *pixel = difference > 0 ? COLOR_FINDING : dimmed(*pixel);
        }
    }
}

void film_update(struct viewer *viewer)
{
    struct film *film = &viewer->film;
    if (film->is_current)
        return;
    *film = (struct film){.is_current = true, .sides = {film->sides[0], film->sides[1]}};
    const struct gcnsim_snapshot *other = other_snapshot(viewer);
    const struct tone tone = shown_tone(viewer);
    const struct plane *plane = shown_plane(viewer);
    film->range = tone_range(tone, shown_snapshot(viewer), plane);
    tone_paint(&film->sides[0], tone, film->range, shown_snapshot(viewer), plane);
    tone_paint(&film->sides[1], tone, film->range, shows_sides(viewer) ? other : NULL, plane);
    if (other)
        compare(film, shown_snapshot(viewer), other, shows_difference(viewer));
    if (!shows_difference(viewer) && overlay_result(viewer))
        paint_overlay(film, &overlays[viewer->overlay], overlay_result(viewer));
}

void film_release(struct film *film)
{
    free(film->sides[0].pixels);
    free(film->sides[1].pixels);
}
