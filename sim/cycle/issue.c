/* Issues instructions. In each turn of a SIMD, each port goes to the oldest wave that is ready for
 * it. */
#include "sim/cycle/machine.h"

enum { MAX_ISSUES_PER_TURN = 5 };

static const enum stall busy_stalls[PORT_COUNT] = {
    [PORT_VALU] = STALL_VALU_BUSY,     [PORT_SIDE_UNIT] = STALL_VALU_BUSY,
    [PORT_SCALAR] = STALL_SCALAR_BUSY, [PORT_VMEM] = STALL_MEMORY_BUSY,
    [PORT_LDS] = STALL_LDS_BUSY,       [PORT_EXPORT] = STALL_EXPORT_BUSY,
    [PORT_BRANCH] = STALL_SCALAR_BUSY, [PORT_NONE] = STALL_SCALAR_BUSY,
};

/* The SIMD's first turn from `cycle` on. */
static inline uint64_t turn_from(const struct cycle_engine *engine, const struct simd *simd,
                                 uint64_t cycle)
{
    return cycle + ((simd->index - cycle) & (engine->model.issue_interval - 1));
}

static struct candidate *candidate_of(const struct resident *resident)
{
    struct candidate *candidate = resident->simd->candidates;
    while (candidate->resident != resident)
        candidate++;
    return candidate;
}

static void count_lanes(struct resident *resident)
{
    resident->lanes = (struct lane_counts){count_bits(resident->exec & resident->live),
                                           count_bits(resident->exec & ~resident->live)};
}

/* When a wave can issue */

static inline void hold_until(const struct cycle_engine *engine, struct resident *resident,
                              struct timed_inst *blamed, enum stall reason, uint64_t cycle)
{
    if (cycle <= resident->ready)
        return;
    cycle = turn_from(engine, resident->simd, cycle);
    blamed->profile.stalls[reason] += cycle - resident->ready;
    resident->ready = cycle;
}

static uint64_t operands_ready(const struct resident *resident, const struct gcn_accesses *accesses)
{
    uint64_t ready = 0;
    for (uint32_t i = 0; i < accesses->read_count; i++)
        for (uint32_t j = 0; j < accesses->reads[i].count; j++)
            ready = MAX(
                ready,
                resident->times->register_ready[(accesses->reads[i].first + j) % REGISTER_CODES]);
    return ready;
}

static void wait_for_traits(const struct cycle_engine *engine, struct resident *resident,
                            struct timed_inst *next)
{
    if (next->traits & TRAIT_WAITS)
        for (enum gcn_counter counter = 0; counter < GCN_COUNTER_COUNT; counter++)
            if (resident->counted[counter] > next->wait.counts[counter])
                hold_until(engine, resident, next, (enum stall)counter,
                           counter_drains(resident, counter, next->wait.counts[counter]));
    if (next->traits & TRAIT_WAITS_FOR_VALU)
        hold_until(engine, resident, next, STALL_DEPENDENCY, resident->salu_ready);
    if (next->traits & TRAIT_TESTS_MASK)
        hold_until(engine, resident, next, STALL_DEPENDENCY, resident->mask_ready);
    if (next->traits & TRAIT_TESTS_SCC)
        hold_until(engine, resident, next, STALL_DEPENDENCY, resident->scc_ready);
}

/* Finds the wave's next instruction, and puts `ready` off until nothing but its port is lacking. */
static inline __attribute__((always_inline)) void prepare_next(struct cycle_engine *engine,
                                                               struct candidate *candidate)
{
    struct resident *resident = candidate->resident;
    struct timed_program *program = resident->program;
    uint32_t pc = resident->pc;
    struct timed_inst *next = timed_inst_at(engine, program, pc);
    resident->next = next;
    candidate->port = next ? next->port : PORT_NONE;
    if (next) {
        uint32_t address = program->address + pc;
        if (address / SCALAR_LINE_BYTES != resident->fetched_line) {
            resident->fetched_line = address / SCALAR_LINE_BYTES;
            hold_until(engine, resident, next, STALL_FETCH,
                       cache_read(&engine->caches, resident->unit->instruction_cache, address,
                                  resident->ready));
        }
        if (next->traits)
            wait_for_traits(engine, resident, next);
        if (engine->model.valu_latency && !(next->traits & TRAIT_STALLS_ALU))
            hold_until(engine, resident, next, STALL_DEPENDENCY,
                       operands_ready(resident, &next->accesses));
    }
    candidate->ready = resident->ready;
}

static void wake(struct cycle_engine *engine, struct resident *resident)
{
    prepare_next(engine, candidate_of(resident));
    resident->simd->next_turn = MIN(resident->simd->next_turn, resident->ready);
}

static bool goes_before(const struct resident *a, const struct resident *b)
{
    return a->priority != b->priority ? a->priority > b->priority : a->age < b->age;
}

static void sort_candidates(struct simd *simd)
{
    for (uint32_t i = 1; i < simd->count; i++) {
        struct candidate moved = simd->candidates[i];
        uint32_t place = i;
        for (; place && goes_before(moved.resident, simd->candidates[place - 1].resident); place--)
            simd->candidates[place] = simd->candidates[place - 1];
        simd->candidates[place] = moved;
    }
    simd->needs_sorting = false;
}

/* A new wave is the youngest, and has the lowest priority. */
void admit_wave(struct cycle_engine *engine, struct resident *resident, uint64_t cycle)
{
    struct simd *simd = resident->simd;
    resident->simd_slot = lowest_bit(~simd->used_slots);
    simd->used_slots |= 1u << resident->simd_slot;
    simd->candidates[simd->count++].resident = resident;
    resident->ready = turn_from(engine, simd, cycle);
    count_lanes(resident);
    wake(engine, resident);
}

void remove_wave(struct resident *resident)
{
    struct simd *simd = resident->simd;
    struct candidate *candidate = candidate_of(resident);
    simd->used_slots &= ~(1u << resident->simd_slot);
    simd->count--;
    memmove(candidate, candidate + 1,
            (size_t)(simd->candidates + simd->count - candidate) * sizeof *candidate);
}

/* Barriers, and the end of a wave */

static void release_if_all_wait(struct cycle_engine *engine, struct workgroup *group)
{
    if (!group->waiting || group->waiting < group->running)
        return;
    group->waiting = 0;
    for (uint32_t i = 0; i < group->size; i++) {
        struct resident *resident = group->waves[i];
        if (!resident || resident->end != NEVER)
            continue;
        hold_until(engine, resident, resident->next, STALL_BARRIER, group->last_arrival);
        wake(engine, resident);
    }
}

static void end_wave(struct cycle_engine *engine, struct resident *resident)
{
    land_results(engine, resident, NEVER);
    resident->end = resident->ready;
    resident->group->running--;
    resident->program->has_ended = true;
    engine->instructions_at_last_end = engine->instructions;
    if (resident->wave->state.status == WAVE_ENDED)
        engine->longest_wave = MAX(engine->longest_wave, resident->wave->state.instructions);
    if (!resident->launch || resident->launch->id.stage == STAGE_COMPUTE) {
        struct resident **place = &engine->ended;
        while (*place)
            place = &(*place)->link;
        *place = resident;
    }
}

/* The wave is at a barrier, or has ended. One that has ended is not waited for. */
static void stop_wave(struct cycle_engine *engine, struct candidate *candidate, uint64_t cycle)
{
    struct resident *resident = candidate->resident;
    struct workgroup *group = resident->group;
    candidate->ready = NEVER;
    group->last_arrival = MAX(group->last_arrival, cycle + 1);
    if (resident->wave->state.status == WAVE_AT_BARRIER)
        group->waiting++;
    else
        end_wave(engine, resident);
    release_if_all_wait(engine, group);
}

void rush_workgroup(struct cycle_engine *engine, struct workgroup *group)
{
    /* At first, those at a barrier stay there until the others have come. */
    for (bool is_first = true; group->running; is_first = false) {
        for (uint32_t i = 0; i < group->size; i++) {
            struct resident *resident = group->waves[i];
            if (!resident || resident->end != NEVER)
                continue;
            struct wave *wave = resident->wave;
            uint64_t before = wave->state.instructions;
            candidate_of(resident)->ready = NEVER;
            land_results(engine, resident, NEVER);
            wave->memory_unit->log = NULL;
            if (!is_first || wave->state.status != WAVE_AT_BARRIER)
                wave_run(wave, engine->limit);
            wave->memory_unit->log = &engine->log;
            resident->ready += (wave->state.instructions - before) * engine->model.issue_interval;
            if (wave->state.status == WAVE_AT_BARRIER)
                continue;
            /* A failure is reported without waiting for its time. */
            if (wave->state.status != WAVE_ENDED)
                resident->ready = engine->caches.slice_start;
            end_wave(engine, resident);
        }
    }
}

/* Issuing */

/* Demotion is software: the code keeps a copy of the first EXEC, and clears lanes in it. */
static void follow_live_lanes(struct resident *resident, const struct timed_inst *timed)
{
    const struct gcn_inst *inst = timed->inst;
    if (timed->traits & TRAIT_WAKES_QUADS) {
        resident->wakes_quads = true;
    } else if (timed->traits & TRAIT_COPIES_MASK) {
        if (resident->live_register == NO_REGISTER && !resident->wakes_quads)
            resident->live_register = inst->dst[0].index;
    } else if (resident->wakes_quads && inst->dst[0].index == resident->live_register) {
        resident->live &= wave_sgpr_pair(resident->wave, inst->dst[0].index);
        count_lanes(resident);
    }
}

static void apply_traits(const struct cycle_engine *engine, struct resident *resident,
                         const struct timed_inst *timed)
{
    const struct timing_model *model = &engine->model;
    if (timed->traits & TRAIT_DELAYS_SALU)
        resident->salu_ready = resident->ready + model->salu_interlock;
    if (timed->traits & TRAIT_WRITES_MASK)
        resident->mask_ready = resident->ready + model->branch_interlock;
    if (timed->traits & TRAIT_WRITES_SCC)
        resident->scc_ready = resident->ready + model->branch_interlock;
    if (timed->traits & (TRAIT_COPIES_MASK | TRAIT_CLEARS_LANES | TRAIT_WAKES_QUADS))
        follow_live_lanes(resident, timed);
    if (timed->traits & TRAIT_SETS_PRIORITY) {
        resident->priority = bit_field(timed->inst->immediate, 0, 2);
        resident->simd->needs_sorting = true;
    }
}

static void add_stretch(struct resident *resident, uint32_t instructions)
{
    resident->stretches[resident->stretch_count++] =
        (struct stretch){instructions, resident->wave->state.pc, wave_exec(resident->wave)};
    resident->has_stopped = resident->wave->state.status != WAVE_RUNNING;
}

static void execute_one(struct cycle_engine *engine, struct resident *resident, uint64_t cycle)
{
    const struct cycle_observer *observer = &engine->observer;
    if (observer->step)
        observer->step(observer->context, resident->launch, resident->wave, engine->limit, cycle);
    else
        wave_step(resident->wave, engine->limit);
}

/* Arithmetic and branches concern no other wave. So they are executed in a burst, which is kinder
 * to the host's caches, and timed afterwards; unless a result is about to land among them, or
 * someone wants to see each step. */
static void execute_ahead(struct cycle_engine *engine, struct resident *resident, uint64_t cycle)
{
    struct wave *wave = resident->wave;
    const struct timed_inst *timed = resident->next;
    resident->stretch = resident->stretch_count = 0;
    if (engine->observer.step || resident->landings || timed->traits & TRAIT_COUNTED) {
        execute_one(engine, resident, cycle);
        add_stretch(resident, 1);
        return;
    }
    do {
        add_stretch(resident, wave_step_block(wave, engine->limit));
        /* follow_live_lanes() will want to see the result. */
        if (resident->has_stopped || timed->traits & TRAIT_CLEARS_LANES)
            return;
        timed = timed_inst_at(engine, resident->program, wave->state.pc);
    } while (timed && !(timed->traits & TRAIT_COUNTED) && resident->stretch_count < MAX_STRETCHES);
}

/* Whether the wave's registers are where its timing is. */
static inline bool has_caught_up(const struct resident *resident)
{
    return resident->stretch == resident->stretch_count;
}

static inline void execute(struct cycle_engine *engine, struct resident *resident, uint64_t cycle)
{
    engine->instructions++;
    if (has_caught_up(resident))
        execute_ahead(engine, resident, cycle);
    struct stretch *stretch = &resident->stretches[resident->stretch];
    if (--stretch->instructions) {
        resident->pc = resident->next->next_pc;
        return;
    }
    resident->pc = stretch->pc;
    if (resident->exec != stretch->exec) {
        resident->exec = stretch->exec;
        count_lanes(resident);
    }
    if (++resident->stretch + 2 == resident->stretch_count)
        wave_prefetch(resident->wave);
}

/* The instruction has taken the ALU, and keeps every wave from it until its operands are ready.
 * Returns the cycle at which it starts. */
static uint64_t stall_alu(struct resident *resident, struct timed_inst *timed, uint64_t cycle)
{
    const uint64_t stall = MAX(operands_ready(resident, &timed->accesses), cycle) - cycle;
    timed->profile.stalls[STALL_DEPENDENCY] += stall;
    resident->ready += stall;
    return cycle + stall;
}

/* Each of these three returns the cycles for which the instruction holds its wave. */

static uint32_t issue_counted(struct cycle_engine *engine, struct resident *resident,
                              const struct timed_inst *timed, uint64_t cycle)
{
    const struct gcn_inst *inst = timed->inst;
    struct landing *landing = landing_prepare(engine, resident, timed);
    access_log_clear(&engine->log);
    execute(engine, resident, cycle);
    if (landing && timed->queue == GCN_QUEUE_MESSAGE)
        memcpy(&resident->wave->state.sgpr[inst->dst[0].index], &cycle,
               4 * (size_t)inst->dst[0].dwords);
    if (landing && (inst->op == OP_s_memtime || inst->op == OP_s_memrealtime))
        wave_set_sgpr_pair(resident->wave, inst->dst[0].index, cycle);
    if (landing)
        landing_withhold(landing, resident->wave);

    struct service service = serve_instruction(engine, resident, timed, cycle);
    if (timed->queue != GCN_QUEUE_NONE)
        service.done = count_operation(resident, timed, cycle, service.done);
    if (landing)
        landing_schedule(resident, landing, service.done);
    resident->simd->port_free[timed->port] =
        turn_from(engine, resident->simd, MAX(service.port_free, cycle + 1));
    return round_up(MAX(service.hold, timed->cycles), engine->model.issue_interval);
}

static inline uint32_t passes_of(const struct cycle_engine *engine, const struct resident *resident,
                                 const struct timed_inst *timed)
{
    const uint64_t exec = resident->exec;
    const bool skips_half = !(timed->traits & TRAIT_ALL_PASSES) && !((uint32_t)exec && exec >> 32);
    return skips_half ? 1 : engine->model.wave_passes;
}

static inline uint32_t issue_vector(struct cycle_engine *engine, struct resident *resident,
                                    const struct timed_inst *timed, uint64_t cycle)
{
    const struct timing_model *model = &engine->model;
    uint64_t *port_free = resident->simd->port_free;
    uint32_t passes = passes_of(engine, resident, timed), hold = passes * timed->cycles;
    execute(engine, resident, cycle);
    port_free[PORT_VALU] = cycle + hold;
    uint32_t side_unit = timed->port == PORT_SIDE_UNIT ? passes * model->side_unit_cycles : 0;
    port_free[PORT_SIDE_UNIT] = MAX(port_free[PORT_SIDE_UNIT], cycle + MAX(hold, side_unit));
    engine->busy[UNIT_VALU] += hold;
    return hold;
}

static inline uint32_t issue_scalar(struct cycle_engine *engine, struct resident *resident,
                                    const struct timed_inst *timed, uint64_t cycle)
{
    execute(engine, resident, cycle);
    if (timed->port != PORT_NONE)
        resident->simd->port_free[timed->port] = cycle + engine->model.issue_interval;
    return timed->cycles;
}

static inline void record_issue(struct cycle_engine *engine, struct resident *resident,
                                struct timed_inst *timed, struct lane_counts lanes, uint64_t cycle,
                                uint32_t hold)
{
    struct instruction_profile *profile = &timed->profile;
    profile->issues++;
    profile->cycles += hold;
    profile->stalls[busy_stalls[timed->port]] += cycle - resident->ready;
    profile->live_lanes += lanes.live;
    profile->helper_lanes += lanes.helpers;
    profile->helper_lane_cycles += (uint64_t)lanes.helpers * hold;
    resident->work += hold;
    if (timed->port == PORT_SCALAR)
        engine->busy[UNIT_SCALAR] += engine->model.issue_interval;
}

static void mark_results(struct resident *resident, const struct timed_inst *timed, uint64_t cycle)
{
    const struct gcn_accesses *accesses = &timed->accesses;
    for (uint32_t i = 0; i < accesses->write_count; i++)
        for (uint32_t j = 0; j < accesses->writes[i].count; j++)
            resident->times->register_ready[(accesses->writes[i].first + j) % REGISTER_CODES] =
                cycle + timed->latency;
}

static inline void issue(struct cycle_engine *engine, struct candidate *candidate, uint64_t cycle)
{
    struct resident *resident = candidate->resident;
    struct timed_inst *timed = resident->next;
    if (!timed) {
        execute_one(engine, resident, cycle); /* which faults */
        stop_wave(engine, candidate, cycle);
        return;
    }
    if (resident->landings) {
        land_results(engine, resident, cycle);
        note_early_reads(resident, timed);
    }

    if (timed->traits & TRAIT_STALLS_ALU)
        cycle = stall_alu(resident, timed, cycle);

    struct lane_counts lanes = resident->lanes;
    uint32_t hold = timed->port <= PORT_SIDE_UNIT   ? issue_vector(engine, resident, timed, cycle)
                    : timed->traits & TRAIT_COUNTED ? issue_counted(engine, resident, timed, cycle)
                                                    : issue_scalar(engine, resident, timed, cycle);
    record_issue(engine, resident, timed, lanes, cycle, hold);
    resident->ready = cycle + hold;
    if (timed->traits)
        apply_traits(engine, resident, timed);
    if (engine->model.valu_latency)
        mark_results(resident, timed, cycle);

    if (resident->has_stopped && has_caught_up(resident)) {
        stop_wave(engine, candidate, cycle);
        return;
    }
    if (timed->port == PORT_BRANCH &&
        (resident->pc != timed->next_pc || timed->inst->op == OP_s_branch))
        hold_until(engine, resident, timed, STALL_BRANCH,
                   cycle + engine->model.taken_branch_cycles);
    prepare_next(engine, candidate);
}

/* What issue() comes to for instructions that have a follower, and have been executed with it.
 * Returns the cycle after them. */
static inline uint64_t issue_followers(struct cycle_engine *engine, struct candidate *candidate,
                                       uint64_t first_cycle, uint64_t horizon)
{
    struct resident *resident = candidate->resident;
    struct timed_inst *timed = resident->next;
    if (!timed->follower || resident->landings || has_caught_up(resident))
        return first_cycle;
    struct stretch *stretch = &resident->stretches[resident->stretch];
    const uint32_t passes = passes_of(engine, resident, timed);
    uint32_t left = stretch->instructions;
    uint64_t cycle = first_cycle;
    for (; timed->follower && left > 1 && cycle < horizon; timed = timed->follower, left--) {
        record_issue(engine, resident, timed, resident->lanes, cycle, passes * timed->cycles);
        resident->ready = cycle += passes * timed->cycles;
        resident->pc = timed->next_pc;
    }
    engine->instructions += stretch->instructions - left;
    engine->busy[UNIT_VALU] += cycle - first_cycle;
    stretch->instructions = left;
    resident->next = timed;
    candidate->ready = resident->ready;
    uint64_t *port_free = resident->simd->port_free;
    port_free[PORT_VALU] = cycle;
    port_free[PORT_SIDE_UNIT] = MAX(port_free[PORT_SIDE_UNIT], cycle);
    return cycle;
}

/* A wave keeps the vector ALU for as long as it has work for it and no older wave can want it.
 * Those turns are a foregone conclusion, so they are taken at once. */
static inline void issue_run(struct cycle_engine *engine, struct simd *simd,
                             struct candidate *candidate, uint64_t cycle)
{
    uint64_t horizon =
        candidate->port > PORT_SIDE_UNIT || candidate->resident->program->sets_priority ? 0 : NEVER;
    for (const struct candidate *older = simd->candidates; horizon && older < candidate; older++) {
        bool is_at_barrier = older->ready == NEVER && older->resident->end == NEVER;
        horizon = is_at_barrier ? 0 : MIN(horizon, older->ready);
    }
    do {
        issue(engine, candidate, cycle);
        cycle = simd->port_free[PORT_VALU];
        if (cycle >= horizon || candidate->port > PORT_SIDE_UNIT || candidate->ready > cycle ||
            simd->port_free[candidate->port] > cycle)
            return;
        cycle = issue_followers(engine, candidate, cycle, horizon);
    } while (cycle < horizon);
}

static void take_turn(struct cycle_engine *engine, struct simd *simd)
{
    uint64_t cycle = simd->next_turn, soonest = NEVER;
    uint32_t issued = 0;
    simd->next_turn = NEVER; /* a barrier that opens meanwhile brings it forward */
    for (struct candidate *candidate = simd->candidates; candidate < simd->candidates + simd->count;
         candidate++) {
        uint64_t earliest = MAX(candidate->ready, simd->port_free[candidate->port]);
        if (earliest <= cycle && issued < MAX_ISSUES_PER_TURN) {
            issued++;
            issue_run(engine, simd, candidate, cycle);
            earliest = MAX(candidate->ready, simd->port_free[candidate->port]);
        }
        soonest = MIN(soonest, earliest);
    }
    simd->next_turn = MAX(MIN(simd->next_turn, soonest), cycle + engine->model.issue_interval);
    if (simd->needs_sorting)
        sort_candidates(simd);
}

uint64_t run_compute_unit(struct cycle_engine *engine, struct compute_unit *unit, uint64_t end)
{
    for (;;) {
        struct simd *next = unit->simds;
        for (uint32_t i = 1; i < MAX_SIMDS; i++)
            next = unit->simds[i].next_turn < next->next_turn ? &unit->simds[i] : next;
        if (next->next_turn >= end)
            return next->next_turn;
        take_turn(engine, next);
    }
}
