#include "debugger/check/inspector.h"

#include "debugger/check/debug_info.h"
#include "debugger/check/races/source.h"
#include "isa/files/description.h"

/* Kept traces share this many steps, so that deep overdraw cannot exhaust memory. */
enum { MAX_KEPT_STEPS = 500000, MIN_TRACE_STEPS = 200 };

/* A wave that stops at a barrier keeps its watch until it comes back. */
struct watch_slot {
    struct watch watch; /* first, so that its address leads here */
    struct inspector *inspector;
    struct inspector_thread *thread;
    const struct wave *wave;
    bool is_watched;
    struct arena trace_arena;
    const struct wave_verdict *verdict; /* once it has ended */
};

struct inspector_thread {
    struct arena checker_arena, tally_arena;
    struct tally tally;
    struct watch_slot slots[MAX_WORKGROUP_WAVES];
};

static bool matches(uint32_t wanted, uint32_t actual)
{
    return wanted == GCNSIM_NONE || wanted == actual;
}

static uint64_t lanes_at_pixel(const struct launch *launch, uint32_t x, uint32_t y)
{
    uint64_t lanes = 0;
    for (uint32_t q = 0; launch->id.stage == STAGE_FRAGMENT && q < launch->pixel.quad_count; q++) {
        const uint32_t right = x - x_of_lane(&launch->pixel, 4 * q);
        const uint32_t down = y - y_of_lane(&launch->pixel, 4 * q);
        if (right < 2 && down < 2)
            lanes |= UINT64_C(1) << (4 * q + right + 2 * down);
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

static bool is_in_tile(const struct launch *launch, const struct gcnsim_wave_filter *filter)
{
    return launch->pixel.left / TILE_SIZE == filter->x / TILE_SIZE &&
           launch->pixel.top / TILE_SIZE == filter->y / TILE_SIZE;
}

static bool takes_draw(const struct inspection_plan *plan, uint32_t number)
{
    return !plan->takes_draw || plan->takes_draw[number];
}

static struct recording plan_recording(struct watch_slot *slot, const struct launch *launch)
{
    const struct inspector *inspector = slot->inspector;
    const struct inspection_plan *plan = &inspector->plan;
    struct recording recording = {
        .registers = plan->filter.registers,
        .levels = inspector->passes_fragments_on,
        .access_lanes = plan->pixel_alone
                            ? whole_quads(lanes_at_pixel(launch, plan->filter.x, plan->filter.y))
                            : 0,
        .issues =
            inspector->issues ? map_find(inspector->issues, &launch->id, sizeof launch->id) : NULL,
        .max_steps = plan->filter.registers ? MAX_TRACE_STEPS_WITH_REGISTERS : MAX_TRACE_STEPS};
    if (plan->keeps_traces) {
        const uint32_t left = MAX_KEPT_STEPS - MIN(inspector->kept_steps, MAX_KEPT_STEPS);
        recording.arena = inspector->arena;
        recording.max_steps = CLAMP(left, MIN_TRACE_STEPS, recording.max_steps);
    } else if (plan->handler) {
        arena_release(&slot->trace_arena);
        slot->trace_arena.diag = launch_diag(launch);
        recording.arena = &slot->trace_arena;
    }
    return recording;
}

static struct watch_slot *slot_of(struct inspector *inspector, const struct launch *launch,
                                  const struct wave *wave)
{
    struct inspector_thread *thread = &inspector->threads[launch_thread(launch)];
    struct watch_slot *slot = thread->slots;
    while (slot->wave && slot->wave != wave && slot + 1 < thread->slots + MAX_WORKGROUP_WAVES)
        slot++;
    slot->inspector = inspector;
    slot->thread = thread;
    slot->wave = wave;
    return slot;
}

static void *start_watch(void *context, const struct launch *launch, struct wave *wave)
{
    struct inspector *inspector = context;
    const struct inspection_plan *plan = &inspector->plan;
    struct watch_slot *slot = slot_of(inspector, launch, wave);
    /* This runs under the guard of the GPU's thread, so that is where a lack of memory must go. */
    slot->thread->checker_arena.diag = slot->thread->tally_arena.diag = launch_diag(launch);
    if (!inspector->waves.is_thread_safe)
        inspector->arena->diag = launch_diag(launch);
    slot->is_watched =
        !plan->is_rerun && takes_draw(plan, launch->id.command) &&
        (plan->whole_tile ? launch->id.stage == STAGE_FRAGMENT && is_in_tile(launch, &plan->filter)
                          : filter_takes(&plan->filter, launch));
    if (!slot->is_watched)
        return NULL;

    const struct wave_place place = {launch->id, inspector->stages[launch->id.stage],
                                     launch->id.stage == STAGE_FRAGMENT ? &launch->pixel : NULL};
    const struct check_launch checked = {
        .facts = place.code->facts,
        .stage = launch->id.stage,
        .registers = &launch->shader->info.registers,
        .state = launch->draw ? launch->draw->state : NULL,
        .framebuffer = launch->draw ? launch->draw->framebuffer : NULL,
        .pixel = place.pixel,
        .ignored = plan->pixel_alone ? ~lanes_at_pixel(launch, plan->filter.x, plan->filter.y) : 0,
        .memory = &inspector->races.watch,
        .origin = launch,
    };
    const struct recording recording = plan_recording(slot, launch);
    watch_begin(&slot->watch, &slot->thread->checker_arena, wave, &place, &checked, &recording);
    return slot;
}

static void end_watch(void *context)
{
    struct watch_slot *slot = context;
    struct inspector *inspector = slot->inspector;
    slot->verdict = watch_end(&slot->watch, &slot->thread->tally);
    if (inspector->plan.keeps_traces)
        inspector->kept_steps += slot->watch.steps.count;
    if (inspector->plan.handler)
        inspector->plan.handler(slot->watch.trace, inspector->plan.context);
}

static void pass_fragment_on(void *context, const struct fragment_report *report)
{
    struct inspector *inspector = context;
    const struct inspection_plan *plan = &inspector->plan;
    if (!matches(plan->filter.x, report->x) || !matches(plan->filter.y, report->y) ||
        !takes_draw(plan, report->draw->id) || !inspector->passes_fragments_on)
        return;
    const struct watch_slot *slot =
        report->launch && report->wave ? slot_of(inspector, report->launch, report->wave) : NULL;
    const bool is_watched = slot && slot->is_watched;
    plan->on_fragment(plan->context, &(struct seen_fragment){report, inspector->draw,
                                                             is_watched ? &slot->watch : NULL,
                                                             is_watched ? slot->verdict : NULL});
}

/* The same for every pipeline's copy of one shader, and for a shader that is made again. */
static const void *identity_of(struct inspector *inspector, const struct pipeline_stage *stage)
{
    const struct shader *shader = stage->shader;
    const struct spirv_binary *spirv = &stage->source.spirv;
    const uint64_t key[] = {
        hash_bytes(shader->name, strlen(shader->name)),
        spirv->words ? hash_bytes(spirv->words, spirv->word_count * sizeof *spirv->words) : 0};
    void **slot = map_slot(&inspector->identities, key, sizeof key);
    if (!*slot)
        *slot = NEW(inspector->arena, char);
    return *slot;
}

static const struct inspected_code *code_of(struct inspector *inspector,
                                            const struct pipeline_stage *stage,
                                            const struct loaded_stage *loaded)
{
    struct inspected_code *code =
        map_find(&inspector->codes, &loaded->serial, sizeof loaded->serial);
    if (!code) {
        code = inspect_stage(inspector->arena, stage->shader, loaded);
        debug_info_apply(inspector->arena, code, stage);
        code->promises = source_promises_of(inspector->arena, code, loaded->code, stage);
        code->identity = identity_of(inspector, stage);
        struct checked_source *source = inspector->source_check.stages[loaded->code->stage];
        if (source)
            PUSH(inspector->arena, source->codes, code);
        code->source = source;
        *map_slot(&inspector->codes, &loaded->serial, sizeof loaded->serial) = code;
    }
    return code;
}

/* Once for each shader, and only where all waves are checked. */
static void check_new_paths(struct inspector *inspector, const struct draw_event *event,
                            enum shader_stage stage)
{
    struct tally *tally = &inspector->threads[inspector->thread_count - 1].tally;
    const struct inspection_plan *plan = &inspector->plan;
    tally->arena->diag = event->diag;
    if (plan->filter.x == GCNSIM_NONE && !plan->handler)
        tally_paths(tally, &(struct wave_place){{.command = event->number, .stage = stage},
                                                .code = inspector->stages[stage]});
}

static void choose_fragments(struct inspector *inspector, struct draw_event *event)
{
    const struct inspection_plan *plan = &inspector->plan;
    const bool is_unwanted = plan->wants_fragments && !plan->wants_fragments(plan->context, event);
    inspector->passes_fragments_on = plan->on_fragment && !is_unwanted;
    if (is_unwanted) {
        event->reports_one_tile = true;
        event->x = event->y = GCNSIM_NONE; /* which no tile holds */
    }
}

static void before_draw(void *context, struct draw_event *event)
{
    struct inspector *inspector = context;
    inspector->arena->diag = event->diag;
    if (!inspector->threads) {
        inspector->threads =
            NEW_ARRAY(inspector->arena, struct inspector_thread, event->threads + 1);
        inspector->thread_count = event->threads + 1;
        for (uint32_t i = 0; i < inspector->thread_count; i++)
            inspector->threads[i].tally.arena = &inspector->threads[i].tally_arena;
    }
    inspector->draw = event->command;
    if (inspector->plan.checks_source && takes_draw(&inspector->plan, event->number))
        source_check_draw(&inspector->source_check, event);
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        const size_t known = inspector->codes.count;
        if (event->stages[stage].shader && takes_draw(&inspector->plan, event->number))
            inspector->stages[stage] =
                code_of(inspector, pipeline_source(command_pipeline(event->command), stage),
                        &event->stages[stage]);
        if (inspector->codes.count > known && !inspector->plan.is_rerun)
            check_new_paths(inspector, event, stage);
    }
    if (takes_draw(&inspector->plan, event->number))
        races_before_draw(&inspector->races, inspector->arena, event, inspector->stages);
    if (inspector->plan.compares_commands)
        positions_before_draw(&inspector->positions, event, inspector->stages[STAGE_VERTEX]);
    choose_fragments(inspector, event);
    const struct gcnsim_wave_filter *filter = &inspector->plan.filter;
    if (inspector->footprint && filter->x != GCNSIM_NONE)
        footprint_confine(inspector->footprint, event, filter->x, filter->y);
}

static void keep_primitive(void *context, const struct primitive_report *report)
{
    positions_keep_primitive(&((struct inspector *)context)->positions, report);
}

struct finished_command {
    struct inspector *inspector;
    const struct command *command;
};

static void compare_with_earlier(void *context)
{
    const struct finished_command *finished = context;
    struct inspector *inspector = finished->inspector;
    struct tally *tally = &inspector->command_tally;
    positions_after_command(&inspector->positions, finished->command, tally);
    if (!inspector->plan.is_rerun)
        races_after_command(&inspector->races, finished->command, tally);
}

static void after_command(void *context, const struct command *command)
{
    struct inspector *inspector = context;
    inspector->command_tally.arena = &inspector->command_arena;
    inspector->command_arena.diag = &inspector->command_failure;
    if (inspector->command_failure.status == STATUS_OK)
        diag_guard(&inspector->command_failure, compare_with_earlier,
                   &(struct finished_command){inspector, command});
}

struct observer inspector_observer(struct inspector *inspector)
{
    const struct inspection_plan *plan = &inspector->plan;
    inspector->codes.arena = inspector->identities.arena = inspector->arena;
    inspector->source_check.arena = inspector->arena;
    inspector->source_check.pixel = plan->pixel_alone ? &plan->filter : NULL;
    inspector->races.device = inspector->device;
    inspector->positions.kind = plan->is_rerun ? NOTE_MISSING_INVARIANT : FINDING_MISSING_INVARIANT;
    inspector->waves = (struct gpu_observer){
        .context = inspector,
        .wave_started = start_watch,
        .before_instruction = watch_before,
        .after_instruction = watch_after,
        .wave_ended = end_watch,
        .run_alone = watch_run,
        .fragment = plan->on_fragment ? pass_fragment_on : NULL,
        .primitive = plan->compares_commands ? keep_primitive : NULL,
        .is_thread_safe = !plan->keeps_traces && !plan->handler && plan->filter.x == GCNSIM_NONE,
    };
    return (struct observer){before_draw, inspector,
                             .after_command = plan->compares_commands ? after_command : NULL,
                             .waves = &inspector->waves};
}

void inspector_take_findings(struct inspector *inspector, struct tally *into)
{
    source_check_take_findings(&inspector->source_check, into);
    for (uint32_t i = 0; i < inspector->thread_count; i++) {
        struct inspector_thread *thread = &inspector->threads[i];
        tally_merge(into, &thread->tally);
        arena_release(&thread->tally_arena);
        thread->tally = (struct tally){.arena = &thread->tally_arena};
    }
    tally_merge(into, &inspector->command_tally);
    arena_release(&inspector->command_arena);
    inspector->command_tally = (struct tally){0};
    const struct diag failure = inspector->command_failure;
    diag_clear(&inspector->command_failure);
    if (failure.status != STATUS_OK)
        diag_throw(into->arena->diag, failure.status, "%s", failure.message);
}

void inspector_release(struct inspector *inspector)
{
    source_check_release(&inspector->source_check);
    for (uint32_t i = 0; i < inspector->thread_count; i++) {
        struct inspector_thread *thread = &inspector->threads[i];
        for (uint32_t slot = 0; slot < MAX_WORKGROUP_WAVES; slot++)
            arena_release(&thread->slots[slot].trace_arena);
        arena_release(&thread->checker_arena);
        arena_release(&thread->tally_arena);
    }
    races_release(&inspector->races);
    positions_release(&inspector->positions);
    arena_release(&inspector->command_arena);
}
