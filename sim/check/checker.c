/* Calls each part of the checker as a wave executes. */
#include "sim/check/state.h"
#include "sim/wave/lanes.h"
#include "sim/wave/mode.h"

struct checker *checker_create(struct arena *arena)
{
    struct checker *checker = NEW(arena, struct checker);
    checker->arena = arena;
    checker->vgprs_touched = GCN_VGPR_COUNT;
    checker->sgprs_touched = GCN_SCALAR_CODES;
    checker->lanes.switched_off = WAVE_ALL_LANES;
    return checker;
}

/* Without origins, the last wave cannot have left any in a shadow. */
static void reset_vectors(struct checker *checker)
{
    for (uint32_t vgpr = 0; vgpr < checker->vgprs_touched; vgpr++) {
        struct vector_shadow *shadow = &checker->vectors[vgpr];
        if (checker->origins.count)
            *shadow = (struct vector_shadow){0};
        for (enum mark_kind kind = 0; shadow->marked && kind < MARK_COUNT; kind++)
            shadow->marks[kind].lanes = 0;
        shadow->marked = false;
        shadow->undefined = WAVE_ALL_LANES;
        shadow->prepared = false;
        checker->last_writes[vgpr] = (struct vector_write){0};
        if (checker->parked[vgpr])
            checker->parked[vgpr]->lanes = 0;
    }
    const struct shader_registers *registers = checker->launch.registers;
    const uint64_t inputs = registers ? checker->launch.facts->input_vgprs : 0;
    checker->vgprs_touched = inputs ? highest_bit(inputs) + 1 : GCN_VGPR_COUNT;
    for (uint32_t vgpr = 0; vgpr < checker->vgprs_touched; vgpr++) {
        if (!registers || (vgpr < 64 && (inputs >> vgpr & 1)))
            checker->vectors[vgpr].undefined = 0;
    }
}

static void reset_scalars(struct checker *checker)
{
    const uint32_t inputs =
        checker->launch.registers ? checker->launch.facts->input_sgprs : SCC_SHADOW + 1;
    const struct scalar_shadow unwritten = {.undefined = UINT32_MAX};
    static const uint8_t specials[] = {GCN_VCC, GCN_VCC + 1, GCN_M0, SCC_SHADOW};
    for (uint32_t i = 0, end = MAX(checker->sgprs_touched, inputs); i < end; i++)
        checker->scalars[i] = i < inputs ? (struct scalar_shadow){0} : unwritten;
    for (uint32_t i = 0; inputs < GCN_VCC && i < COUNT_OF(specials); i++)
        checker->scalars[specials[i]] = unwritten;
    checker->sgprs_touched = MAX(checker->launch.facts->named_sgprs, inputs);
    checker->scalars[GCN_NULL].undefined = 0;
    checker->scalars[GCN_EXEC] = checker->scalars[GCN_EXEC_HI] =
        (struct scalar_shadow){.exact = true, .from_lanes = true, .is_live_mask = true};
}

void checker_begin(struct checker *checker, struct wave *wave, const struct check_launch *launch)
{
    checker->wave = wave;
    checker->launch = *launch;
    checker->facts = NULL;
    checker->pc = 0;
    checker->taken_branch_step = 0;
    checker->exec = wave_exec(wave);
    checker->has_overrun[false] = checker->has_overrun[true] = false;
    reset_vectors(checker);
    if (checker->origins.count)
        memset(checker->origin_buckets, 0, sizeof checker->origin_buckets);
    checker->origins.count = checker->findings.count = 0;
    checker->scratch.count = checker->live_stores.count = 0;
    if (!launch->facts->is_free_of_hazards)
        checker->hazards = (struct gcn_hazards){0};
    checker->loop.turns = 0;
    checker->loop.stuck = checker->loop.has_snapshot = false;
    checker->exports = (struct export_history){.last_pc = NO_PC};
    begin_waits(checker);
    non_finite_begin(checker);
    touches_begin(checker);
    begin_lanes(checker);
    reset_scalars(checker);
}

static void track(struct checker *checker)
{
    const enum gcn_op op = checker->facts->inst->op;
    const enum gcn_format format = gcn_op_info(op)->format;
    if (gcn_op_is_salu(op)) {
        track_scalar(checker);
    } else if (gcn_op_is_valu(op)) {
        note_inputs(checker);
        track_vector(checker);
    } else if (format == GCN_FORMAT_LDSDIR) {
        track_parameter_load(checker);
    } else if (format == GCN_FORMAT_DS) {
        track_lds(checker);
    } else if (format == GCN_FORMAT_EXP) {
        track_export(checker);
    } else {
        track_memory(checker);
    }
}

static void resolve_indexing(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    const bool by_m0 = info->flags & GCN_READS_M0;
    if (by_m0 && info->format == GCN_FORMAT_SOP1)
        checker->indexed_inst = with_indexed_sgprs(checker->wave, inst);
    else if ((by_m0 && info->format == GCN_FORMAT_VOP1) ||
             ((checker->wave->state.mode & MODE_GPR_INDEXING) && gcn_op_is_valu(inst->op)))
        checker->indexed_inst = with_indexed_vgprs(checker->wave, inst);
    else
        return;
    checker->indexed_facts = *checker->facts;
    checker->indexed_facts.inst = &checker->indexed_inst;
    checker->indexed_facts.may_overrun = true;
    checker->indexed_facts.touched = EVERY_REGISTER;
    gcn_list_accesses(checker->wave->target, &checker->indexed_inst,
                      &checker->indexed_facts.accesses);
    checker->facts = &checker->indexed_facts;
}

/* Scalar instructions only pass on the bits of masks that a NaN has decided. */
static bool may_meet_non_finite(const struct checker *checker)
{
    return !checker->facts->plain.is_scalar || checker->non_finite.swallowers.count;
}

void checker_before(struct checker *checker)
{
    struct wave *wave = checker->wave;
    checker->pc = wave->state.pc;
    checker->facts = facts_at(checker->launch.facts, checker->pc);
    if (!checker->facts)
        return;
    if (checker->launch.facts->may_index)
        resolve_indexing(checker);
    checker->step = wave->state.instructions;
    checker->previous_exec = checker->exec;
    checker->exec = wave_exec(wave);
    checker->was_exact = checker->scalars[GCN_EXEC].exact;
    checker->sampled_wrap.lanes = 0;
    if (!checker->launch.facts->misses_no_wait)
        check_waits(checker);
    check_hardware_rules(checker);
    if (may_meet_non_finite(checker))
        non_finite_see_operands(checker);
    track(checker);

    if (checker->sampled_wrap.lanes && !wave->memory_unit->log) {
        access_log_clear(&checker->log);
        wave->memory_unit->log = &checker->log;
    }
    if (checker->touches.is_watched)
        touches_before(checker);
}

enum wave_status checker_after(struct checker *checker)
{
    struct wave *wave = checker->wave;
    const bool executed = checker->facts && wave->state.status < WAVE_HUNG;
    if (executed) {
        if (may_meet_non_finite(checker)) {
            note_results(checker);
            non_finite_see_results(checker);
        }
        if (checker->touches.lanes)
            touches_after(checker);
        follow_exec(checker);
        if (wave->state.pc != checker->pc + 4u * checker->facts->inst->size) {
            checker->taken_branch_pc = checker->pc;
            checker->taken_branch_step = checker->step;
        }
        watch_loop(checker);
    }
    if (wave->memory_unit && wave->memory_unit->log == &checker->log)
        wave->memory_unit->log = NULL;
    return wave->state.status;
}

const struct wave_verdict *checker_end(struct checker *checker)
{
    settle_discards(checker);
    if (checker->wave->state.status == WAVE_HUNG)
        diagnose_hang(checker);
    else if (checker->wave->state.status == WAVE_ENDED)
        check_exports_at_end(checker);
    if (checker->touches.is_watched)
        touches_end(checker);

    FOR_EACH (origin, checker->origins) {
        if (origin->finding.lanes)
            PUSH(checker->arena, checker->findings, origin->finding);
    }
    checker->verdict.findings = checker->findings.items;
    checker->verdict.finding_count = checker->findings.count;
    return &checker->verdict;
}

const struct inst_facts *checker_instruction(const struct checker *checker)
{
    return checker->facts;
}

uint64_t checker_undefined_lanes(const struct checker *checker, uint32_t code)
{
    if (code >= GCN_FIRST_VGPR)
        return checker->vectors[code - GCN_FIRST_VGPR].undefined;
    return checker->scalars[code == GCN_SCC ? SCC_SHADOW : code].undefined ? WAVE_ALL_LANES : 0;
}
