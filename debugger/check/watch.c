#include "debugger/check/watch.h"

#include "sim/wave/lanes.h"

typedef ARRAY(const struct gcnsim_register *) register_list;

static const char *register_name(struct arena *arena, const struct gcn_target *target,
                                 uint32_t code)
{
    struct text name = {.arena = arena};
    if (code == GCN_SCC)
        return "scc";
    gcn_print_operand(&name, target,
                      code >= GCN_FIRST_VGPR ? gcn_vgpr(code - GCN_FIRST_VGPR, 1)
                                             : gcn_sgpr(code, 1));
    return text_string(&name);
}

static void record_register(const struct watch *watch, register_list *list, uint32_t code)
{
    struct arena *arena = watch->recording.arena;
    const struct wave_state *state = &watch->wave->state;
    const bool is_vector = code >= GCN_FIRST_VGPR;
    const uint32_t *values = is_vector         ? state->vgpr[code - GCN_FIRST_VGPR]
                             : code == GCN_SCC ? &state->scc
                                               : &state->sgpr[code];
    struct gcnsim_register *reg = NEW(arena, struct gcnsim_register);
    *reg = (struct gcnsim_register){
        .name = register_name(arena, watch->wave->target, code),
        .id = code,
        .is_vector = is_vector,
        .undefined = checker_undefined_lanes(watch->checker, code),
        .values = arena_copy(arena, values, (is_vector ? WAVE_LANES : 1) * sizeof *values),
    };
    PUSH(arena, *list, reg);
}

/* A bare wave's registers are all defined, and of those only the ones that were set are shown. */
static bool is_input(const struct watch *watch, const struct check_launch *launch, uint32_t code)
{
    if (launch->registers)
        return !checker_undefined_lanes(watch->checker, code) && code != GCN_NULL;
    if (code < GCN_FIRST_VGPR)
        return watch->wave->state.sgpr[code] != 0;
    uint32_t any = 0;
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
        any |= watch->wave->state.vgpr[code - GCN_FIRST_VGPR][lane];
    return any != 0;
}

static void start_trace(struct watch *watch, const struct check_launch *launch)
{
    register_list inputs = {0};
    for (uint32_t code = 0; watch->recording.registers && code < GCN_FIRST_VGPR + GCN_VGPR_COUNT;
         code++) {
        if ((code < GCN_SCALAR_CODES || code >= GCN_FIRST_VGPR) && is_input(watch, launch, code))
            record_register(watch, &inputs, code);
    }
    access_recorder_begin(watch->recorder, watch->recording.arena, watch->recording.access_lanes);
    watch->trace = &NEW(watch->recording.arena, struct recorded_trace)->shown;
    *watch->trace = (struct gcnsim_trace){.wave = wave_name_of(watch->place.id),
                                          .listing = &watch->place.code->listing,
                                          .input_count = inputs.count,
                                          .inputs = inputs.items,
                                          .has_cycles = watch->recording.issues != NULL};
}

void watch_begin(struct watch *watch, struct arena *arena, struct wave *wave,
                 const struct wave_place *place, const struct check_launch *launch,
                 const struct recording *recording)
{
    if (!watch->checker) {
        watch->own_log = NEW(arena, struct access_log);
        watch->recorder = NEW(arena, struct access_recorder);
        watch->checker = checker_create(arena);
    }
    watch->wave = wave;
    watch->place = *place;
    watch->recording = *recording;
    watch->trace = NULL;
    watch->steps = (step_list){0};
    watch->sampled = 0;
    watch->step = NULL;
    watch->log = NULL;
    checker_begin(watch->checker, wave, launch);
    if (recording->arena)
        start_trace(watch, launch);
}

static const uint64_t *find_lanes_read(const struct watch *watch, const struct gcn_inst *inst)
{
    uint64_t lanes[WAVE_LANES] = {0};
    bool crosses = false;
    for (uint32_t lane = 0; lane < watch->wave->target->wave_size; lane++) {
        const uint32_t source = source_lane(watch->wave, inst, lane);
        lanes[lane] = source == NO_LANE ? 0 : UINT64_C(1) << source;
        if (gcn_op_is(inst->op, GCN_DERIVATIVES))
            lanes[lane] = whole_quads(lanes[lane]);
        crosses |= lanes[lane] != UINT64_C(1) << lane;
    }
    return crosses ? arena_copy(watch->recording.arena, lanes, sizeof lanes) : NULL;
}

static void record_writes(const struct watch *watch, struct gcnsim_step *step,
                          const struct gcn_accesses *accesses)
{
    register_list writes = {0};
    for (uint32_t i = 0; i < accesses->write_count; i++) {
        const struct gcn_range range = accesses->writes[i];
        for (uint32_t code = range.first; code < range.first + range.count; code++) {
            if (range.first != GCN_NULL)
                record_register(watch, &writes, code);
        }
    }
    step->write_count = writes.count;
    step->writes = writes.items;
}

/* Code that races can take another path on the cycle engine; the trace then has no cycles. */
static void record_cycle(const struct watch *watch, struct gcnsim_step *step)
{
    const issue_list *issues = watch->recording.issues;
    const uint32_t index = watch->steps.count;
    watch->trace->has_cycles &=
        issues && index < issues->count && issues->items[index].pc == step->instruction->pc;
    if (watch->trace->has_cycles)
        step->cycle = issues->items[index].cycle;
}

static void begin_step(struct watch *watch)
{
    const struct gcn_inst *inst = watch->facts->inst;
    watch->step = NEW(watch->recording.arena, struct gcnsim_step);
    watch->step->instruction = instruction_at(watch->place.code, watch->wave->state.pc);
    watch->step->iteration = iterations_follow(
        watch->recording.arena, watch->place.code,
        watch->steps.count ? LAST(watch->steps)->iteration : NULL, watch->wave->state.pc);
    if (!gcn_op_is_salu(inst->op))
        watch->step->lanes_read = find_lanes_read(watch, inst);
}

static void end_step(struct watch *watch)
{
    watch->step->exec = wave_exec(watch->wave);
    if (watch->recording.registers)
        record_writes(watch, watch->step, &watch->facts->accesses);
    record_cycle(watch, watch->step);
    PUSH(watch->recording.arena, watch->steps, watch->step);
    watch->step = NULL;
}

/* The memory unit tells its log what an instruction touched. It is lent one if it has none. */
static void begin_access(struct watch *watch, bool is_recorded)
{
    struct memory_unit *unit = watch->wave->memory_unit;
    watch->log = unit->log = unit->log ? unit->log : watch->own_log;
    access_log_clear(watch->log);
    watch->log->texels = is_recorded ? &watch->recorder->texels : NULL;
    memset(watch->log->level, 0, sizeof watch->log->level);
}

static void end_access(struct watch *watch)
{
    const struct access_log *log = watch->log;
    if (log->texels)
        access_recorder_after(watch->recorder, watch->wave, watch->facts->inst, watch->steps.count,
                              log);
    watch->log->texels = NULL;
    if (log == watch->own_log)
        watch->wave->memory_unit->log = NULL;
    FOR_EACH_BIT (lane, log->sampled & ~watch->sampled)
        watch->first_levels[lane] = log->level[lane];
    watch->sampled |= log->sampled;
    if (watch->step && log->sampled)
        watch->step->levels = arena_copy(watch->recording.arena, log->level, sizeof log->level);
    watch->log = NULL;
}

void watch_before(void *context)
{
    struct watch *watch = context;
    checker_before(watch->checker);
    if (wave_exec(watch->wave))
        mark_exercised(watch->place.code, watch->wave->state.pc, EXERCISED);
    if (!watch->trace && !watch->recording.levels)
        return;
    watch->facts = checker_instruction(watch->checker);
    if (!watch->facts)
        return;
    if (watch->trace && watch->steps.count < watch->recording.max_steps)
        begin_step(watch);
    const struct gcn_inst *inst = watch->facts->inst;
    const bool is_recorded =
        watch->step && watch->recording.access_lanes &&
        access_recorder_before(watch->recorder, watch->wave, watch->facts, watch->steps.count);
    const bool lacks_level = watch->recording.levels && (wave_exec(watch->wave) & ~watch->sampled);
    if (is_recorded || (gcn_op_is(inst->op, GCN_SAMPLE) && (watch->step || lacks_level)))
        begin_access(watch, is_recorded);
}

void watch_after(void *context)
{
    struct watch *watch = context;
    checker_after(watch->checker);
    if (watch->log)
        end_access(watch);
    if (watch->step)
        end_step(watch);
}

/* Whoever has marked the first of some straight code goes on to mark the rest. */
static void run_plain(struct watch *watch)
{
    const struct inspected_code *code = watch->place.code;
    const uint32_t first = watch->wave->state.pc;
    checker_run_plain(watch->checker);
    const uint32_t end = watch->wave->state.pc;
    if (end == first || (code->exercised[first / 4] & EXERCISED) || !wave_exec(watch->wave))
        return;
    for (uint32_t pc = first; pc < end; pc = pc_after(facts_at(code->facts, pc), pc))
        mark_exercised(code, pc, EXERCISED);
}

void watch_run(void *context, uint64_t limit)
{
    struct watch *watch = context;
    struct wave_state *state = &watch->wave->state;
    do {
        watch_before(watch);
        wave_step(watch->wave, limit);
        watch_after(watch);
        if (!watch->trace && state->status == WAVE_RUNNING)
            run_plain(watch);
    } while (state->status == WAVE_RUNNING);
}

static const struct gcnsim_lane *const *describe_lanes(const struct watch *watch,
                                                       const struct wave_verdict *verdict)
{
    struct arena *arena = watch->recording.arena;
    const struct gcnsim_lane **lanes = NEW_ARRAY(arena, const struct gcnsim_lane *, WAVE_LANES);
    for (uint32_t index = 0; index < WAVE_LANES; index++) {
        const struct discard discard = verdict->discards[index];
        const struct position at = position_of(&watch->place, index);
        struct gcnsim_lane *lane = NEW(arena, struct gcnsim_lane);
        *lane =
            (struct gcnsim_lane){at.x, at.y, (uint32_t)MIN(discard.step, GCNSIM_NONE),
                                 instruction_at(watch->place.code, discard.pc), discard.demoted};
        lanes[index] = lane;
    }
    return lanes;
}

/* Which lanes were discarded, and when, is certain only now that the wave has ended. */
static void classify_lanes(const struct watch *watch, const struct wave_verdict *verdict)
{
    uint64_t waiting = 0, discarded = 0, demoted = 0;
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++) {
        waiting |= (uint64_t)(verdict->discards[lane].step != NEVER) << lane;
        demoted |= (uint64_t)verdict->discards[lane].demoted << lane;
    }
    for (uint32_t index = 0; index < watch->steps.count; index++) {
        struct gcnsim_step *step = watch->steps.items[index];
        FOR_EACH_BIT (lane, waiting & ~discarded)
            discarded |= (uint64_t)(verdict->discards[lane].step <= index) << lane;
        step->live = step->exec & verdict->covered & ~discarded;
        step->killed = discarded & ~demoted;
        step->demoted = discarded & demoted;
        step->helper = step->exec & ~step->live & ~step->killed;
    }
}

const struct wave_verdict *watch_end(struct watch *watch, struct tally *tally)
{
    const struct wave_verdict *verdict = checker_end(watch->checker);
    tally_wave(tally, &watch->place, verdict);
    uint32_t marked = NO_PC;
    FOR_EACH_BIT (lane, watch->place.pixel ? verdict->discarded : 0)
        if (verdict->discards[lane].pc != marked)
            mark_exercised(watch->place.code, marked = verdict->discards[lane].pc,
                           EXERCISED_DISCARD);
    struct gcnsim_trace *trace = watch->trace;
    if (!trace)
        return verdict;

    classify_lanes(watch, verdict);
    ((struct recorded_trace *)trace)->accesses = watch->recorder->list;
    trace->launched = verdict->launched;
    trace->covered = verdict->covered;
    trace->lanes = describe_lanes(watch, verdict);
    trace->step_count = watch->steps.count;
    trace->steps = (const struct gcnsim_step *const *)watch->steps.items;
    trace->instructions = MAX(watch->wave->state.instructions, trace->step_count);
    struct tally own = {.arena = watch->recording.arena};
    tally_wave(&own, &watch->place, verdict);
    trace->findings = tally_findings(&own, &trace->finding_count);
    return verdict;
}
