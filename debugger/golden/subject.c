/* A session and an inspection each throw through a diag of their own, so every call on one is made
 * under a guard, and its failure is passed on. */
#include "debugger/golden/subject.h"

#include <string.h>

#include "debugger/explain/explain.h"

/* The arguments and the result of a call, of which each uses a few. */
struct call {
    struct golden_subject *subject;
    struct session *session;
    const char *path;
    const struct options *options;
    const struct capture_resource *resource;
    const uint8_t *bytes;
    struct inspection *inspection;
    struct inspection_plan plan;
    struct gcnsim_view view;
    struct text text;
};

static _Noreturn void pass_on(const struct golden_subject *subject, struct diag *failure)
{
    diag_fail(subject->arena->diag, failure->status, "%s", failure->message);
    diag_clear(failure);
    diag_rethrow(subject->arena->diag);
}

static void call_session(void (*work)(void *context), struct call *call)
{
    if (!diag_guard(&call->session->diag, work, call))
        pass_on(call->subject, &call->session->diag);
}

static void open_session(void *context)
{
    const struct call *call = context;
    if (call->path)
        session_open(call->session, call->path, call->options);
    else
        session_open_twin(call->session, &call->subject->session, call->options);
}

void subject_open(struct golden_subject *subject, const char *path, const struct options *options)
{
    call_session(open_session,
                 &(struct call){subject, &subject->session, .path = path, .options = options});
}

void subject_close(struct golden_subject *subject)
{
    for (size_t i = 0; i < COUNT_OF(subject->twins); i++)
        session_close(&subject->twins[i]);
    session_close(&subject->session);
    memset(subject, 0, sizeof *subject);
}

static struct session *session_on(struct golden_subject *subject, enum engine_kind engine)
{
    if (subject->session.options.engine == engine)
        return &subject->session;
    struct session *twin = &subject->twins[engine];
    if (!twin->capture) {
        struct options options = options_copy(subject->arena, &subject->session.options);
        options_set(subject->arena, &options, "engine", engine == ENGINE_CYCLE ? "cycle" : "fast");
        call_session(open_session, &(struct call){subject, twin, .options = &options});
    }
    return twin;
}

static void run_session(void *context)
{
    session_run(((const struct call *)context)->session, NO_DRAW, NO_OBSERVERS);
}

bool subject_run(struct golden_subject *subject, bool may_fault)
{
    struct session *session = &subject->session;
    if (diag_guard(&session->diag, run_session, &(struct call){.session = session}))
        return true;
    if (!may_fault || session->diag.status != STATUS_GPU_FAULT)
        pass_on(subject, &session->diag);
    diag_clear(&session->diag);
    return false;
}

static void read_contents(void *context)
{
    struct call *call = context;
    call->bytes = session_contents(call->session, call->resource);
}

const uint8_t *subject_contents(struct golden_subject *subject,
                                const struct capture_resource *resource)
{
    struct call call = {subject, &subject->session, .resource = resource};
    call_session(read_contents, &call);
    return call.bytes;
}

uint64_t subject_cycles(struct golden_subject *subject)
{
    struct session *session = session_on(subject, ENGINE_CYCLE);
    call_session(run_session, &(struct call){.subject = subject, .session = session});
    return session->statistics.cycles;
}

/* Returns the text that the work wrote; on failure it throws if it `must_succeed`, or gives null.
 */
static const char *inspect(void (*work)(void *context), struct call *call, bool must_succeed)
{
    struct golden_subject *subject = call->subject;
    call->session = session_on(
        subject, subject->session.options.engine == ENGINE_CYCLE ? ENGINE_CYCLE : ENGINE_FAST);
    struct inspection *inspection = call->inspection = NEW(subject->arena, struct inspection);
    inspection->arena.diag = &inspection->diag;
    inspection->tally.arena = call->text.arena = &inspection->arena;
    const bool has_worked = diag_guard(&inspection->diag, work, call);
    const char *text = has_worked ? arena_string(subject->arena, text_string(&call->text)) : NULL;
    inspection_release(inspection);
    if (!has_worked && must_succeed)
        pass_on(subject, &inspection->diag);
    return text;
}

static void run_plan(void *context)
{
    struct call *call = context;
    const struct gcnsim_wave_filter *filter = &call->plan.filter;
    if (filter->x != GCNSIM_NONE)
        require_pixel(&call->inspection->diag, call->session->capture, filter->x, filter->y);
    run_inspection(call->inspection, call->session, GCNSIM_NONE, &call->plan);
    write_findings(&call->text, &call->inspection->shown);
}

const char *subject_findings(struct golden_subject *subject)
{
    return inspect(run_plan, &(struct call){subject, .plan.filter = GCNSIM_ALL_WAVES}, true);
}

void subject_trace(struct golden_subject *subject, struct mask_log *log)
{
    const struct golden_rules *rules = &subject->session.capture->golden;
    struct call call = {subject,
                        .plan = {.filter = GCNSIM_ALL_WAVES, .handler = log_masks, .context = log}};
    if (rules->has_trace) {
        call.plan.filter.x = rules->trace_x;
        call.plan.filter.y = rules->trace_y;
    }
    inspect(run_plan, &call, true);
}

static void explain(void *context)
{
    struct call *call = context;
    const struct gcnsim_inspection *shown = &call->inspection->shown;
    const struct pixel_place place =
        place_in_view(&call->inspection->diag, call->session->capture, &call->view,
                      call->plan.filter.x, call->plan.filter.y, GCNSIM_NONE);
    explain_pixel(call->inspection, call->session, &place, EXPLAIN_WITH_SOURCES);
    for (uint32_t i = 0; i < shown->cause_count; i++)
        text_printf(&call->text, "%s%s", i ? "\n" : "", shown->causes[i]);
}

const char *subject_cause(struct golden_subject *subject, struct gcnsim_view view, uint32_t x,
                          uint32_t y)
{
    if (subject->session.options.engine > ENGINE_CYCLE)
        return NULL;
    const char *cause = inspect(
        explain, &(struct call){subject, .plan.filter = {.x = x, .y = y}, .view = view}, false);
    return cause && *cause ? cause : NULL;
}
