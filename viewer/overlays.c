/* What each overlay means, and its colours. */
#include "viewer/overlays.h"

#include "viewer/draw/canvas.h"

#define FATE(name) (1 << GCNSIM_FATE_##name)

uint32_t ramp_color(float share)
{
    /* The heat map starts at black, which would be lost against the dimmed image. */
    uint8_t rgb[3];
    gcnsim_heat_color(0.15f + 0.85f * clamp(share, 0, 1), rgb);
    return color_of_bytes(rgb);
}

static uint32_t wave_color(const struct gcnsim_surveyed_pixel *pixel)
{
    static const uint32_t palette[] = {0x4e79a7, 0xf28e2b, 0x59a14f, 0xe15759, 0x76b7b2, 0xedc948,
                                       0xb07aa1, 0x9c755f, 0xa0cbe8, 0xff9da7, 0x8cd17d};
    const struct gcnsim_wave_name wave = pixel->wave;
    if (!pixel->shaded)
        return NO_COLOR;
    return palette[(wave.number + 3 * wave.group + 7 * wave.draw) % COUNT_OF(palette)];
}

static float helper_count(const struct result *result, uint32_t x, uint32_t y)
{
    const struct gcnsim_surveyed_pixel *pixel = gcnsim_survey_pixel(result->survey, x, y);
    return pixel && pixel->helpers ? (float)pixel->helpers : -1;
}

static float most_helpers(const struct result *result)
{
    return (float)result->survey->most_helpers;
}

static float shaded_count(const struct result *result, uint32_t x, uint32_t y)
{
    const struct gcnsim_surveyed_pixel *pixel = gcnsim_survey_pixel(result->survey, x, y);
    return pixel && pixel->shaded ? (float)pixel->shaded : -1;
}

static float most_shaded(const struct result *result)
{
    return (float)result->survey->most_shaded;
}

static float mip_level(const struct result *result, uint32_t x, uint32_t y)
{
    const struct gcnsim_surveyed_pixel *pixel = gcnsim_survey_pixel(result->survey, x, y);
    return pixel ? pixel->mip_level : -1;
}

static float highest_mip_level(const struct result *result)
{
    return ceilf(result->survey->highest_mip_level);
}

static float cycles(const struct result *result, uint32_t x, uint32_t y)
{
    const struct gcnsim_profile *profile = result->profile;
    if (x >= profile->width || y >= profile->height)
        return -1;
    const float spent = profile->pixel_cycles[(size_t)y * profile->width + x];
    return spent > 0 ? spent : -1;
}

static float most_cycles(const struct result *result)
{
    return result->profile->hottest;
}

const struct overlay overlays[OVERLAY_COUNT] = {
    {.name = "none", .meaning = "The image as it is", .job = JOB_FRAME},
    {"findings", "Pixels that a finding or a note affects", JOB_SURVEY,
     .swatches = {{"finding", COLOR_FINDING, .marks = GCNSIM_MARK_FINDING},
                  {"note", COLOR_NOTE, .marks = GCNSIM_MARK_NOTE}}},
    {"helpers", "Lanes launched only to complete a quad", JOB_SURVEY,
     .ramp = {helper_count, most_helpers, "helper lanes"}},
    {"discards", "Why fragments were lost; the first that applies", JOB_SURVEY,
     .swatches = {{"killed", COLOR_KILLED, .fates = FATE(KILLED)},
                  {"demoted", COLOR_DEMOTED, .fates = FATE(DEMOTED)},
                  {"masked", COLOR_MASKED, .fates = FATE(MASKED)},
                  {"failed depth or stencil", COLOR_FAILED_EARLY,
                   .fates = FATE(FAILED_EARLY) | FATE(FAILED_LATE)}}},
    {"depth", "When depth and stencil were tested; the first that applies", JOB_SURVEY,
     .swatches = {{"failed late", COLOR_FAILED_LATE, .fates = FATE(FAILED_LATE)},
                  {"failed early", COLOR_FAILED_EARLY, .fates = FATE(FAILED_EARLY)},
                  {"passed late", COLOR_MASKED, .marks = GCNSIM_MARK_WRITTEN_LATE},
                  {"passed early", COLOR_LIVE, .marks = GCNSIM_MARK_WRITTEN_EARLY}}},
    {"overdraw", "Fragments that were shaded", JOB_SURVEY,
     .ramp = {shaded_count, most_shaded, "fragments"}},
    {"waves", "A colour for each wave; eleven colours repeat", JOB_SURVEY, .color = wave_color},
    {"mip", "The level of the visible fragment's first sample", JOB_SURVEY,
     .ramp = {mip_level, highest_mip_level, "mip level"}},
    {"nan", "Exported colours and depths that are not finite", JOB_SURVEY,
     .swatches = {{"NaN", COLOR_FINDING, .marks = GCNSIM_MARK_NAN},
                  {"infinity", COLOR_FAILED_LATE, .marks = GCNSIM_MARK_INFINITY}}},
    {"cycles", "Each pixel's share of its waves' time, on the cycle engine", JOB_PROFILE,
     .ramp = {cycles, most_cycles, "cycles"}},
};
