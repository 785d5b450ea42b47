/* The front end and the clock: launches waves where there is room, runs the compute units a slice
 * of time after another, and retires waves between slices. */
#include <stdlib.h>

#include "base/prefetch.h"
#include "sim/cycle/machine.h"

enum {
    /* Shorter than any way through L2, so one compute unit cannot matter to another within it. */
    SLICE_CYCLES = 128,
    UNIT_WORKGROUPS = 16, /* of more than one wave */
    PROGRESS_INSTRUCTIONS = 1 << 20,
    SIMD_LOAD = 232792560, /* a multiple of every number up to MAX_SIMD_WAVES */
};

static uint64_t clock_of(const struct cycle_engine *engine)
{
    return engine->caches.slice_start;
}

/* One more than the GPU holds, for the stand-in. */
static uint32_t slot_count(const struct timing_model *model)
{
    return model->compute_units * model->simds * model->target->wave_slots + 1;
}

static uint32_t slot_of(const struct cycle_engine *engine, const struct resident *resident)
{
    return (uint32_t)(resident - engine->residents);
}

static void set_up(void *context)
{
    struct cycle_engine *engine = context;
    const struct timing_model *model = &engine->model;
    engine->programs.arena = &engine->arena;
    engine->memory_unit.log = &engine->log;
    engine->is_filling = true;
    cache_system_init(&engine->caches, &engine->arena, model);
    engine->residents = NEW_ARRAY(&engine->arena, struct resident, slot_count(model));
    engine->units = NEW_ARRAY(&engine->arena, struct compute_unit, model->compute_units);
    for (uint32_t i = 0; i < model->compute_units; i++) {
        struct compute_unit *unit = &engine->units[i];
        unit->index = i;
        unit->instruction_cache = cache_of(&engine->caches, model, CACHE_INSTRUCTION, i);
        unit->scalar_cache = cache_of(&engine->caches, model, CACHE_SCALAR, i);
        unit->vector_cache = cache_of(&engine->caches, model, CACHE_VECTOR, i);
        for (uint32_t j = 0; j < MAX_SIMDS; j++)
            unit->simds[j] = (struct simd){.next_turn = NEVER, .index = j};
    }
}

struct cycle_engine *cycle_engine_create(const struct timing_model *model, struct diag *diag)
{
    struct cycle_engine *engine = aligned_alloc(_Alignof(struct cycle_engine), sizeof *engine);
    if (!engine) {
        diag_fail(diag, STATUS_BAD_INPUT, "out of memory for the cycle engine");
        return NULL;
    }
    *engine = (struct cycle_engine){.model = *model, .arena.diag = diag};
    if (diag_guard(diag, set_up, engine))
        return engine;
    cycle_engine_destroy(engine);
    return NULL;
}

void cycle_engine_destroy(struct cycle_engine *engine)
{
    if (engine)
        arena_release(&engine->arena);
    free(engine);
}

void cycle_engine_restart(struct cycle_engine *engine, struct diag *diag)
{
    if (!engine->launched)
        return;
    arena_release(&engine->arena);
    *engine = (struct cycle_engine){.model = engine->model,
                                    .arena.diag = diag,
                                    .observer = engine->observer,
                                    .progress = engine->progress,
                                    .progress_context = engine->progress_context};
    set_up(engine);
}

const struct timing_model *cycle_engine_model(const struct cycle_engine *engine)
{
    return &engine->model;
}

void cycle_engine_observe(struct cycle_engine *engine, const struct cycle_observer *observer)
{
    engine->observer = observer ? *observer : (struct cycle_observer){0};
}

void cycle_engine_report_progress(struct cycle_engine *engine, cycle_progress *report,
                                  void *context)
{
    engine->progress = report;
    engine->progress_context = context;
}

static struct resident *new_resident(struct cycle_engine *engine)
{
    struct resident *resident = &engine->residents[engine->resident_count++];
    resident->times = NEW(&engine->arena, struct completion_times);
    resident->wave =
        arena_allocate_sparse(&engine->arena, sizeof(struct wave), _Alignof(struct wave));
    resident->launch = NEW(&engine->arena, struct launch);
    wave_init(resident->wave);
    resident->wave->memory_unit = &engine->memory_unit;
    return resident;
}

/* Retiring */

static void leave_unit(struct cycle_engine *engine, struct resident *resident)
{
    struct workgroup *group = resident->group;
    struct compute_unit *unit = resident->unit;
    remove_wave(resident);
    unit->waves--;
    unit->load -= group->wave_load;
    engine->in_flight--;
    for (uint32_t i = 0; i < group->size; i++)
        if (group->waves[i] == resident)
            group->waves[i] = NULL;
    if (!--group->resident) {
        unit->lds_used -= group->lds_allocation;
        unit->workgroups -= group->size > 1;
        group->link = engine->free_groups;
        engine->free_groups = group;
    }
    if (resident->launch) {
        resident->link = engine->free_residents;
        engine->free_residents = resident;
    }
}

static void pass_unseen(struct cycle_engine *engine)
{
    engine->unseen = engine->unseen->link;
    engine->unseen_count--;
}

static void retire(struct cycle_engine *engine, struct resident *resident)
{
    if (resident->launch && !resident->is_foreseen)
        launch_retire(resident->launch, resident->wave);
    if (engine->unseen == resident)
        pass_unseen(engine);
    engine->finish = MAX(engine->finish, resident->end);
    engine->wave_cycles += resident->end - resident->start;
    if (engine->observer.retired)
        engine->observer.retired(engine->observer.context,
                                 &(struct wave_timing){resident->launch, resident->unit->index,
                                                       resident->simd->index, resident->simd_slot,
                                                       resident->start, resident->end,
                                                       resident->work});
    leave_unit(engine, resident);
}

/* Retires the waves at the head of a list that have ended, and returns when the next one does. */
static uint64_t retire_from(struct cycle_engine *engine, struct resident **list)
{
    while (*list && (*list)->end <= clock_of(engine)) {
        struct resident *resident = *list;
        *list = resident->link;
        retire(engine, resident);
    }
    return *list ? (*list)->end : NEVER;
}

/* The clock */

static struct resident *oldest_running(const struct cycle_engine *engine)
{
    struct resident *oldest = NULL;
    for (uint32_t i = 0; i < engine->model.compute_units * MAX_SIMDS; i++) {
        const struct simd *simd = &engine->units[i / MAX_SIMDS].simds[i % MAX_SIMDS];
        for (uint32_t j = 0; j < simd->count; j++) {
            struct resident *resident = simd->candidates[j].resident;
            if (resident->end == NEVER && (!oldest || resident->age < oldest->age))
                oldest = resident;
        }
    }
    return oldest;
}

/* Thousands of waves that never end would take hours to reach their limit side by side. So when
 * none has ended for as long as one may run, the oldest is let through on its own. That
 * falsifies its timing, so once a wave has ended, all get twice the instructions that it took. */
static void watch_for_hangs(struct cycle_engine *engine)
{
    const uint64_t patience = MAX(engine->limit, 2 * engine->in_flight * engine->longest_wave);
    if (engine->in_flight < 2 || engine->instructions - engine->instructions_at_last_end < patience)
        return;
    struct resident *oldest = oldest_running(engine);
    if (oldest)
        rush_workgroup(engine, oldest->group);
}

/* By the time a unit's turn comes round again, the others have pushed its waves out of the host's
 * cache. The oldest of each SIMD get nearly all of its turns. */
static void prefetch_oldest_waves(const struct compute_unit *unit, uint64_t end)
{
    enum { OLDEST = 3 };
    for (const struct simd *simd = unit->simds; unit->waves && simd < unit->simds + MAX_SIMDS;
         simd++) {
        for (uint32_t i = 0; simd->next_turn < end && i < MIN(simd->count, OLDEST); i++) {
            if (simd->candidates[i].ready < end)
                prefetch_bytes((uintptr_t)simd->candidates[i].resident,
                               offsetof(struct resident, launch));
        }
    }
}

/* Runs a slice; then skips the slices in which nothing would happen, but not beyond `limit`. */
static void advance(struct cycle_engine *engine, uint64_t limit)
{
    uint64_t end = clock_of(engine) + SLICE_CYCLES, next = limit;
    for (uint32_t i = 0; i < engine->model.compute_units; i++) {
        if (i + 2 < engine->model.compute_units && engine->units[i + 2].waves)
            prefetch_bytes((uintptr_t)&engine->units[i + 2], sizeof *engine->units);
        if (i + 1 < engine->model.compute_units)
            prefetch_oldest_waves(&engine->units[i + 1], end);
        if (engine->units[i].waves) {
            uint64_t turn = run_compute_unit(engine, &engine->units[i], end);
            next = MIN(next, turn);
        }
    }
    watch_for_hangs(engine);

    engine->caches.slice_start = end;
    uint64_t in_flight = engine->in_flight;
    uint64_t ordered = retire_from(engine, &engine->oldest);
    uint64_t unordered = retire_from(engine, &engine->ended);
    next = MIN(next, MIN(ordered, unordered));
    if (engine->in_flight == in_flight && next != NEVER)
        engine->caches.slice_start = MAX(end, next - next % SLICE_CYCLES);

    if (engine->progress &&
        engine->instructions - engine->instructions_reported >= PROGRESS_INSTRUCTIONS) {
        engine->instructions_reported = engine->instructions;
        engine->shows_progress = true;
        engine->progress(engine->progress_context, clock_of(engine), engine->instructions);
    }
}

static void end_progress(struct cycle_engine *engine)
{
    if (engine->shows_progress)
        engine->progress(engine->progress_context, 0, 0);
    engine->shows_progress = false;
}

/* What such a wave reads and writes may be given to another as soon as its results are known. */
static bool uses_rings(const struct launch *launch)
{
    return stage_precedes_rasteriser(launch->id.stage) && launch->draw->later;
}

/* The pipeline waits for a wave before it tests depth early at the same pixels, so that it makes
 * the same waves as on the fast engine. Hardware does not wait. So a stand-in executes the wave at
 * once and gives the pipeline its results, while the wave itself goes on for its timing. That will
 * not do for code whose results depend on the timing. */
static bool foresee(struct cycle_engine *engine)
{
    struct resident *resident = engine->unseen;
    if (!resident || !resident->program->has_ended || resident->program->reads_early ||
        resident->launch->shader->writes_memory || resident->launch->shader->is_ngg ||
        uses_rings(resident->launch))
        return false;
    if (!engine->stand_in) {
        engine->stand_in_lds = arena_allocate(&engine->arena, 1, MAX_LDS_BYTES, 64);
        engine->stand_in = new_resident(engine);
        engine->stand_in->wave->memory_unit = NEW(&engine->arena, struct memory_unit);
    }
    struct wave *wave = engine->stand_in->wave;
    launch_start(resident->launch, wave, engine->stand_in_lds, slot_of(engine, engine->stand_in));
    while (wave_run(wave, engine->limit) == WAVE_AT_BARRIER)
        continue;
    launch_retire(resident->launch, wave);
    resident->is_foreseen = true;
    pass_unseen(engine);
    return true;
}

static void wait_for_results(void *context, uint64_t most_unretired)
{
    struct cycle_engine *engine = context;
    while (engine->unseen_count > most_unretired)
        if (!foresee(engine))
            advance(engine, NEVER);
}

/* Vertex waves run ahead of the rasteriser, so pixels wait for them only on an idle GPU. */
static void settle(void *context)
{
    struct cycle_engine *engine = context;
    while (engine->is_filling && engine->unseen)
        advance(engine, NEVER);
    wait_for_results(engine, 0);
}

static void drain(void *context)
{
    struct cycle_engine *engine = context;
    while (engine->in_flight)
        advance(engine, NEVER);
    engine->is_filling = true;
    end_progress(engine);
}

static void abandon(void *context)
{
    struct cycle_engine *engine = context;
    for (uint32_t i = 0; i < engine->model.compute_units * MAX_SIMDS; i++) {
        struct simd *simd = &engine->units[i / MAX_SIMDS].simds[i % MAX_SIMDS];
        while (simd->count) {
            land_results(engine, simd->candidates[0].resident, NEVER);
            leave_unit(engine, simd->candidates[0].resident);
        }
        simd->next_turn = NEVER;
    }
    engine->oldest = engine->ended = engine->unseen = NULL;
    engine->unseen_count = 0;
    end_progress(engine);
}

/* Launching */

/* What a workgroup needs. A wave of which a SIMD holds n takes an n-th of one, also beside the
 * waves of other shaders. */
struct demand {
    uint32_t waves, lds_bytes;
    uint64_t wave_load;
};

/* An empty unit takes any workgroup, even one that hardware could not launch. */
static bool has_room(const struct timing_model *model, const struct compute_unit *unit,
                     struct demand demand)
{
    return !unit->waves ||
           (unit->load + demand.waves * demand.wave_load <= (uint64_t)SIMD_LOAD * model->simds &&
            unit->lds_used + demand.lds_bytes <= MAX_LDS_BYTES &&
            (demand.waves == 1 || unit->workgroups < UNIT_WORKGROUPS));
}

static struct compute_unit *wait_for_room(struct cycle_engine *engine, struct demand demand)
{
    for (;; advance(engine, NEVER)) {
        for (uint32_t tried = 0; tried < engine->model.compute_units; tried++) {
            struct compute_unit *unit = &engine->units[engine->next_unit];
            if (++engine->next_unit == engine->model.compute_units)
                engine->next_unit = 0;
            if (has_room(&engine->model, unit, demand))
                return unit;
        }
    }
}

static struct simd *emptiest_simd(const struct timing_model *model, struct compute_unit *unit)
{
    struct simd *best = &unit->simds[unit->next_simd];
    for (uint32_t i = 1; i < model->simds; i++) {
        struct simd *simd = &unit->simds[(unit->next_simd + i) % model->simds];
        best = simd->count < best->count ? simd : best;
    }
    unit->next_simd = (best->index + 1) % model->simds;
    return best;
}

/* Makes the forming workgroup a new one, with its place on a unit. */
static void form_workgroup(struct cycle_engine *engine, struct demand demand)
{
    struct compute_unit *unit = wait_for_room(engine, demand);
    struct workgroup *group = engine->free_groups;
    if (group)
        engine->free_groups = group->link;
    else
        group = NEW(&engine->arena, struct workgroup);
    if (group->lds_capacity < demand.lds_bytes || !group->lds) {
        group->lds_capacity = MIN(2 * demand.lds_bytes, MAX_LDS_BYTES);
        group->lds = arena_allocate(&engine->arena, 1, group->lds_capacity, 64);
    }
    *group = (struct workgroup){.unit = unit,
                                .size = demand.waves,
                                .running = demand.waves,
                                .lds_allocation = demand.lds_bytes,
                                .wave_load = demand.wave_load,
                                .lds = group->lds,
                                .lds_capacity = group->lds_capacity};
    unit->lds_used += demand.lds_bytes;
    unit->workgroups += demand.waves > 1;
    engine->forming = group;
}

/* The times left over from the record's last wave are all in the past, and so need no clearing. */
static void join_workgroup(struct cycle_engine *engine, struct resident *resident, uint64_t cycle)
{
    struct workgroup *group = engine->forming;
    resident->group = group;
    resident->unit = group->unit;
    resident->simd = emptiest_simd(&engine->model, group->unit);
    resident->link = NULL;
    resident->age = engine->launched++;
    resident->start = cycle;
    resident->end = NEVER;
    resident->work = resident->priority = 0;
    resident->fetched_line = UINT32_MAX;
    resident->pc = resident->wave->state.pc;
    resident->stretch = resident->stretch_count = 0;
    memset(resident->counted, 0, sizeof resident->counted);
    resident->live = resident->exec = wave_exec(resident->wave);
    resident->live_register = NO_REGISTER;
    resident->wakes_quads = resident->is_foreseen = false;
    group->waves[group->resident++] = resident;
    group->unit->waves++;
    group->unit->load += group->wave_load;
    engine->in_flight++;
    admit_wave(engine, resident, cycle);
}

static struct resident *take_resident(struct cycle_engine *engine)
{
    struct resident *resident = engine->free_residents;
    if (!resident)
        return new_resident(engine);
    engine->free_residents = resident->link;
    return resident;
}

/* How long the wave keeps one of the rasterisers, or one of the dispatchers beside them. */
static uint64_t front_end_ticks(struct cycle_engine *engine, const struct launch *launch)
{
    const struct timing_model *model = &engine->model;
    if (launch->id.stage == STAGE_COMPUTE)
        return TICKS_PER_CYCLE;
    if (launch->id.stage != STAGE_FRAGMENT)
        return (uint64_t)count_bits(launch->exec) * TICKS_PER_CYCLE;
    uint64_t rejects = launch_early_rejects(launch);
    uint64_t new_rejects = rejects - MIN(engine->early_rejects, rejects);
    engine->early_rejects = rejects;
    uint32_t pixels = 4 * launch->pixel.quad_count * TICKS_PER_CYCLE / model->raster_pixels;
    return MAX(pixels, launch->pixel.primitive_count * TICKS_PER_CYCLE) +
           new_rejects * TICKS_PER_CYCLE / model->reject_pixels;
}

/* Drivers invalidate the caches near the shaders at a barrier. */
static void start_command(struct cycle_engine *engine, uint32_t command)
{
    engine->command = command;
    engine->longest_wave = 0;
    for (enum cache_kind kind = CACHE_SCALAR; engine->is_filling && kind <= CACHE_ARRAY; kind++)
        for (uint32_t i = 0; i < engine->caches.counts[kind]; i++)
            cache_invalidate(&engine->caches.caches[kind][i]);
}

/* The first wave to bring a shader to an instruction cache fetches as much of it as fits. */
static void prefetch_code(struct cycle_engine *engine, struct cache *cache, uint32_t address,
                          uint32_t bytes, uint64_t cycle)
{
    if (cache->prefetched == address + 1)
        return;
    cache->prefetched = address + 1;
    for (uint32_t offset = 0; offset < MIN(bytes, engine->model.instruction_cache_kib * 1024);
         offset += SCALAR_LINE_BYTES)
        cache_read(&engine->caches, cache, address + offset, cycle);
}

static struct demand demand_of(const struct launch *launch)
{
    const struct gcn_target *target = launch->shader->target;
    const struct shader_registers *registers = &launch->shader->info.registers;
    const uint32_t occupancy = gcn_occupancy(target, allocated_sgprs(target, registers),
                                             allocated_vgprs(target, registers));
    return (struct demand){
        .waves = launch_workgroup_waves(launch),
        .wave_load = SIMD_LOAD / MAX(occupancy, 1),
        .lds_bytes = round_up(launch_lds_bytes(launch), target->lds_step),
    };
}

static void submit(void *context, const struct launch *launch, uint64_t limit)
{
    struct cycle_engine *engine = context;
    const struct gpu_shader *shader = launch->shader;
    engine->arena.diag = launch_diag(launch);
    engine->limit = limit;
    if (launch->id.command != engine->command)
        start_command(engine, launch->id.command);
    /* A slot's place in the scratch buffer depends on the size for each wave. */
    while (shader->scratch_bytes && engine->scratch_bytes &&
           shader->scratch_bytes != engine->scratch_bytes && engine->in_flight)
        advance(engine, NEVER);
    if (shader->scratch_bytes)
        engine->scratch_bytes = shader->scratch_bytes;
    engine->is_filling &= stage_precedes_rasteriser(launch->id.stage);

    /* The clock stands still while a workgroup forms, so that no barrier opens too early. */
    if (launch_wave_in_workgroup(launch) == 0) {
        while (engine->front_end.free / TICKS_PER_CYCLE >= clock_of(engine) + SLICE_CYCLES)
            advance(engine, engine->front_end.free / TICKS_PER_CYCLE);
        form_workgroup(engine, demand_of(launch));
    }
    uint64_t cycle = shared_unit_serve(&engine->front_end, clock_of(engine), 0,
                                       front_end_ticks(engine, launch) / engine->model.rasterizers);

    struct resident *resident = take_resident(engine);
    launch_copy(resident->launch, launch);
    resident->program =
        timed_program_of(engine, shader->program, shader->target, (uint32_t)shader->info.address);
    launch_start(resident->launch, resident->wave, engine->forming->lds, slot_of(engine, resident));
    prefetch_code(engine, engine->forming->unit->instruction_cache, resident->program->address,
                  shader->info.code_bytes, cycle);
    join_workgroup(engine, resident, cycle);
    if (launch->id.stage != STAGE_COMPUTE) {
        *(engine->oldest ? &engine->newest->link : &engine->oldest) = resident;
        engine->newest = resident;
        if (!engine->unseen_count++)
            engine->unseen = resident;
    }
}

struct wave_scheduler cycle_engine_scheduler(struct cycle_engine *engine)
{
    return (struct wave_scheduler){
        .submit = submit,
        .wait = wait_for_results,
        .settle = settle,
        .drain = drain,
        .abandon = abandon,
        .slots = slot_count(&engine->model),
        .context = engine,
    };
}

enum wave_status cycle_engine_run_wave(struct cycle_engine *engine, struct diag *diag,
                                       struct wave *wave, uint64_t limit)
{
    engine->arena.diag = diag;
    engine->limit = limit;
    struct resident *resident = NEW(&engine->arena, struct resident);
    resident->wave = wave;
    resident->times = NEW(&engine->arena, struct completion_times);
    resident->program = timed_program_of(engine, wave->program, wave->target, 0);
    struct memory_unit *own_unit = wave->memory_unit;
    wave->memory_unit = &engine->memory_unit;

    form_workgroup(engine, (struct demand){.waves = 1});
    struct compute_unit *unit = engine->forming->unit;
    struct cache *instruction_cache = unit->instruction_cache, always_hits = {0};
    unit->instruction_cache = &always_hits;
    join_workgroup(engine, resident, clock_of(engine));
    drain(engine);
    unit->instruction_cache = instruction_cache;
    wave->memory_unit = own_unit;
    return wave->state.status;
}

static double share_of(const struct shared_unit *unit, double cycles)
{
    return (double)unit->busy / TICKS_PER_CYCLE / cycles;
}

struct cycle_totals cycle_engine_totals(const struct cycle_engine *engine)
{
    const struct timing_model *model = &engine->model;
    const struct cache_system *caches = &engine->caches;
    uint64_t drained = MAX(engine->back_end.free, caches->memory.port.free) / TICKS_PER_CYCLE;
    struct cycle_totals totals = {.cycles = MAX(engine->finish, drained),
                                  .lds_conflict_cycles = engine->lds_conflict_cycles};
    double cycles = (double)MAX(totals.cycles, 1), unit_cycles = cycles * model->compute_units;
    totals.waves_per_simd = (double)engine->wave_cycles / unit_cycles / model->simds;
    for (enum gpu_unit unit = 0; unit <= UNIT_EXPORT; unit++)
        totals.utilization[unit] =
            (double)engine->busy[unit] / unit_cycles / (unit <= UNIT_SCALAR ? model->simds : 1);
    for (uint32_t i = 0; i < caches->counts[CACHE_SCALAR]; i++)
        totals.utilization[UNIT_SCALAR_CACHE] +=
            share_of(&caches->caches[CACHE_SCALAR][i].port, cycles) / caches->counts[CACHE_SCALAR];
    totals.utilization[UNIT_L2] = share_of(&caches->caches[CACHE_L2]->port, cycles);
    totals.utilization[UNIT_MEMORY] = share_of(&caches->memory.port, cycles);
    totals.utilization[UNIT_FRONT_END] = share_of(&engine->front_end, cycles);
    totals.utilization[UNIT_BACK_END] = share_of(&engine->back_end, cycles);
    for (enum cache_kind kind = 0; kind < CACHE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < caches->counts[kind]; i++) {
            totals.cache_accesses[kind] += caches->caches[kind][i].accesses;
            totals.cache_hits[kind] += caches->caches[kind][i].hits;
        }
    }
    return totals;
}
