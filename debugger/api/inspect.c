/* Checking and tracing a scene. */
#include "debugger/check/inspection.h"

struct request {
    struct session *session;
    struct inspection_plan plan;
};

static void run(struct inspection *inspection, void *context)
{
    const struct request *request = context;
    const struct gcnsim_wave_filter *filter = &request->plan.filter;
    if (filter->stage)
        stage_named(&inspection->diag, filter->stage);
    if (filter->x != GCNSIM_NONE)
        require_pixel(&inspection->diag, request->session->scene, filter->x, filter->y);
    run_inspection(inspection, request->session, &request->plan);
}

const struct gcnsim_inspection *gcnsim_check(struct gcnsim_scene *scene, struct gcnsim_error *error)
{
    struct request request = {session_of(scene),
                              {.filter = GCNSIM_ALL_WAVES, .last_draw = GCNSIM_NONE}};
    return inspect(run, &request, error);
}

const struct gcnsim_inspection *gcnsim_trace_scene(struct gcnsim_scene *scene,
                                                   const struct gcnsim_wave_filter *filter,
                                                   gcnsim_trace_handler *handler, void *context,
                                                   struct gcnsim_error *error)
{
    struct request request = {session_of(scene),
                              {.filter = *filter,
                               .last_draw = filter->wave.draw,
                               .handler = handler,
                               .context = context}};
    return inspect(run, &request, error);
}

static void keep_trace(const struct gcnsim_trace *trace, void *context)
{
    struct inspection *inspection = context;
    inspection->shown.trace = trace;
}

static void run_keeping(struct inspection *inspection, void *context)
{
    struct request *request = context;
    request->plan.context = inspection;
    run(inspection, request);
}

const struct gcnsim_inspection *gcnsim_trace_wave(struct gcnsim_scene *scene, const char *stage,
                                                  struct gcnsim_wave_name wave,
                                                  struct gcnsim_error *error)
{
    struct request request = {session_of(scene),
                              {.filter = {wave, GCNSIM_NONE, GCNSIM_NONE, stage, true},
                               .last_draw = wave.draw,
                               .keeps_traces = true,
                               .handler = keep_trace}};
    return inspect(run_keeping, &request, error);
}
