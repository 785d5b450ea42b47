#include "isa/hazards/hazards.h"

#include "base/array.h"
#include "base/bits.h"
#include "isa/hazards/counters.h"

/* What the first instruction of a hazard did. */
enum trigger {
    VALU_WROTE,
    SALU_WROTE_M0,
    WIDE_STORE_READ,
    SETREG_WROTE,
    LOAD_READ_SGPR,
    STORE_READ_SGPR,
    LDS_READ_SGPR,
    SMEM_READ_SGPR,
    SCALAR_READ_EXEC,
    VALU_WROTE_EXEC,
    LDS_ISSUED,
    VMEM_ISSUED,
    LDS_THEN_BRANCH,
    VMEM_THEN_BRANCH,
    LONG_IMAGE_ISSUED,
    TRIGGER_COUNT,
};

#define BIT(n) (1u << (n))

/* Wait states after which a trigger is harmless; 0 if only a certain instruction ends it. */
static const uint8_t lifetimes[TRIGGER_COUNT] = {[VALU_WROTE] = 5,
                                                 [SALU_WROTE_M0] = 1,
                                                 [WIDE_STORE_READ] = 1,
                                                 [SETREG_WROTE] = 2,
                                                 [LONG_IMAGE_ISSUED] = 1};

enum { DEPCTR_VM_VSRC = 0x1c, DEPCTR_SA_SDST = 0x1, HWREG_ID = 0x3f };

static const struct gcn_range exec = {GCN_EXEC, 2, true}, vcc = {GCN_VCC, 2, true};
static const struct gcn_range m0 = {GCN_M0, 1, true}, nothing = {0, 1, true};
static const struct gcn_range scalar_file = {0, GCN_SCALAR_CODES, true};

struct step {
    const struct gcn_inst *inst;
    const struct gcn_accesses *accesses;
    enum gcn_format format;
};

static bool any_overlaps(const struct gcn_range *ranges, uint32_t count, struct gcn_range range,
                         bool implicit_too)
{
    for (uint32_t i = 0; i < count; i++) {
        if ((implicit_too || !ranges[i].implicit) && gcn_ranges_overlap(ranges[i], range))
            return true;
    }
    return false;
}

static bool reads(const struct step *step, struct gcn_range range)
{
    return any_overlaps(step->accesses->reads, step->accesses->read_count, range, true);
}

static bool writes(const struct step *step, struct gcn_range range)
{
    return any_overlaps(step->accesses->writes, step->accesses->write_count, range, true);
}

static bool is_vgpr(struct gcn_range range)
{
    return range.first >= GCN_FIRST_VGPR;
}

static bool is_dpp(const struct step *step)
{
    return step->inst->encoding == GCN_ENCODING_DPP;
}

/* Second halves: whether the instruction suffers from a trigger on `range`. */

static bool dpp_reads(const struct step *step, struct gcn_range range)
{
    return is_dpp(step) && is_vgpr(range) && reads(step, range);
}

static bool dpp_uses_exec(const struct step *step, struct gcn_range range)
{
    return is_dpp(step) && gcn_ranges_overlap(range, exec);
}

static bool vmem_reads_sgpr(const struct step *step, struct gcn_range range)
{
    return gcn_op_is_vmem(step->inst->op) && !is_vgpr(range) &&
           any_overlaps(step->accesses->reads, step->accesses->read_count, range, false);
}

static bool selects_lane(const struct step *step, struct gcn_range range)
{
    const struct gcn_operand lane = step->inst->src[1];
    return (step->inst->op == OP_v_readlane_b32 || step->inst->op == OP_v_writelane_b32) &&
           lane.kind == GCN_OPERAND_SGPR &&
           gcn_ranges_overlap(range, (struct gcn_range){lane.index, 1, false});
}

static bool divides_with_vcc(const struct step *step, struct gcn_range range)
{
    return (step->inst->op == OP_v_div_fmas_f32 || step->inst->op == OP_v_div_fmas_f64) &&
           gcn_ranges_overlap(range, vcc);
}

static bool reads_zero_flag(const struct step *step, struct gcn_range range)
{
    for (const struct gcn_operand *src = step->inst->src; src < step->inst->src + GCN_MAX_SRC;
         src++) {
        if (src->kind == GCN_OPERAND_SPECIAL &&
            ((src->index == GCN_VCCZ && gcn_ranges_overlap(range, vcc)) ||
             (src->index == GCN_EXECZ && gcn_ranges_overlap(range, exec))))
            return gcn_op_is_valu(step->inst->op);
    }
    return false;
}

static bool valu_writes(const struct step *step, struct gcn_range range)
{
    return gcn_op_is_valu(step->inst->op) && writes(step, range);
}

static bool scalar_writes(const struct step *step, struct gcn_range range)
{
    return step->format <= GCN_FORMAT_SMEM && writes(step, range);
}

static bool sends_m0(const struct step *step, struct gcn_range range)
{
    return reads(step, range) &&
           (step->inst->ds.gds || gcn_op_info(step->inst->op)->cost == GCN_COST_MESSAGE);
}

static bool addresses_by_m0(const struct step *step, struct gcn_range range)
{
    return reads(step, range) &&
           (step->format == GCN_FORMAT_VINTRP || step->inst->memory.lds ||
            (step->inst->src[0].kind == GCN_OPERAND_SPECIAL &&
             step->inst->src[0].index == GCN_LDS_DIRECT) ||
            ((step->format == GCN_FORMAT_SOP1 || step->format == GCN_FORMAT_DS) &&
             gcn_op_is(step->inst->op, GCN_READS_M0)));
}

static bool is_setreg(enum gcn_op op)
{
    return op == OP_s_setreg_b32 || op == OP_s_setreg_imm32_b32;
}

static bool uses_hardware_register(const struct step *step, struct gcn_range range)
{
    return (is_setreg(step->inst->op) || step->inst->op == OP_s_getreg_b32) &&
           (step->inst->immediate & HWREG_ID) == range.first;
}

static bool is_permlane(const struct step *step, struct gcn_range range)
{
    (void)range;
    return step->inst->op == OP_v_permlane16_b32 || step->inst->op == OP_v_permlanex16_b32;
}

static bool is_lds(const struct step *step, struct gcn_range range)
{
    (void)range;
    return step->format == GCN_FORMAT_DS;
}

static bool is_vmem(const struct step *step, struct gcn_range range)
{
    (void)range;
    return gcn_op_is_vmem(step->inst->op) && step->format != GCN_FORMAT_FLAT;
}

static bool is_odd_buffer_access(const struct step *step, struct gcn_range range)
{
    (void)range;
    return (step->format == GCN_FORMAT_MUBUF || step->format == GCN_FORMAT_MTBUF) &&
           (step->inst->memory.offset & 6);
}

enum cure { NOPS, WAIT_FOR_VMEM_READS, WAIT_FOR_SCALAR_READS, ANY_SALU, ANY_VALU, WAIT_FOR_STORES };

enum { GFX9 = BIT(GCN_GFX9), GCN = BIT(GCN_GFX8) | GFX9, NAVI10 = BIT(GCN_GFX10_1) };

static const struct rule {
    uint32_t generations, triggers;
    bool (*suffers)(const struct step *step, struct gcn_range range);
    uint32_t wait_states;
    enum cure cure;
    const char *description;
} rules[] = {
    {GCN, BIT(VALU_WROTE), dpp_uses_exec, 5, NOPS, "DPP after a VALU write of EXEC"},
    {GCN, BIT(VALU_WROTE), vmem_reads_sgpr, 5, NOPS, "VMEM reads an SGPR that a VALU wrote"},
    {GCN, BIT(VALU_WROTE), reads_zero_flag, 5, NOPS, "VALU reads VCCZ or EXECZ after a VALU write"},
    {GCN, BIT(VALU_WROTE), selects_lane, 4, NOPS, "the lane number is an SGPR that a VALU wrote"},
    {GCN, BIT(VALU_WROTE), divides_with_vcc, 4, NOPS, "v_div_fmas after a VALU write of VCC"},
    {GCN, BIT(VALU_WROTE), dpp_reads, 2, NOPS, "DPP reads a VGPR that a VALU wrote"},
    {GCN, BIT(SETREG_WROTE), uses_hardware_register, 2, NOPS,
     "a hardware register is used after s_setreg"},
    {GCN, BIT(WIDE_STORE_READ), valu_writes, 1, NOPS,
     "the data of a store of more than 64 bits is overwritten"},
    {GCN, BIT(SALU_WROTE_M0), sends_m0, 1, NOPS, "GDS or a message after a SALU write of M0"},
    {GFX9, BIT(SALU_WROTE_M0), addresses_by_m0, 1, NOPS, "M0 is used after a SALU wrote it"},
    {NAVI10, BIT(LOAD_READ_SGPR) | BIT(STORE_READ_SGPR) | BIT(LDS_READ_SGPR), scalar_writes, 0,
     WAIT_FOR_VMEM_READS, "a scalar write of a register that VMEM or LDS may still be reading"},
    {NAVI10, BIT(SMEM_READ_SGPR), valu_writes, 0, ANY_SALU,
     "a VALU write of an SGPR that SMEM may still be reading"},
    {NAVI10, BIT(SCALAR_READ_EXEC), valu_writes, 0, WAIT_FOR_SCALAR_READS,
     "a VALU write of EXEC after a scalar read of it"},
    {NAVI10, BIT(VALU_WROTE_EXEC), is_permlane, 0, ANY_VALU, "v_permlane after v_cmpx"},
    {NAVI10, BIT(LDS_THEN_BRANCH), is_vmem, 0, WAIT_FOR_STORES, "VMEM after LDS and a branch"},
    {NAVI10, BIT(VMEM_THEN_BRANCH), is_lds, 0, WAIT_FOR_STORES, "LDS after VMEM and a branch"},
    {NAVI10, BIT(LONG_IMAGE_ISSUED), is_odd_buffer_access, 1, NOPS,
     "a buffer access after a long image instruction"},
};

static struct gcn_inst cure_for(enum cure cure, const struct gcn_inst *inst, uint32_t wait_states)
{
    const struct gcn_operand null = gcn_sgpr(GCN_NULL, 1);
    const struct gcn_operand zero = {
        .kind = GCN_OPERAND_INLINE, .index = GCN_INLINE_ZERO, .dwords = 1};
    const struct gcn_inst cures[] = {
        [NOPS] = {.op = OP_s_nop, .immediate = (uint16_t)(wait_states - 1)},
        [WAIT_FOR_VMEM_READS] = {.op = OP_s_waitcnt_depctr, .immediate = 0xffff & ~DEPCTR_VM_VSRC},
        [WAIT_FOR_SCALAR_READS] = {.op = OP_s_waitcnt_depctr,
                                   .immediate = 0xffff & ~DEPCTR_SA_SDST},
        [ANY_SALU] = {.op = OP_s_mov_b32, .dst = {null}, .src = {zero}},
        [ANY_VALU] = {.op = OP_v_mov_b32, .dst = {inst->src[0]}, .src = {inst->src[0]}},
        [WAIT_FOR_STORES] = {.op = OP_s_waitcnt_vscnt, .src = {null}},
    };
    return cures[cure];
}

bool gcn_hazards_find(const struct gcn_target *target, const struct gcn_hazards *state,
                      const struct gcn_inst *inst, const struct gcn_accesses *accesses,
                      struct gcn_hazard *found)
{
    const struct step step = {inst, accesses, gcn_op_info(inst->op)->format};
    uint32_t triggers = 0;
    for (uint32_t i = 0; i < state->count; i++)
        triggers |= BIT(state->armed[i].trigger);
    /* Plain arithmetic, the bulk of any shader, suffers from no earlier arithmetic. */
    if (triggers == BIT(VALU_WROTE) && !is_dpp(&step) && !gcn_op_is_vmem(inst->op) &&
        !selects_lane(&step, scalar_file) && !divides_with_vcc(&step, vcc) &&
        !reads_zero_flag(&step, scalar_file))
        return false;

    for (const struct rule *rule = rules; triggers && rule < rules + COUNT_OF(rules); rule++) {
        if (!(rule->generations & BIT(target->generation)) || !(rule->triggers & triggers))
            continue;
        const struct gcn_armed_hazard *youngest = NULL;
        for (const struct gcn_armed_hazard *armed = state->armed;
             armed < state->armed + state->count; armed++) {
            if ((rule->triggers & BIT(armed->trigger)) && armed->age < MAX(rule->wait_states, 1) &&
                (!youngest || armed->age < youngest->age) && rule->suffers(&step, armed->range))
                youngest = armed;
        }
        if (youngest) {
            *found = (struct gcn_hazard){
                rule->description, youngest->cause, youngest->age, rule->wait_states,
                cure_for(rule->cure, inst, rule->wait_states - youngest->age)};
            return true;
        }
    }
    return false;
}

static bool contains(struct gcn_range outer, struct gcn_range inner)
{
    return outer.first <= inner.first && inner.first + inner.count <= outer.first + outer.count;
}

static bool is_alike(const struct gcn_armed_hazard *a, const struct gcn_armed_hazard *b)
{
    return a->trigger == b->trigger && is_vgpr(a->range) == is_vgpr(b->range);
}

/* Frees an entry by letting another of its kind stand for both, which errs on the safe side.
 * There are fewer kinds than entries. */
static void merge_two(struct gcn_hazards *state)
{
    for (struct gcn_armed_hazard *kept = state->armed;; kept++) {
        for (struct gcn_armed_hazard *other = kept + 1; other < state->armed + state->count;
             other++) {
            if (!is_alike(kept, other))
                continue;
            const int32_t first = MIN(kept->range.first, other->range.first);
            const int32_t end =
                MAX(kept->range.first + kept->range.count, other->range.first + other->range.count);
            if (end - first > UINT8_MAX)
                continue;
            kept->range = (struct gcn_range){(uint16_t)first, (uint8_t)(end - first), false};
            kept->age = MIN(kept->age, other->age);
            *other = state->armed[--state->count];
            return;
        }
    }
}

/* Returns whether the state knew nothing as bad before. */
static bool add(struct gcn_hazards *state, struct gcn_armed_hazard hazard)
{
    for (const struct gcn_armed_hazard *armed = state->armed; armed < state->armed + state->count;
         armed++) {
        if (armed->trigger == hazard.trigger && armed->age <= hazard.age &&
            contains(armed->range, hazard.range))
            return false;
    }
    if (state->count == GCN_MAX_ARMED_HAZARDS)
        merge_two(state);
    state->armed[state->count++] = hazard;
    return true;
}

static void arm(struct gcn_hazards *state, enum trigger trigger, struct gcn_range range,
                uint32_t cause)
{
    add(state, (struct gcn_armed_hazard){cause, range, (uint8_t)trigger, 0});
}

static void arm_gcn(struct gcn_hazards *state, const struct step *step, uint32_t cause)
{
    const struct gcn_inst *inst = step->inst;
    const struct gcn_operand data = inst->src[GCN_SRC_DATA];
    if (gcn_op_is_valu(inst->op)) {
        for (uint32_t i = 0; i < step->accesses->write_count; i++)
            arm(state, VALU_WROTE, step->accesses->writes[i], cause);
    } else if (is_setreg(inst->op)) {
        arm(state, SETREG_WROTE, (struct gcn_range){inst->immediate & HWREG_ID, 1, true}, cause);
    } else if (gcn_op_is_salu(inst->op) && writes(step, m0)) {
        arm(state, SALU_WROTE_M0, m0, cause);
    } else if (gcn_op_is_vmem(inst->op) && data.kind == GCN_OPERAND_VGPR && data.dwords > 2) {
        const bool exempt = step->format == GCN_FORMAT_MIMG
                                ? !inst->memory.r128
                                : inst->src[GCN_SRC_SOFFSET].kind == GCN_OPERAND_SGPR;
        if (!exempt)
            arm(state, WIDE_STORE_READ,
                (struct gcn_range){(uint16_t)(GCN_FIRST_VGPR + data.index), data.dwords, false},
                cause);
    }
}

static void arm_scalar_reads(struct gcn_hazards *state, const struct step *step,
                             enum trigger trigger, uint32_t cause)
{
    for (uint32_t i = 0; i < step->accesses->read_count; i++) {
        const struct gcn_range range = step->accesses->reads[i];
        if (range.first < GCN_SCALAR_CODES && range.first != GCN_NULL)
            arm(state, trigger, range, cause);
    }
}

static void arm_navi10(struct gcn_hazards *state, const struct step *step, uint32_t cause)
{
    const struct gcn_inst *inst = step->inst;
    if (gcn_op_is_vmem(inst->op)) {
        const bool loads = inst->dst[0].kind != GCN_OPERAND_NONE;
        arm_scalar_reads(state, step, loads ? LOAD_READ_SGPR : STORE_READ_SGPR, cause);
        arm(state, VMEM_ISSUED, nothing, cause);
        if (inst->memory.nsa && inst->size >= 4)
            arm(state, LONG_IMAGE_ISSUED, nothing, cause);
    } else if (step->format == GCN_FORMAT_DS) {
        arm_scalar_reads(state, step, LDS_READ_SGPR, cause);
        arm(state, LDS_ISSUED, nothing, cause);
    } else if (step->format == GCN_FORMAT_SMEM) {
        arm_scalar_reads(state, step, SMEM_READ_SGPR, cause);
    } else if (gcn_op_is(inst->op, GCN_BRANCH)) {
        for (struct gcn_armed_hazard *armed = state->armed; armed < state->armed + state->count;
             armed++) {
            if (armed->trigger == LDS_ISSUED || armed->trigger == VMEM_ISSUED)
                armed->trigger = armed->trigger == LDS_ISSUED ? LDS_THEN_BRANCH : VMEM_THEN_BRANCH;
        }
    }
    if (valu_writes(step, exec))
        arm(state, VALU_WROTE_EXEC, nothing, cause);
    else if (!gcn_op_is_valu(inst->op) && reads(step, exec))
        arm(state, SCALAR_READ_EXEC, exec, cause);
}

/* The lasting triggers that the instruction puts an end to. */
static uint32_t ended_on_navi10(const struct gcn_target *target, const struct step *step)
{
    const struct gcn_inst *inst = step->inst;
    const uint32_t vector_reads = BIT(LOAD_READ_SGPR) | BIT(STORE_READ_SGPR) | BIT(LDS_READ_SGPR);
    const uint32_t accesses =
        BIT(LDS_ISSUED) | BIT(VMEM_ISSUED) | BIT(LDS_THEN_BRANCH) | BIT(VMEM_THEN_BRANCH);
    if (gcn_op_is_valu(inst->op))
        return vector_reads | (inst->op == OP_v_nop ? 0 : BIT(VALU_WROTE_EXEC)) |
               (writes(step, (struct gcn_range){0, GCN_EXEC, true}) ? BIT(SCALAR_READ_EXEC) : 0);
    if (inst->op == OP_s_waitcnt_depctr)
        return (inst->immediate & DEPCTR_VM_VSRC ? 0 : vector_reads) |
               (inst->immediate & DEPCTR_SA_SDST ? 0 : BIT(SCALAR_READ_EXEC));
    if (is_lds(step, nothing) || is_vmem(step, nothing))
        return accesses;
    if (gcn_op_is_salu(inst->op) && gcn_op_info(inst->op)->cost <= GCN_COST_SALU_SLOW)
        return BIT(SMEM_READ_SGPR);

    const struct gcn_wait wait = gcn_wait_of(target, inst);
    return (wait.counts[GCN_VMCNT] ? 0 : BIT(LOAD_READ_SGPR)) |
           (wait.counts[GCN_LGKMCNT] ? 0 : BIT(LDS_READ_SGPR) | BIT(SMEM_READ_SGPR)) |
           (wait.counts[GCN_VSCNT] ? 0 : BIT(STORE_READ_SGPR) | accesses);
}

static const struct {
    void (*arm)(struct gcn_hazards *state, const struct step *step, uint32_t cause);
    uint32_t (*ended)(const struct gcn_target *target, const struct step *step);
    uint16_t faulty_branch_offset;
} generations[GCN_GENERATION_COUNT] = {
    [GCN_GFX8] = {.arm = arm_gcn},
    [GCN_GFX9] = {.arm = arm_gcn},
    [GCN_GFX10_1] = {arm_navi10, ended_on_navi10, 0x3f},
};

void gcn_hazards_advance(const struct gcn_target *target, struct gcn_hazards *state,
                         const struct gcn_inst *inst, const struct gcn_accesses *accesses,
                         uint32_t cause)
{
    const struct step step = {inst, accesses, gcn_op_info(inst->op)->format};
    const __typeof__(generations[0]) *generation = &generations[target->generation];
    const uint32_t ended = generation->ended ? generation->ended(target, &step) : 0;
    const uint32_t wait_states = inst->op == OP_s_nop ? (inst->immediate & 0xfu) + 1 : 1;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        struct gcn_armed_hazard armed = state->armed[i];
        const uint32_t lifetime = lifetimes[armed.trigger];
        if (lifetime)
            armed.age = (uint8_t)(armed.age + wait_states);
        if (lifetime ? armed.age < lifetime : !(ended & BIT(armed.trigger)))
            state->armed[kept++] = armed;
    }
    state->count = kept;
    if (generation->arm)
        generation->arm(state, &step, cause);
}

bool gcn_hazards_join(struct gcn_hazards *into, const struct gcn_hazards *from)
{
    bool changed = false;
    for (uint32_t i = 0; i < from->count; i++)
        changed |= add(into, from->armed[i]);
    return changed;
}

uint32_t gcn_dpp_wait_states(const struct gcn_target *target)
{
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (rule->suffers == dpp_reads && (rule->generations & BIT(target->generation)))
            return rule->wait_states;
    }
    return 0;
}

uint16_t gcn_faulty_branch_offset(const struct gcn_target *target)
{
    return generations[target->generation].faulty_branch_offset;
}
