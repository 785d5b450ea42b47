#include "debugger/check/inspection.h"

#include "debugger/check/issue_cycles.h"
#include "isa/files/description.h"

struct inspected_run {
    struct inspection *inspection;
    struct session *session;
    uint32_t end;
    struct inspector inspector;
};

static void run_observed(void *context)
{
    struct inspected_run *run = context;
    const struct observer observer = inspector_observer(&run->inspector);
    const uint32_t only_draw = run->inspector.plan.filter.wave.draw;
    session_run_from(run->session,
                     only_draw < NO_DRAW && !device_clock(run->session->device) ? only_draw : 0,
                     run->end, (struct observers){&observer, 1});
}

static void take_findings(void *context)
{
    struct inspected_run *run = context;
    inspector_take_findings(&run->inspector, &run->inspection->tally);
}

void run_inspection(struct inspection *inspection, struct session *session, uint32_t last_draw,
                    const struct inspection_plan *plan)
{
    struct arena *arena = &inspection->arena;
    if (session->options.engine > ENGINE_CYCLE)
        diag_throw(arena->diag, STATUS_UNSUPPORTED,
                   "only --engine fast and --engine cycle run machine code that can be inspected");
    const uint32_t end = last_draw < NO_DRAW ? last_draw + 1 : NO_DRAW;
    const struct footprint footprint =
        footprint_of(arena, session->capture, capture_commands_through(session->capture, end));
    struct inspected_run run = {inspection, session, end, {*plan, arena, .footprint = &footprint}};
    struct map issues;
    if (device_clock(session->device) && (plan->keeps_traces || plan->handler)) {
        issues = record_issues(arena, session, &plan->filter, run.end);
        run.inspector.issues = &issues;
    }
    diag_guard(&session->diag, run_observed, &run);
    arena->diag = &inspection->diag;
    diag_guard(arena->diag, take_findings, &run);
    inspector_release(&run.inspector);
    const struct diag outcome = session->diag;
    diag_clear(&session->diag);
    conclude(inspection, &outcome);
}

void conclude(struct inspection *inspection, const struct diag *outcome)
{
    if (outcome->status == STATUS_GPU_FAULT)
        inspection->shown.gpu_fault = arena_string(&inspection->arena, outcome->message);
    else if (outcome->status != STATUS_OK)
        diag_throw(&inspection->diag, outcome->status, "%s", outcome->message);
    inspection->shown.findings =
        tally_findings(&inspection->tally, &inspection->shown.finding_count);
}

void require_pixel(struct diag *diag, const struct capture *capture, uint32_t x, uint32_t y)
{
    if (!capture->width)
        diag_throw(diag, STATUS_BAD_INPUT, "%s: the scene draws no pixels", capture->path);
    if (x >= capture->width || y >= capture->height)
        diag_throw(diag, STATUS_BAD_INPUT, "%s: pixel %u,%u lies outside the %ux%u framebuffer",
                   capture->path, x, y, capture->width, capture->height);
}

enum shader_stage stage_named(struct diag *diag, const char *name)
{
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (strcmp(name, shader_stage_names[stage]) == 0)
            return stage;
    }
    diag_throw(diag, STATUS_BAD_INPUT, "unknown stage '%s': use vertex, fragment or compute", name);
}
