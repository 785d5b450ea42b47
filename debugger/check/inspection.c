#include "debugger/check/inspection.h"

#include <stdlib.h>

#include "debugger/api/api.h"
#include "debugger/trace/issues.h"
#include "driver/capture/footprint.h"
#include "driver/device/simulator/simulator.h"
#include "isa/files/description.h"

/* Kept traces share this many steps, so that deep overdraw cannot exhaust memory. */
enum { MAX_KEPT_STEPS = 500000, MIN_TRACE_STEPS = 200 };

/* A wave that stops at a barrier keeps its watch until it comes back. */
struct watch_slot {
    const struct wave *wave;
    bool is_watched;
    struct watch watch;
    struct arena trace_arena;
    const struct wave_verdict *verdict; /* once it has ended */
};

struct thread_state {
    struct arena arena;
    struct tally tally;
    struct watch_slot slots[MAX_WORKGROUP_WAVES];
};

struct run {
    struct inspection *inspection;
    struct session *session;
    struct simulator *simulator;
    const struct inspection_plan *plan;
    struct gpu_hooks hooks;
    const bool *is_read_back; /* for each pipeline */
    struct map codes;         /* by gpu_shader */
    struct thread_state *threads;
    uint32_t kept_steps;
    struct map issues; /* by wave_id; empty but on the cycle engine */
};

static bool matches(uint32_t wanted, uint32_t actual)
{
    return wanted == GCNSIM_NONE || wanted == actual;
}

static uint64_t lanes_at_pixel(const struct launch *launch, uint32_t x, uint32_t y)
{
    uint64_t lanes = 0;
    for (uint32_t q = 0; launch->id.stage == STAGE_FRAGMENT && q < launch->pixel.quad_count; q++) {
        const struct quad *quad = &launch->pixel.quads[q];
        if (x - quad->x < 2 && y - quad->y < 2)
            lanes |= UINT64_C(1) << (4 * q + (x - quad->x) + 2 * (y - quad->y));
    }
    return lanes;
}

bool filter_takes(const struct gcnsim_wave_filter *filter, const struct launch *launch)
{
    return matches(filter->wave.draw, launch->id.command) &&
           matches(filter->wave.group, launch->id.group) &&
           matches(filter->wave.number, launch->id.number) &&
           (!filter->stage || strcmp(filter->stage, shader_stage_names[launch->id.stage]) == 0) &&
           (filter->x == GCNSIM_NONE || lanes_at_pixel(launch, filter->x, filter->y));
}

static struct recording plan_recording(struct run *run, struct watch_slot *slot,
                                       const struct launch *launch)
{
    const struct inspection_plan *plan = run->plan;
    struct recording recording = {
        .registers = plan->filter.registers,
        .levels = plan->on_fragment != NULL,
        .issues = map_find(&run->issues, &launch->id, sizeof launch->id),
        .max_steps = plan->filter.registers ? MAX_TRACE_STEPS_WITH_REGISTERS : MAX_TRACE_STEPS};
    if (plan->keeps_traces) {
        const uint32_t left = MAX_KEPT_STEPS - MIN(run->kept_steps, MAX_KEPT_STEPS);
        recording.arena = &run->inspection->arena;
        recording.max_steps = CLAMP(left, MIN_TRACE_STEPS, recording.max_steps);
    } else if (plan->handler) {
        arena_release(&slot->trace_arena);
        slot->trace_arena.diag = wave_runner_diag(launch);
        recording.arena = &slot->trace_arena;
    }
    return recording;
}

static void begin_wave(struct run *run, struct thread_state *thread, struct watch_slot *slot,
                       const struct launch *launch, struct wave *wave)
{
    const struct inspection_plan *plan = run->plan;
    const struct wave_place place = {launch->id,
                                     map_find(&run->codes, &launch->shader, sizeof launch->shader),
                                     launch->id.stage == STAGE_FRAGMENT ? &launch->pixel : NULL};
    const struct check_launch checked = {
        .facts = place.code->facts,
        .stage = launch->id.stage,
        .registers = &launch->shader->info.registers,
        .state = launch->draw ? launch->draw->state : NULL,
        .pixel = place.pixel,
        .ignored = plan->pixel_alone ? ~lanes_at_pixel(launch, plan->filter.x, plan->filter.y) : 0,
    };
    const struct recording recording = plan_recording(run, slot, launch);
    watch_begin(&slot->watch, &thread->arena, wave, &place, &checked, &recording);
}

static struct watch_slot *slot_of(struct thread_state *thread, const struct wave *wave)
{
    struct watch_slot *slot = thread->slots;
    while (slot->wave && slot->wave != wave && slot + 1 < thread->slots + MAX_WORKGROUP_WAVES)
        slot++;
    slot->wave = wave;
    return slot;
}

/* A hook runs under the guard of the GPU's thread, so that is where a lack of memory must go. */
static struct thread_state *enter_hook(struct run *run, const struct launch *launch)
{
    struct thread_state *thread = &run->threads[launch_thread(launch)];
    thread->arena.diag = wave_runner_diag(launch);
    if (!run->hooks.thread_safe)
        run->inspection->arena.diag = thread->arena.diag;
    return thread;
}

static void run_wave(void *context, const struct launch *launch, struct wave *wave, uint64_t limit)
{
    struct run *run = context;
    struct thread_state *thread = enter_hook(run, launch);
    struct watch_slot *slot = slot_of(thread, wave);
    if (wave->state.instructions == 0) {
        slot->is_watched = filter_takes(&run->plan->filter, launch);
        if (slot->is_watched)
            begin_wave(run, thread, slot, launch, wave);
    }
    if (!slot->is_watched) {
        wave_run(wave, limit);
        return;
    }
    while (watch_step(&slot->watch, limit) == WAVE_RUNNING)
        continue;
    if (wave->state.status == WAVE_AT_BARRIER)
        return;
    slot->verdict = watch_end(&slot->watch, &thread->tally);
    if (run->plan->keeps_traces)
        run->kept_steps += slot->watch.steps.count;
    if (run->plan->handler)
        run->plan->handler(slot->watch.trace, run->plan->context);
}

static void observe(void *context, const struct fragment_report *fragment)
{
    struct run *run = context;
    const struct inspection_plan *plan = run->plan;
    if (!matches(plan->filter.x, fragment->x) || !matches(plan->filter.y, fragment->y))
        return;
    const struct watch_slot *slot =
        fragment->launch && fragment->wave
            ? slot_of(&run->threads[launch_thread(fragment->launch)], fragment->wave)
            : NULL;
    const bool watched = slot && slot->is_watched;
    plan->on_fragment(plan->context, fragment, watched ? &slot->watch : NULL,
                      watched ? slot->verdict : NULL);
}

/* For one pixel, one tile is enough of any draw whose results nothing else reads. */
static void before_launch(void *context, const struct scene_command *command)
{
    struct run *run = context;
    const bool one_tile = !run->is_read_back[command->pipeline->index];
    if (one_tile == run->hooks.one_tile)
        return;
    if (!gpu_finish(run->simulator->gpu, &run->session->diag))
        diag_rethrow(&run->session->diag);
    run->hooks.one_tile = one_tile;
    gpu_set_hooks(run->simulator->gpu, &run->hooks);
}

static void list_code(struct run *run)
{
    struct arena *arena = &run->inspection->arena;
    for (uint32_t i = 0; i < run->session->scene->pipelines.count; i++) {
        const struct loaded_stage *stages = run->simulator->pipelines[i].stages;
        for (const struct loaded_stage *stage = stages; stage < stages + STAGE_COUNT; stage++) {
            if (!stage->code)
                continue;
            *map_slot(&run->codes, &stage->shader, sizeof stage->shader) =
                inspect_stage(arena, stage);
        }
    }
}

static uint32_t end_of(const struct inspection_plan *plan)
{
    return plan->last_draw < NO_DRAW ? plan->last_draw + 1 : NO_DRAW;
}

static void run_scene(void *context)
{
    const struct run *run = context;
    session_run(run->session, end_of(run->plan));
}

static void run_hooked(struct run *run)
{
    const struct inspection_plan *plan = run->plan;
    struct simulator *simulator = run->simulator;
    const bool has_pixel = plan->filter.x != GCNSIM_NONE;
    run->hooks = (struct gpu_hooks){
        .runner = {run_wave, run},
        .observer = {plan->on_fragment ? observe : NULL, run},
        .thread_safe = !plan->keeps_traces && !plan->handler && !has_pixel,
        .x = plan->filter.x,
        .y = plan->filter.y,
    };
    gpu_set_hooks(simulator->gpu, &run->hooks);
    simulator->before_launch = has_pixel ? before_launch : NULL;
    simulator->launch_context = run;
    diag_guard(&run->session->diag, run_scene, run);
    simulator->before_launch = NULL;
    gpu_set_hooks(simulator->gpu, &simulator->hooks);
    run->inspection->arena.diag = &run->inspection->diag;
}

static void merge_tallies(void *context)
{
    const struct run *run = context;
    for (uint32_t i = 0; i < gpu_thread_count(run->simulator->gpu); i++)
        tally_merge(&run->inspection->tally, &run->threads[i].tally);
}

void run_inspection(struct inspection *inspection, struct session *session,
                    const struct inspection_plan *plan)
{
    struct arena *arena = &inspection->arena;
    struct run run = {.inspection = inspection,
                      .session = session,
                      .simulator = simulator_of(session->engine),
                      .plan = plan,
                      .codes.arena = arena};
    if (!run.simulator || session->options.engine > ENGINE_CYCLE)
        diag_throw(arena->diag, STATUS_UNSUPPORTED,
                   "only --engine fast and --engine cycle run machine code that can be inspected");
    list_code(&run);
    run.is_read_back = find_read_back(arena, run.simulator);
    const uint32_t threads = gpu_thread_count(run.simulator->gpu);
    run.threads = NEW_ARRAY(arena, struct thread_state, threads);
    for (uint32_t i = 0; i < threads; i++)
        run.threads[i].tally.arena = &run.threads[i].arena;

    if (run.simulator->clock && (plan->keeps_traces || plan->handler))
        run.issues = record_issues(arena, session, &plan->filter, end_of(plan));
    run_hooked(&run);
    diag_guard(arena->diag, merge_tallies, &run);
    for (struct thread_state *thread = run.threads; thread < run.threads + threads; thread++) {
        for (uint32_t i = 0; i < MAX_WORKGROUP_WAVES; i++)
            arena_release(&thread->slots[i].trace_arena);
        arena_release(&thread->arena);
    }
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

void require_pixel(struct diag *diag, const struct scene *scene, uint32_t x, uint32_t y)
{
    uint32_t width = 0, height = 0;
    FOR_EACH (pipeline, scene->pipelines) {
        if ((*pipeline)->is_compute)
            continue;
        width = MAX(width, (*pipeline)->state.framebuffer.width);
        height = MAX(height, (*pipeline)->state.framebuffer.height);
    }
    if (!width)
        diag_throw(diag, STATUS_BAD_INPUT, "%s: the scene draws no pixels", scene->path);
    if (x >= width || y >= height)
        diag_throw(diag, STATUS_BAD_INPUT, "%s: pixel %u,%u lies outside the %ux%u framebuffer",
                   scene->path, x, y, width, height);
}

enum shader_stage stage_named(struct diag *diag, const char *name)
{
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (strcmp(name, shader_stage_names[stage]) == 0)
            return stage;
    }
    diag_throw(diag, STATUS_BAD_INPUT, "'%s' is no stage: use vertex, fragment or compute", name);
}

struct inspecting {
    struct inspection *inspection;
    void (*work)(struct inspection *inspection, void *context);
    void *context;
};

static void call_work(void *context)
{
    const struct inspecting *inspecting = context;
    inspecting->work(inspecting->inspection, inspecting->context);
}

const struct gcnsim_inspection *inspect(void (*work)(struct inspection *inspection, void *context),
                                        void *context, struct gcnsim_error *error)
{
    struct inspection *inspection = api_new_handle(sizeof *inspection, error);
    if (!inspection)
        return NULL;
    inspection->arena.diag = &inspection->diag;
    inspection->tally.arena = &inspection->arena;
    if (api_guard(&inspection->diag, call_work, &(struct inspecting){inspection, work, context},
                  error))
        return &inspection->shown;
    gcnsim_inspection_destroy(&inspection->shown);
    return NULL;
}

void gcnsim_inspection_destroy(const struct gcnsim_inspection *inspection)
{
    struct inspection *handle = (struct inspection *)inspection;
    if (handle)
        arena_release(&handle->arena);
    free(handle);
}
