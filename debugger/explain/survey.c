/* Sums up the fragments of every pixel of one image. A pixel lies in one tile, and a tile is on one
 * thread at a time, so the sums need no locks and do not depend on the number of threads. */
#include "gcnsim/survey.h"

#include <math.h>

#include "debugger/explain/history.h"

/* It lives in the arena of its inspection. */
struct survey {
    struct gcnsim_survey shown; /* first, so that its address leads here */
    struct gcnsim_surveyed_pixel *pixels;
};

struct surveying {
    struct session *session;
    const struct gcnsim_view *view;
    uint32_t last_draw;
    bool *renders_to_view; /* for each pipeline */
    struct survey *survey;
};

static uint8_t marks_of_value(float value)
{
    return isnan(value) ? GCNSIM_MARK_NAN : isinf(value) ? GCNSIM_MARK_INFINITY : 0;
}

static uint8_t marks_of_exports(const struct fragment_report *fragment,
                                const struct scene_pipeline *pipeline)
{
    if (!fragment->survived)
        return 0;
    uint8_t marks = fragment->depth_order == DEPTH_UNUSED ? 0 : marks_of_value(fragment->depth);
    FOR_EACH_BIT (target, fragment->color_targets) {
        const struct scene_buffer *buffer = pipeline->colors[target].buffer;
        if (!buffer || format_is_integer(buffer->type.format.texel))
            continue;
        for (uint32_t i = 0; i < buffer->type.format.channels; i++)
            marks |= marks_of_value(float_from_bits(fragment->colors[target].exported[i]));
    }
    return marks;
}

static uint8_t marks_of_findings(const struct wave_verdict *verdict, uint32_t lane)
{
    uint8_t marks = 0;
    for (uint32_t i = 0; i < verdict->finding_count; i++) {
        if (verdict->findings[i].lanes >> lane & 1)
            marks |= is_note(verdict->findings[i].kind) ? GCNSIM_MARK_NOTE : GCNSIM_MARK_FINDING;
    }
    return marks;
}

static uint8_t marks_of_depth(const struct fragment_report *fragment)
{
    if (fragment->depth_order == DEPTH_EARLY)
        return fragment->launched ? GCNSIM_MARK_WRITTEN_EARLY : 0;
    return fragment->depth_order != DEPTH_UNUSED && fragment->written ? GCNSIM_MARK_WRITTEN_LATE
                                                                      : 0;
}

static void count_lane(struct gcnsim_surveyed_pixel *pixel, const struct fragment_report *fragment,
                       const struct watch *watch)
{
    uint16_t *count = fragment->launched ? &pixel->shaded : &pixel->helpers;
    if (*count < UINT16_MAX)
        ++*count;
    if (fragment->written || (fragment->launched && !(pixel->fates >> GCNSIM_FATE_WRITTEN & 1))) {
        pixel->wave = wave_name_of(watch->place.id);
        pixel->mip_level = first_level(watch, fragment->lane);
    }
}

static void add_fragment(void *context, const struct fragment_report *fragment,
                         const struct watch *watch, const struct wave_verdict *verdict)
{
    const struct surveying *surveying = context;
    const struct survey *survey = surveying->survey;
    const struct scene_pipeline *pipeline =
        surveying->session->draws.items[fragment->draw->id]->pipeline;
    if (!surveying->renders_to_view[pipeline->index] || fragment->x >= survey->shown.width ||
        fragment->y >= survey->shown.height)
        return;
    struct gcnsim_surveyed_pixel *pixel =
        &survey->pixels[(size_t)fragment->y * survey->shown.width + fragment->x];
    if (watch) {
        count_lane(pixel, fragment, watch);
        pixel->marks |= marks_of_findings(verdict, fragment->lane);
    }
    pixel->marks |= marks_of_exports(fragment, pipeline) | marks_of_depth(fragment);
    pixel->fates |= (uint8_t)(1 << fate_of(fragment, verdict));
}

static bool is_view(struct attachment attachment, const struct scene_buffer *image,
                    const struct gcnsim_view *view)
{
    return attachment.buffer == image && attachment.level == view->level &&
           attachment.layer == view->layer;
}

static void choose_image(struct arena *arena, struct surveying *surveying)
{
    const struct scene *scene = surveying->session->scene;
    const struct gcnsim_view *view = surveying->view;
    const struct scene_buffer *image = scene_buffer_named(scene, view->buffer);
    if (!image || !image->is_image || view->level >= image->layout.levels)
        diag_throw(arena->diag, STATUS_BAD_INPUT, "%s: there is no image '%s' with a level %u",
                   scene->path, view->buffer, view->level);
    FOR_EACH (item, scene->pipelines) {
        const struct scene_pipeline *pipeline = *item;
        bool renders = is_view(pipeline->depth_stencil, image, view);
        for (uint32_t i = 0; i < MAX_COLOR_TARGETS; i++)
            renders |= is_view(pipeline->colors[i], image, view) ||
                       is_view(pipeline->resolves[i], image, view);
        surveying->renders_to_view[pipeline->index] = renders;
    }
    const struct image_level level = image_level_of(&image->layout, view->level);
    surveying->survey->shown.width = level.width;
    surveying->survey->shown.height = level.height;
}

static void run_survey(struct inspection *inspection, void *context)
{
    struct surveying *surveying = context;
    struct arena *arena = &inspection->arena;
    struct survey *survey = surveying->survey = NEW(arena, struct survey);
    struct gcnsim_survey *shown = &survey->shown;
    *shown = (struct gcnsim_survey){.inspection = &inspection->shown, .highest_mip_level = -1};
    surveying->renders_to_view = NEW_ARRAY(arena, bool, surveying->session->scene->pipelines.count);
    if (surveying->view->buffer)
        choose_image(arena, surveying);
    const size_t count = (size_t)shown->width * shown->height;
    survey->pixels = NEW_ARRAY(arena, struct gcnsim_surveyed_pixel, count);
    for (size_t i = 0; i < count; i++)
        survey->pixels[i].mip_level = -1;

    run_inspection(inspection, surveying->session,
                   &(struct inspection_plan){.filter = GCNSIM_ALL_WAVES,
                                             .last_draw = surveying->last_draw,
                                             .on_fragment = add_fragment,
                                             .context = surveying});
    for (size_t i = 0; i < count; i++) {
        shown->most_shaded = MAX(shown->most_shaded, survey->pixels[i].shaded);
        shown->most_helpers = MAX(shown->most_helpers, survey->pixels[i].helpers);
        shown->highest_mip_level = fmaxf(shown->highest_mip_level, survey->pixels[i].mip_level);
    }
}

const struct gcnsim_survey *gcnsim_survey(struct gcnsim_scene *scene,
                                          const struct gcnsim_view *view, uint32_t last_draw,
                                          struct gcnsim_error *error)
{
    struct surveying surveying = {
        .session = session_of(scene), .view = view, .last_draw = last_draw};
    return inspect(run_survey, &surveying, error) ? &surveying.survey->shown : NULL;
}

void gcnsim_survey_destroy(const struct gcnsim_survey *survey)
{
    if (survey)
        gcnsim_inspection_destroy(survey->inspection);
}

const struct gcnsim_surveyed_pixel *gcnsim_survey_pixel(const struct gcnsim_survey *survey,
                                                        uint32_t x, uint32_t y)
{
    if (x >= survey->width || y >= survey->height)
        return NULL;
    return &((const struct survey *)survey)->pixels[(size_t)y * survey->width + x];
}
