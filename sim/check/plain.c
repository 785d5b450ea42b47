#include "sim/check/plain.h"

#include "isa/opcodes/functions.h"
#include "sim/check/runs.h"
#include "sim/check/state.h"
#include "sim/wave/burst.h"
#include "sim/wave/guarded.h"

/* False if there are too many, or one is neither kind. */
static bool list_reads(struct plain_facts *plain, const struct gcn_accesses *accesses)
{
    for (const struct gcn_range *read = accesses->reads;
         read < accesses->reads + accesses->read_count; read++) {
        if (read->implicit && read->first == GCN_EXEC)
            continue;
        for (uint32_t code = read->first; code < read->first + read->count; code++) {
            if (code >= GCN_FIRST_VGPR && plain->vgpr_count < MAX_PLAIN_VGPRS)
                plain->vgprs[plain->vgpr_count++] = (uint8_t)(code - GCN_FIRST_VGPR);
            else if (code < GCN_SCALAR_CODES && plain->sgpr_count < MAX_PLAIN_SGPRS)
                plain->sgprs[plain->sgpr_count++] = (uint8_t)code;
            else
                return false;
        }
    }
    return true;
}

static bool is_ever_plain(const struct inst_facts *facts)
{
    const struct gcn_inst *inst = facts->inst;
    return (is_lanewise(inst) || is_plain_scalar_work(facts)) && !facts->writes_exec &&
           !facts->discards && !facts->erratum && !facts->may_overrun &&
           facts->queue == GCN_QUEUE_NONE && facts->parameter.role != PARAMETER_MOVED &&
           gcn_op_info(inst->op)->dst[0] != GCN_TYPE_F16 &&
           (inst->dst[0].kind != GCN_OPERAND_VGPR || inst->dst[0].dwords == 1);
}

struct plain_facts plain_facts_of(const struct inst_facts *facts)
{
    const struct gcn_inst *inst = facts->inst;
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    const enum gcn_function function = gcn_function_of(inst->op);
    const bool writes_vgpr = inst->dst[0].kind == GCN_OPERAND_VGPR;
    struct plain_facts plain = {
        .obstacles = (gcn_op_is_salu(inst->op) ? OBSTACLE_DISCARDING : 0) |
                     (may_wrap(inst) ? OBSTACLE_WHOLE_QUADS : 0) |
                     (facts->parameter.role == PARAMETER_TIMES_J ? OBSTACLE_MULTISAMPLED : 0),
        .is_scalar = gcn_op_is_salu(inst->op),
        .result = inst->dst[0].index,
        .writes_vgpr = writes_vgpr,
        .writes_mask =
            inst->dst[0].kind == GCN_OPERAND_SGPR || inst->dst[1].kind == GCN_OPERAND_SGPR,
        .gives_float = writes_vgpr && info->dst[0] == GCN_TYPE_F32,
        .vgpr_limit = function == GCN_FN_PACK_HALVES ? FLOAT_HALF_OVERFLOW : 0,
    };
    for (uint32_t slot = 0; slot < GCN_MAX_SRC; slot++)
        plain.reads_floats |=
            inst->src[slot].kind == GCN_OPERAND_SGPR && info->src[slot] == GCN_TYPE_F32;
    if (!is_ever_plain(facts) || clamp_may_hide_nan(inst) || !list_reads(&plain, &facts->accesses))
        plain.obstacles = OBSTACLE_ALWAYS;
    return plain;
}

static bool is_marked(const struct vector_shadow *shadow, uint64_t lanes)
{
    uint64_t marked = 0;
    for (enum mark_kind kind = 0; kind < MARK_COUNT; kind++)
        marked |= shadow->marks[kind].lanes;
    return marked & lanes;
}

static bool is_plain_vgpr(const struct checker *checker, uint32_t vgpr, uint64_t exec)
{
    const struct vector_shadow *shadow = &checker->vectors[vgpr];
    return !(shadow->undefined & exec) && !(shadow->marked && is_marked(shadow, exec));
}

static bool is_plain_sgpr(const struct checker *checker, uint32_t sgpr)
{
    return !checker->scalars[sgpr].undefined && !checker->scalars[sgpr].chosen;
}

static bool has_plain_operands(const struct checker *checker, const struct plain_facts *plain,
                               uint64_t exec)
{
    const struct wave_state *state = &checker->wave->state;
    for (uint32_t i = 0; i < plain->vgpr_count; i++) {
        if (!is_plain_vgpr(checker, plain->vgprs[i], exec) ||
            (plain->vgpr_limit &&
             (lanes_from(checker, state->vgpr[plain->vgprs[i]], plain->vgpr_limit) & exec)))
            return false;
    }
    for (uint32_t i = 0; i < plain->sgpr_count; i++) {
        if (!is_plain_sgpr(checker, plain->sgprs[i]) ||
            (plain->reads_floats && (state->sgpr[plain->sgprs[i]] & INT32_MAX) >= FLOAT_INFINITY))
            return false;
    }
    return true;
}

static void define_results(struct checker *checker, const struct inst_facts *facts)
{
    if (facts->plain.is_scalar) {
        define_scalar_results(checker);
        return;
    }
    if (facts->plain.writes_vgpr)
        define_vgpr(checker, facts->plain.result, checker->exec);
    for (uint32_t i = 0; facts->plain.writes_mask && i < GCN_MAX_DST; i++)
        write_mask(checker, facts->inst->dst[i], 0,
                   (struct scalar_shadow){.exact = checker->was_exact, .from_lanes = true});
}

static uint32_t obstacles_in_wave(const struct checker *checker)
{
    const struct check_launch *launch = &checker->launch;
    return OBSTACLE_ALWAYS | (checker->lanes.just_cleared ? OBSTACLE_DISCARDING : 0) |
           (is_pixel_wave(checker) && !checker->scalars[GCN_EXEC].exact ? OBSTACLE_WHOLE_QUADS
                                                                        : 0) |
           (launch->pixel && launch->framebuffer->samples > 1 ? OBSTACLE_MULTISAMPLED : 0);
}

static bool can_take_run(const struct checker *checker, const struct plain_run *run)
{
    for (uint32_t i = 0; i < run->vgprs.count; i++)
        if (!is_plain_vgpr(checker, run->vgprs.numbers[i], checker->exec))
            return false;
    for (uint32_t i = 0; i < run->sgprs.count; i++)
        if (!is_plain_sgpr(checker, run->sgprs.numbers[i]))
            return false;
    return !summaries_meet(checker->counters.held, run->touched) && !checker->touches.is_watched &&
           wave_prepare_guards(checker->wave, checker->launch.facts->run_breaks, run->instructions);
}

/* False, with its inputs as they were, if the run must be checked an instruction at a time. */
static bool execute_run(struct wave *wave, const struct plain_run *run)
{
    struct wave_state *state = &wave->state;
    _Alignas(64) lane_values vgprs[MAX_RUN_INPUTS];
    uint32_t sgprs[MAX_RUN_INPUTS];
    const uint32_t scc = state->scc;
    for (uint32_t i = 0; i < run->vgprs.overwritten; i++)
        memcpy(vgprs[i], state->vgpr[run->vgprs.numbers[i]], sizeof *vgprs);
    for (uint32_t i = 0; i < run->sgprs.overwritten; i++)
        sgprs[i] = state->sgpr[run->sgprs.numbers[i]];
    if (wave_run_guarded(wave, run->end_pc))
        return true;
    for (uint32_t i = 0; i < run->vgprs.overwritten; i++)
        memcpy(state->vgpr[run->vgprs.numbers[i]], vgprs[i], sizeof *vgprs);
    for (uint32_t i = 0; i < run->sgprs.overwritten; i++)
        state->sgpr[run->sgprs.numbers[i]] = sgprs[i];
    state->scc = scc;
    return false;
}

static bool take_run(struct checker *checker, const struct plain_run *run)
{
    const uint64_t first_step = checker->wave->state.instructions;
    if (!can_take_run(checker, run) || !execute_run(checker->wave, run))
        return false;
    FOR_EACH (result, run->results) {
        checker->facts = result->facts;
        checker->pc = result->pc;
        checker->step = first_step + result->index;
        define_results(checker, result->facts);
    }
    return true;
}

/* False if it has not executed it, or if the wave has stopped. */
static bool take_instruction(struct checker *checker, const struct inst_facts *facts)
{
    struct wave *wave = checker->wave;
    if (!has_plain_operands(checker, &facts->plain, checker->exec))
        return false;
    checker->facts = facts;
    checker->pc = wave->state.pc;
    checker->step = wave->state.instructions;
    if (!checker->launch.facts->misses_no_wait)
        check_waits(checker);
    if (checker->touches.is_watched)
        touches_before(checker);
    define_results(checker, facts);
    if (wave_step_in_burst(wave, UINT64_MAX) != WAVE_RUNNING)
        return false;
    if (facts->plain.gives_float &&
        (lanes_from(checker, wave->state.vgpr[facts->plain.result], FLOAT_INFINITY) &
         checker->exec))
        non_finite_see_plain_result(checker);
    return true;
}

void checker_run_plain(struct checker *checker)
{
    struct wave *wave = checker->wave;
    const struct program_facts *program = checker->launch.facts;
    const struct inst_facts *facts = facts_at(program, wave->state.pc);
    if (!facts || (facts->plain.obstacles & OBSTACLE_ALWAYS) || !program->is_free_of_hazards)
        return;
    const uint32_t obstacles = obstacles_in_wave(checker);
    bool did_vector_work = false;
    checker->exec = wave_exec(wave);
    checker->was_exact = checker->scalars[GCN_EXEC].exact;
    while (facts && !(facts->plain.obstacles & obstacles) &&
           !checker->non_finite.swallowers.count) {
        const struct plain_run *run = facts->run;
        if (run && !(run->obstacles & obstacles) && take_run(checker, run)) {
            did_vector_work |= run->has_vector_work;
            facts = facts_at(program, run->end_pc);
        } else if (take_instruction(checker, facts)) {
            did_vector_work |= !facts->plain.is_scalar;
            facts = facts->next;
        } else {
            break;
        }
    }
    wave_end_burst(wave);
    if (did_vector_work)
        follow_vector_work(checker);
}
