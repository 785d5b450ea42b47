/* Scalar instructions. Lane masks are routinely built on top of undefined bits, so bitwise
 * operations are followed bit by bit; anything else is undefined if any input is. */
#include "sim/check/state.h"

uint64_t scalar_value(const struct checker *checker, uint32_t slot)
{
    const struct gcn_inst *inst = checker->facts->inst;
    const struct gcn_operand operand = inst->src[slot];
    if (operand.kind == GCN_OPERAND_NONE)
        return 0;
    if (operand.kind == GCN_OPERAND_INLINE || operand.kind == GCN_OPERAND_LITERAL)
        return gcn_constant_value(inst, slot);
    if (operand.kind == GCN_OPERAND_SGPR && operand.dwords == 2 && operand.index != GCN_NULL)
        return wave_sgpr_pair(checker->wave, operand.index);
    return wave_scalar_source(checker->wave, inst, slot);
}

static struct scalar_shadow shadow_at(struct checker *checker, uint32_t index)
{
    struct scalar_shadow shadow = checker->scalars[index];
    if (shadow.undefined && shadow.origin == NEVER_WRITTEN)
        shadow.origin = origin_here(checker, FINDING_UNWRITTEN_REGISTER, NO_PC,
                                    index == SCC_SHADOW ? GCN_SCC : index);
    return shadow;
}

static void combine(struct scalar_shadow *into, struct scalar_shadow other)
{
    if (other.undefined && !into->undefined) {
        into->undefined = UINT32_MAX;
        into->origin = other.origin;
    }
    if (other.chosen && !into->chosen) {
        into->chosen = true;
        into->chosen_pc = other.chosen_pc;
    }
}

static bool is_register(struct gcn_operand operand)
{
    return operand.kind == GCN_OPERAND_SGPR && operand.index != GCN_NULL;
}

uint64_t undefined_mask_bits(struct checker *checker, struct gcn_operand mask, origin_id *origin)
{
    uint64_t bits = 0;
    for (uint32_t half = 0; is_register(mask) && half < MIN(mask.dwords, 2u); half++) {
        const struct scalar_shadow shadow = shadow_at(checker, mask.index + half);
        if (shadow.undefined)
            *origin = shadow.origin;
        bits |= (uint64_t)shadow.undefined << 32 * half;
    }
    return bits;
}

/* Bitwise work on a pair is taken to be on lane masks. Most work on one register is on numbers, so
 * there it takes a mask's descent to tell. */
static bool is_mask(const struct checker *checker, struct scalar_shadow traits, uint32_t dwords)
{
    return dwords == 2 || (dwords == mask_dwords(checker->wave->target) && traits.from_lanes);
}

/* Of a lane mask that is undefined only in part, only the live lanes matter. */
static bool matters(const struct checker *checker, struct scalar_shadow traits, uint64_t undefined,
                    uint32_t dwords)
{
    return undefined && (!is_mask(checker, traits, dwords) || undefined == low_bits(32 * dwords) ||
                         (undefined & live_lanes(checker)));
}

static bool is_defined_and_unchosen(const struct checker *checker, struct gcn_operand operand)
{
    uint32_t flaws = 0;
    for (uint32_t i = operand.index; i < operand.index + operand.dwords; i++)
        flaws |= checker->scalars[i].undefined | checker->scalars[i].chosen;
    return !flaws;
}

struct scalar_shadow read_scalar(struct checker *checker, struct gcn_operand operand)
{
    struct scalar_shadow result = {0};
    if (operand.kind == GCN_OPERAND_SPECIAL && operand.index == GCN_SCC)
        return shadow_at(checker, SCC_SHADOW);
    if (!is_register(operand) || is_defined_and_unchosen(checker, operand))
        return result;
    for (uint32_t i = 0; i < operand.dwords; i++)
        combine(&result, shadow_at(checker, operand.index + i));
    if (result.undefined && operand.dwords <= 2 &&
        !matters(checker, checker->scalars[operand.index],
                 undefined_mask_bits(checker, operand, &result.origin), operand.dwords))
        result.undefined = 0;
    return result;
}

void write_scalar(struct checker *checker, struct gcn_operand operand, struct scalar_shadow shadow)
{
    for (uint32_t i = 0; is_register(operand) && i < operand.dwords; i++)
        checker->scalars[operand.index + i] = shadow;
}

void write_mask(struct checker *checker, struct gcn_operand mask, uint64_t undefined,
                struct scalar_shadow traits)
{
    for (uint32_t half = 0; is_register(mask) && half < MIN(mask.dwords, 2u); half++) {
        traits.undefined = (uint32_t)(undefined >> 32 * half);
        checker->scalars[mask.index + half] = traits;
    }
}

static void shadow_to_sink(struct checker *checker, struct scalar_shadow shadow, enum sink sink)
{
    const uint64_t live = live_lanes(checker);
    if (shadow.undefined)
        reach_sink(checker, shadow.origin, live & checker->exec ? live & checker->exec : live,
                   sink);
}

void scalar_to_sink(struct checker *checker, struct gcn_operand operand, enum sink sink)
{
    shadow_to_sink(checker, read_scalar(checker, operand), sink);
}

struct bits {
    uint64_t value, undefined;
    struct scalar_shadow traits;
};

/* A constant says nothing of the mode, so it takes that of the wave. */
static inline __attribute__((always_inline)) struct bits
read_bits(struct checker *checker, const struct gcn_operand *operand, uint64_t value)
{
    struct bits bits = {.value = value, .traits.exact = checker->was_exact};
    if (is_register(*operand))
        bits.traits = checker->scalars[operand->index];
    if (is_register(*operand) && !is_defined_and_unchosen(checker, *operand)) {
        origin_id origin = bits.traits.origin; /* apart, so that the rest can stay in registers */
        bits.undefined = undefined_mask_bits(checker, *operand, &origin);
        bits.traits.origin = origin;
    }
    return bits;
}

static uint64_t apply(enum truth_table table, uint64_t a, uint64_t b)
{
    return (table & 1 ? ~a & ~b : 0) | (table & 2 ? a & ~b : 0) | (table & 4 ? ~a & b : 0) |
           (table & 8 ? a & b : 0);
}

static bool stays_exact(enum truth_table table, struct bits a, struct bits b)
{
    switch (table) {
    case LOGIC_A:
    case LOGIC_NOT_A:
    case LOGIC_ANDN2: return a.traits.exact;
    case LOGIC_ANDN1: return b.traits.exact;
    case LOGIC_AND: return a.traits.exact || b.traits.exact;
    default: return (a.traits.exact || !a.value) && (b.traits.exact || !b.value);
    }
}

/* A bit of the result is defined if no choice of the undefined inputs changes it. */
static inline __attribute__((always_inline)) struct bits evaluate(enum truth_table table,
                                                                  struct bits a, struct bits b)
{
    struct bits result = {.value = apply(table, a.value, b.value)};
    uint64_t by_b = 0;
    if (a.undefined | b.undefined) {
        const uint64_t by_a = result.value ^ apply(table, a.value ^ a.undefined, b.value);
        by_b = result.value ^ apply(table, a.value, b.value ^ b.undefined);
        result.undefined =
            by_a | by_b |
            (result.value ^ apply(table, a.value ^ a.undefined, b.value ^ b.undefined));
    }
    combine(&result.traits, a.traits);
    combine(&result.traits, b.traits);
    /* A real origin says more than a mask that was merely never written. */
    result.traits.origin = by_b || !a.undefined ? b.traits.origin : a.traits.origin;
    result.traits.exact = stays_exact(table, a, b);
    result.traits.from_lanes = a.traits.from_lanes || b.traits.from_lanes;
    return result;
}

static inline __attribute__((always_inline)) void set_scc_from(struct checker *checker,
                                                               struct bits result, uint32_t dwords)
{
    const bool certain = result.value & ~result.undefined & low_bits(32 * dwords);
    struct scalar_shadow *scc = &checker->scalars[SCC_SHADOW];
    *scc = result.traits;
    scc->undefined =
        !certain && matters(checker, result.traits, result.undefined, dwords) ? UINT32_MAX : 0;
}

/* The code's paths show most discards. A wave also shows those whose mask was spilled, and those
 * whose lanes wrongly come back: it clears bits of its copy of the launch's EXEC, before an early
 * exit or in place in whole quad mode. */
static bool is_discard(const struct checker *checker, struct bits mask)
{
    const struct gcn_inst *inst = checker->facts->inst;
    const bool in_place = is_register(inst->src[0]) && inst->src[0].index == inst->dst[0].index;
    return is_pixel_wave(checker) && checker->facts->mask_op == MASK_ANDN2 &&
           is_mask(checker, mask.traits, inst->dst[0].dwords) && mask.traits.exact &&
           (checker->facts->guards_early_exit ||
            (in_place && !checker->was_exact && mask.value == live_lanes(checker) &&
             checker->scalars[inst->src[0].index].is_live_mask));
}

static void track_logic(struct checker *checker, enum truth_table table, uint32_t first_slot)
{
    const struct inst_facts *facts = checker->facts;
    const struct gcn_inst *inst = facts->inst;
    const uint32_t dwords = inst->dst[0].dwords;
    const struct gcn_operand exec = gcn_sgpr(GCN_EXEC, dwords);
    const struct bits a =
        read_bits(checker, &inst->src[first_slot], scalar_value(checker, first_slot));
    const struct bits b = facts->combines_exec ? read_bits(checker, &exec, checker->exec)
                          : facts->logic
                              ? read_bits(checker, &inst->src[1], scalar_value(checker, 1))
                              : (struct bits){0};
    struct bits result = evaluate(table, a, b);
    result.undefined &= low_bits(32 * dwords);
    result.traits.is_live_mask = table == LOGIC_A && a.traits.is_live_mask;
    checker->lanes.kept_live_mask |= result.traits.is_live_mask;
    if (facts->discards || is_discard(checker, a)) {
        if (result.undefined)
            reach_sink(checker, result.traits.origin, result.undefined & live_lanes(checker),
                       SINK_BRANCH);
        result.undefined = 0;
        result.traits.is_live_mask = a.traits.is_live_mask;
        note_discard(checker, a.value & ~result.value);
    }
    if (facts->combines_exec) {
        write_mask(checker, inst->dst[0], b.undefined, b.traits);
        write_mask(checker, exec, result.undefined, result.traits);
    } else {
        write_mask(checker, inst->dst[0], result.undefined, result.traits);
    }
    if (gcn_op_is(inst->op, GCN_WRITES_SCC))
        set_scc_from(checker, result, dwords);
}

static void track_whole_quads(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    struct bits bits = read_bits(checker, &inst->src[0], scalar_value(checker, 0));
    bits.undefined = whole_quads(bits.undefined) & ~whole_quads(bits.value & ~bits.undefined);
    bits.value = whole_quads(bits.value);
    bits.traits.exact = bits.traits.is_live_mask = false;
    write_mask(checker, inst->dst[0], bits.undefined, bits.traits);
    set_scc_from(checker, bits, inst->dst[0].dwords);
}

static void track_branch(struct checker *checker)
{
    const enum gcn_op op = checker->facts->inst->op;
    if (gcn_op_is(op, GCN_READS_SCC)) {
        shadow_to_sink(checker, shadow_at(checker, SCC_SHADOW), SINK_BRANCH);
    } else if (gcn_op_is(op, GCN_READS_VCC)) {
        const struct gcn_operand vcc = mask_at(checker, GCN_VCC);
        const struct bits bits = read_bits(checker, &vcc, wave_mask(checker->wave, GCN_VCC));
        if (!(bits.value & ~bits.undefined))
            scalar_to_sink(checker, vcc, SINK_BRANCH);
    }
}

/* Whether this finds the first lane of a mask, and that is a helper although live lanes follow. */
static bool chooses_helper(const struct checker *checker)
{
    if (checker->facts->mask_op != MASK_FF1 || checker->was_exact)
        return false;
    const uint64_t mask = scalar_value(checker, 0);
    return mask == checker->exec && (mask & live_lanes(checker)) &&
           !(mask & -mask & live_lanes(checker));
}

static void write_results(struct checker *checker, struct scalar_shadow result)
{
    const struct gcn_accesses *accesses = &checker->facts->accesses;
    for (uint32_t i = 0; i < accesses->write_count; i++) {
        const struct gcn_range write = accesses->writes[i];
        result.from_lanes = write.first == GCN_EXEC;
        result.exact = write.first == GCN_EXEC && checker->was_exact;
        if (write.first == GCN_SCC)
            checker->scalars[SCC_SHADOW] = result;
        else
            write_scalar(checker, gcn_sgpr(write.first, write.count), result);
    }
}

static void track_arithmetic(struct checker *checker)
{
    const struct gcn_accesses *accesses = &checker->facts->accesses;
    struct scalar_shadow result = {.chosen = chooses_helper(checker), .chosen_pc = checker->pc};
    for (const struct gcn_range *read = accesses->reads;
         read < accesses->reads + accesses->read_count; read++)
        combine(&result, read->first == GCN_SCC
                             ? shadow_at(checker, SCC_SHADOW)
                             : read_scalar(checker, gcn_sgpr(read->first, read->count)));
    write_results(checker, result);
}

static bool is_wide_shift(enum gcn_op op)
{
    return op == OP_s_bfe_u64 || op == OP_s_bfe_i64 || op == OP_s_lshl_b64 || op == OP_s_lshr_b64 ||
           op == OP_s_ashr_i64;
}

/* Compilers widen a value by shifting a pair whose other half holds anything. Returns false for any
 * other instruction, and where the amount is undefined. */
static bool track_wide_shift(struct checker *checker)
{
    const struct gcn_inst *inst = checker->facts->inst;
    const enum gcn_op op = inst->op;
    const bool extracts = op == OP_s_bfe_u64 || op == OP_s_bfe_i64;
    if (!is_wide_shift(op) || read_scalar(checker, inst->src[1]).undefined)
        return false;
    const uint64_t control = scalar_value(checker, 1), amount = control % 64;
    struct bits result = {.traits = read_scalar(checker, inst->src[0])};
    uint64_t undefined = undefined_mask_bits(checker, inst->src[0], &result.traits.origin);
    undefined = op == OP_s_lshl_b64 ? undefined << amount : undefined >> amount;
    if (extracts)
        undefined &= low_bits(MIN((uint32_t)(control >> 16 & 0x7f), 64U));
    result.undefined =
        undefined && (op == OP_s_ashr_i64 || op == OP_s_bfe_i64) ? UINT64_MAX : undefined;
    write_mask(checker, inst->dst[0], result.undefined, result.traits);
    set_scc_from(checker, result, 2);
    return true;
}

static bool selects(enum gcn_op op)
{
    return op == OP_s_cselect_b32 || op == OP_s_cselect_b64;
}

static bool wakes_quads(enum gcn_op op)
{
    return op == OP_s_wqm_b64 || op == OP_s_wqm_b32;
}

bool is_plain_scalar_work(const struct inst_facts *facts)
{
    const struct gcn_inst *inst = facts->inst;
    if (inst->op == OP_s_mov_b32)
        return inst->src[0].kind == GCN_OPERAND_INLINE || inst->src[0].kind == GCN_OPERAND_LITERAL;
    return inst->op == OP_s_nop || inst->op == OP_s_waitcnt ||
           (gcn_op_info(inst->op)->cost == GCN_COST_SALU && !facts->logic && !selects(inst->op) &&
            !wakes_quads(inst->op) && !is_wide_shift(inst->op) && facts->mask_op != MASK_FF1);
}

void define_scalar_results(struct checker *checker)
{
    if (checker->facts->logic)
        write_scalar(checker, checker->facts->inst->dst[0],
                     (struct scalar_shadow){.exact = checker->was_exact});
    else
        write_results(checker, (struct scalar_shadow){0});
}

void track_scalar(struct checker *checker)
{
    const enum gcn_op op = checker->facts->inst->op;
    if (checker->facts->logic) {
        track_logic(checker, checker->facts->logic, 0);
    } else if (selects(op) && !checker->scalars[SCC_SHADOW].undefined) {
        track_logic(checker, LOGIC_A, !checker->wave->state.scc);
    } else if (wakes_quads(op)) {
        track_whole_quads(checker);
    } else if (gcn_op_is(op, GCN_BRANCH)) {
        track_branch(checker);
    } else if (!track_wide_shift(checker)) {
        track_arithmetic(checker);
    }
}
