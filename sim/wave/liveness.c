/* A write hides an earlier one only while EXEC stays the same. So the sets are exact along a
 * straight run of code, and beyond its end they hold whatever any reachable instruction reads. */
#include "sim/wave/liveness.h"

enum { ALL_VGPRS = GCN_VGPR_COUNT + WAVE_SPARE_VGPRS };

static void add_vgprs(struct vgpr_set *set, uint32_t first, uint32_t count)
{
    for (uint32_t index = first; index < MIN(first + count, ALL_VGPRS); index++)
        set->words[index / 64] |= UINT64_C(1) << index % 64;
}

static void add_operand(struct vgpr_set *set, struct gcn_operand operand)
{
    if (operand.kind == GCN_OPERAND_VGPR)
        add_vgprs(set, operand.index, operand.dwords);
}

static uint32_t longest_image_address(const struct gcn_inst *inst)
{
    const uint32_t more_coordinates = 3, more_gradients = 4;
    const uint32_t longest = inst->src[GCN_SRC_ADDRESS].dwords + more_coordinates +
                             (gcn_op_is(inst->op, GCN_IMAGE_GRADIENTS) ? more_gradients : 0);
    return inst->memory.nsa ? GCN_MAX_ADDRESSES : MIN(longest, GCN_MAX_ADDRESSES);
}

bool may_index_registers(enum gcn_op op)
{
    const enum gcn_format format = gcn_op_info(op)->format;
    const bool is_relative =
        (format == GCN_FORMAT_VOP1 || format == GCN_FORMAT_SOP1) && gcn_op_is(op, GCN_READS_M0);
    return is_relative || op == OP_s_set_gpr_idx_on || op == OP_s_setreg_b32 ||
           op == OP_s_setreg_imm32_b32;
}

bool may_be_image_address(const struct gcn_inst *inst, struct gcn_range range)
{
    const bool is_image = gcn_op_info(inst->op)->format == GCN_FORMAT_MIMG;
    for (uint32_t i = 0; is_image && i < longest_image_address(inst); i++)
        if (GCN_FIRST_VGPR + gcn_address_vgpr(inst, i) - range.first < range.count)
            return true;
    return false;
}

static struct vgpr_set operands_of(const struct gcn_inst *inst, bool with_destinations)
{
    struct vgpr_set set = {0};
    if (may_index_registers(inst->op))
        add_vgprs(&set, 0, ALL_VGPRS);
    for (uint32_t half = 0; half < gcn_operation_count(inst); half++) {
        const struct gcn_inst operation = gcn_dual_half(inst, half);
        for (uint32_t i = 0; i < GCN_MAX_SRC; i++)
            add_operand(&set, operation.src[i]);
        if (with_destinations)
            add_operand(&set, operation.dst[0]);
    }
    const bool is_image = gcn_op_info(inst->op)->format == GCN_FORMAT_MIMG;
    for (uint32_t i = 0; is_image && i < longest_image_address(inst); i++)
        add_vgprs(&set, gcn_address_vgpr(inst, i), 1);
    if (inst->op == OP_exp)
        add_vgprs(&set, 0, 1); /* a channel with no register reads v0 */
    return set;
}

uint32_t vgprs_touched(const struct gcn_inst *inst)
{
    const struct vgpr_set set = operands_of(inst, true);
    for (uint32_t word = COUNT_OF(set.words); word-- > 0;)
        if (set.words[word])
            return 64 * word + highest_bit(set.words[word]) + 1;
    return 1;
}

struct vgpr_effects {
    struct vgpr_set read, overwritten;
};

/* A kernel shows whether it needs what its destination held. Anything else is taken to. */
static struct vgpr_effects effects_of(const struct step *step)
{
    struct vgpr_effects effects = {0};
    if (step->inst)
        effects.read = operands_of(step->inst, step->run != run_vector);
    for (uint32_t i = 0; step->run == run_vector && i < step->kernel.count; i++) {
        const struct node *node = &step->kernel.nodes[i];
        if (node->kind == NODE_ROW || node->kind == NODE_STORE)
            add_vgprs(node->kind == NODE_ROW ? &effects.read : &effects.overwritten,
                      vgpr_at_offset(node->value), 1);
    }
    return effects;
}

bool is_call(enum gcn_op op)
{
    return op == OP_s_setpc_b64 || op == OP_s_swappc_b64 || op == OP_s_call_b64;
}

/* Whether the next step follows it, under the same EXEC. */
static bool goes_straight_on(const struct step *step)
{
    const struct gcn_inst *inst = step->inst;
    if (!inst || gcn_op_is(inst->op, GCN_WRITES_EXEC) ||
        (gcn_op_is_salu(inst->op) && step->run != run_nothing && !is_plain_scalar(step)))
        return false;
    for (uint32_t i = 0; i < GCN_MAX_DST; i++)
        if (inst->dst[i].kind == GCN_OPERAND_SGPR &&
            offsets_overlap(inst->dst[i].index, inst->dst[i].dwords, GCN_EXEC, 2))
            return false;
    return true;
}

/* From a step before `end`, a wave may get back as far as `first`. */
struct loops {
    uint32_t first, end;
    bool is_opaque; /* where it goes or what it reads is decided at run time */
};

static struct loops find_loops(const struct wave_program *program)
{
    struct loops loops = {.first = program->step_count};
    for (uint32_t i = 0; i < program->step_count; i++) {
        const struct gcn_inst *inst = program->steps[i].inst;
        if (!inst)
            continue;
        loops.is_opaque |= is_call(inst->op) || may_index_registers(inst->op);
        const uint32_t target =
            gcn_op_is(inst->op, GCN_BRANCH)
                ? step_index_at(program, gcn_branch_target(inst, program->steps[i].pc))
                : NO_STEP;
        if (target <= i) {
            loops.first = MIN(loops.first, target);
            loops.end = i + 1;
        }
    }
    return loops;
}

const struct vgpr_set *find_live_vgprs(struct arena *arena, const struct wave_program *program)
{
    const uint32_t count = program->step_count;
    const struct loops loops = find_loops(program);
    struct vgpr_effects *effects = NEW_ARRAY(arena, struct vgpr_effects, count + 1);
    struct vgpr_set *read_from = NEW_ARRAY(arena, struct vgpr_set, count + 1);
    struct vgpr_set *live = NEW_ARRAY(arena, struct vgpr_set, count + 1);
    if (loops.is_opaque || program->is_first_part)
        return memset(live, 0xff, count * sizeof *live);

    for (uint32_t i = count; i-- > 0;) {
        effects[i] = effects_of(&program->steps[i]);
        for (uint32_t word = 0; word < COUNT_OF(live->words); word++)
            read_from[i].words[word] = read_from[i + 1].words[word] | effects[i].read.words[word];
    }
    for (uint32_t i = count; i-- > 0;) {
        const struct vgpr_effects *next = &effects[i + 1];
        if (!goes_straight_on(&program->steps[i])) {
            live[i] = read_from[i < loops.end ? MIN(loops.first, i + 1) : i + 1];
            continue;
        }
        for (uint32_t word = 0; word < COUNT_OF(live->words); word++)
            live[i].words[word] =
                next->read.words[word] | (live[i + 1].words[word] & ~next->overwritten.words[word]);
    }
    return live;
}
