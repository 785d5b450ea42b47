/* The profiled run: what is gathered from each wave, and the figures for the whole GPU. */
#include "debugger/profile/profile.h"

static const char *const unit_names[UNIT_COUNT] = {
    [UNIT_VALU] = "vector ALU",
    [UNIT_SCALAR] = "scalar unit",
    [UNIT_LDS] = "LDS",
    [UNIT_TEXTURE] = "texture unit",
    [UNIT_EXPORT] = "export bus",
    [UNIT_SCALAR_CACHE] = "scalar cache",
    [UNIT_L2] = "L2 cache",
    [UNIT_MEMORY] = "memory",
    [UNIT_FRONT_END] = "front end",
    [UNIT_BACK_END] = "back end",
};

static const char *const cache_names[CACHE_KIND_COUNT] = {
    [CACHE_INSTRUCTION] = "instruction",
    [CACHE_SCALAR] = "scalar",
    [CACHE_VECTOR] = "vector",
    [CACHE_ARRAY] = "array",
    [CACHE_L2] = "L2",
    [CACHE_LAST] = "last level",
};

/* The covered pixels of a wave pay for all of it, helpers and empty lanes included. */
static void charge_pixels(struct profile *profile, const struct wave_timing *timing)
{
    const struct launch *launch = timing->launch;
    const float share = (float)timing->work / (float)launch->pixel.quad_count;
    for (uint32_t i = 0; i < launch->pixel.quad_count; i++) {
        const uint32_t pixels = bit_field(launch->exec, 4 * i, 4);
        FOR_EACH_BIT (pixel, pixels) {
            const uint32_t x = x_of_lane(&launch->pixel, 4 * i + pixel);
            const uint32_t y = y_of_lane(&launch->pixel, 4 * i + pixel);
            if (x < profile->shown.width && y < profile->shown.height)
                profile->pixel_cycles[(size_t)y * profile->shown.width + x] +=
                    share / (float)count_bits(pixels);
        }
    }
}

static void keep_for_timeline(struct profile *profile, struct stage_tally *tally,
                              const struct wave_timing *timing)
{
    /* This runs under the GPU's guard, which is where a failure must go. */
    struct diag *diag = launch_diag(timing->launch);
    if (profile->timeline.count == MAX_TIMELINE_WAVES)
        diag_throw(diag, STATUS_BAD_INPUT,
                   "a timeline holds at most %d waves; stop earlier with --draws",
                   MAX_TIMELINE_WAVES);
    profile->timeline_arena.diag = diag;
    PUSH(&profile->timeline_arena, profile->timeline,
         (struct timeline_wave){tally, timing->launch->id, timing->compute_unit,
                                (uint8_t)timing->simd, (uint8_t)timing->slot, timing->start,
                                timing->end});
}

static struct stage_tally *tally_of(const struct profile *profile, uint32_t draw,
                                    enum shader_stage stage)
{
    const struct command *command = capture_draw(profile->session.capture, draw);
    return &profile->tallies[command_pipeline(command)->object.id * STAGE_COUNT + stage];
}

static void begin_draw(void *context, struct draw_event *event)
{
    struct profile *profile = context;
    const struct pipeline *pipeline = command_pipeline(event->command);
    struct draw_tally *draw = &profile->draw_tallies[event->number];
    profile->shown.draw_count = event->number + 1;
    draw->idle_reason = event->idle_reason;
    draw->draws_to_image =
        profile->image && event->command->kind == COMMAND_DRAW &&
        capture_targets_reach(profile->session.capture, event->command->draw.targets,
                              profile->image->image, ANY_SLICE, 0);
    for (enum shader_stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct stage_tally *tally = tally_of(profile, event->number, stage);
        tally->pipeline = pipeline;
        tally->shader = pipeline_shader(pipeline, stage);
        tally->stage = &event->stages[stage];
    }
}

static void count_wave(void *context, const struct wave_timing *timing)
{
    struct profile *profile = context;
    const struct launch *launch = timing->launch;
    struct stage_tally *tally = tally_of(profile, launch->id.command, launch->id.stage);
    struct draw_tally *draw = &profile->draw_tallies[launch->id.command];
    draw->start = draw->waves++ ? MIN(draw->start, timing->start) : timing->start;
    draw->last_launch = MAX(draw->last_launch, timing->start);
    draw->end = MAX(draw->end, timing->end);
    tally->waves++;
    tally->wave_cycles += timing->end - timing->start;
    tally->lds_bytes = MAX(tally->lds_bytes, launch_lds_bytes(launch));
    tally->workgroup_waves = launch_workgroup_waves(launch);
    if (launch->id.stage == STAGE_FRAGMENT && draw->draws_to_image)
        charge_pixels(profile, timing);
    if (profile->request.timeline)
        keep_for_timeline(profile, tally, timing);
}

static void choose_image(struct profile *profile)
{
    struct session *session = &profile->session;
    const char *name = profile->request.image;
    const struct capture_resource *image =
        name ? session_buffer(session, name) : session->capture->main_image;
    if (!image)
        return;
    if (name && !image->is_attachment)
        diag_throw(&session->diag, STATUS_BAD_INPUT, "%s: nothing is drawn to '%s'",
                   session->capture->path, name);
    struct gcnsim_profile *shown = &profile->shown;
    profile->image = image;
    shown->image = image->name;
    shown->width = image->layout.width;
    shown->height = image->layout.height;
    shown->pixel_cycles = profile->pixel_cycles =
        NEW_ARRAY(&session->arena, float, (size_t)shown->width * shown->height);
}

/* A few pixels in nearly empty waves cost far more than the rest, and must not set the scale. So it
 * ends at the 99th percentile of the pixels drawn, found by the leading bits of their floats. */
static float hottest_of(const struct profile *profile, struct arena *arena)
{
    enum { DROPPED_BITS = 19, CLASSES = 1 << (31 - DROPPED_BITS) };
    size_t *counts = NEW_ARRAY(arena, size_t, CLASSES), drawn = 0;
    for (size_t i = 0; i < (size_t)profile->shown.width * profile->shown.height; i++) {
        counts[float_bits(profile->pixel_cycles[i]) >> DROPPED_BITS]++;
        drawn += profile->pixel_cycles[i] > 0;
    }
    uint32_t top = CLASSES - 1;
    for (size_t above = counts[top]; top && above <= drawn / 100;)
        above += counts[--top];
    return drawn ? float_from_bits((top + 1) << DROPPED_BITS) : 0;
}

static void show_units(struct gcnsim_profile *shown, struct arena *arena,
                       const struct cycle_totals *totals)
{
    const struct gcnsim_unit_use **units =
        NEW_ARRAY(arena, const struct gcnsim_unit_use *, UNIT_COUNT);
    double busiest = 0.5;
    shown->bound = "latency";
    for (enum gpu_unit unit = 0; unit < UNIT_COUNT; unit++) {
        const struct gcnsim_unit_use use = {unit_names[unit], totals->utilization[unit]};
        units[shown->unit_count++] = arena_copy(arena, &use, sizeof use);
        if (use.utilization > busiest) {
            busiest = use.utilization;
            shown->bound = use.name;
        }
    }
    shown->units = units;

    const struct gcnsim_cache_use **caches =
        NEW_ARRAY(arena, const struct gcnsim_cache_use *, CACHE_KIND_COUNT);
    for (enum cache_kind kind = 0; kind < CACHE_KIND_COUNT; kind++) {
        const struct gcnsim_cache_use use = {cache_names[kind], totals->cache_accesses[kind],
                                             totals->cache_hits[kind]};
        if (use.accesses)
            caches[shown->cache_count++] = arena_copy(arena, &use, sizeof use);
    }
    shown->caches = caches;
}

void profile_scene(struct profile *profile, const char *path, const struct options *options)
{
    struct session *session = &profile->session;
    struct arena *arena = &session->arena;
    arena->diag = &session->diag;
    struct options clocked = options_copy(arena, options);
    options_set(arena, &clocked, "engine", "cycle");
    session_open(session, path, &clocked);
    const struct cycle_engine *clock = device_clock(session->device);
    profile->tallies =
        NEW_ARRAY(arena, struct stage_tally, session->capture->objects.count * STAGE_COUNT);
    profile->draw_tallies = NEW_ARRAY(arena, struct draw_tally, session->capture->draws.count);
    choose_image(profile);

    const struct observer observer = {
        begin_draw, profile,
        .cycles = &(struct cycle_observer){.retired = count_wave, .context = profile}};
    session_run(session, profile->request.draws ? MIN(profile->request.draws, NO_DRAW) : NO_DRAW,
                (struct observers){&observer, 1});

    const struct timing_model *model = cycle_engine_model(clock);
    const struct cycle_totals totals = cycle_engine_totals(clock);
    struct gcnsim_profile *shown = &profile->shown;
    shown->gpu = model->gpu;
    shown->target = model->target->name;
    shown->compute_units = model->compute_units;
    shown->clock_mhz = model->clock_mhz;
    shown->cycles = totals.cycles;
    shown->waves_per_simd = totals.waves_per_simd;
    shown->wave_slots = model->target->wave_slots;
    shown->early_rejects = device_statistics(session->device)->early_rejects;
    shown->lds_conflict_cycles = totals.lds_conflict_cycles;
    shown->hottest = hottest_of(profile, arena);
    show_units(shown, arena, &totals);
    sum_costs(profile, clock);
    sum_draws(profile);
}
