/* Puts the allocated registers into the instructions, turns copies into moves, and rewrites what
 * can then take a shorter encoding. */
#include "base/bits.h"
#include "compiler/machine/effects.h"

struct lowering {
    struct mir_program *program;
    mir_inst_list out;
};

static struct gcn_operand locate(const struct mir_program *program, struct mir_operand operand)
{
    struct gcn_operand located = {0};
    if (operand.kind == MIR_REGISTER) {
        const uint32_t index = program->registers.items[operand.value].assigned + operand.first;
        located = (mir_is_vgpr(program, operand) ? gcn_vgpr : gcn_sgpr)(index, operand.dwords);
    } else if (operand.kind == MIR_EXEC) {
        located = gcn_sgpr(GCN_EXEC + operand.first, operand.dwords);
    } else if (operand.kind == MIR_M0) {
        located = gcn_sgpr(GCN_M0, 1);
    }
    return located;
}

static bool same_register(struct gcn_operand a, struct gcn_operand b)
{
    return a.kind == b.kind && a.index == b.index;
}

static bool has_modifiers(const struct gcn_inst *inst)
{
    bool any = inst->vop.clamp || inst->vop.omod || inst->vop.op_sel;
    for (uint32_t i = 0; i < GCN_MAX_SRC; i++)
        any |= inst->src[i].neg || inst->src[i].abs;
    return any;
}

static void shorten_vector(const struct gcn_target *target, struct gcn_inst *inst)
{
    const bool second_is_vgpr = inst->src[1].kind == GCN_OPERAND_VGPR;
    if (has_modifiers(inst) || (inst->src[0].kind != GCN_OPERAND_VGPR && !second_is_vgpr))
        return;
    const enum gcn_op accumulating = inst->op == OP_v_mad_f32 ? OP_v_mac_f32 : OP_v_fmac_f32;
    if ((inst->op == OP_v_mad_f32 || inst->op == OP_v_fma_f32) &&
        gcn_op_supported(target, accumulating) && same_register(inst->dst[0], inst->src[2])) {
        inst->op = accumulating;
        inst->src[2] = (struct gcn_operand){0};
    }
    /* The 32-bit encodings want a VGPR second. */
    const enum gcn_op swapped = gcn_op_swapped(inst->op);
    if (!second_is_vgpr && swapped != OP_INVALID &&
        gcn_op_has_encoding(target, swapped, GCN_ENCODING_NATIVE)) {
        const struct gcn_operand first = inst->src[0];
        inst->op = swapped;
        inst->src[0] = inst->src[1];
        inst->src[1] = first;
    }
}

static void shorten(const struct gcn_target *target, struct gcn_inst *inst)
{
    if (inst->op == OP_s_mov_b32 && inst->src[0].kind == GCN_OPERAND_LITERAL &&
        sign_extend(inst->literal, 16) == (int32_t)inst->literal)
        *inst = (struct gcn_inst){
            .op = OP_s_movk_i32, .dst = {inst->dst[0]}, .immediate = (uint16_t)inst->literal};
    else if (gcn_op_is_valu(inst->op) && inst->encoding == GCN_ENCODING_ANY)
        shorten_vector(target, inst);
}

static void fill_operands(const struct mir_program *program, struct mir_inst *inst)
{
    struct gcn_inst *gcn = &inst->gcn;
    for (uint32_t i = 0; i < MIR_MAX_DST; i++)
        gcn->dst[i] = locate(program, inst->dst[i]);
    for (uint32_t i = 0; i < MIR_MAX_SRC; i++) {
        const struct mir_operand src = inst->src[i];
        gcn->src[i] = locate(program, src);
        if (src.kind == MIR_CONSTANT && !gcn_set_constant(gcn, i, src.value))
            mir_refuse(program, inst, "its constant cannot be encoded");
        gcn->src[i].neg = src.neg;
        gcn->src[i].abs = src.abs;
        gcn->src[i].sext = src.sext;
    }
    shorten(program->target, gcn);
}

static struct mir_inst *add(struct lowering *lowering, const struct mir_inst *origin,
                            enum gcn_op op, struct mir_operand dst, struct mir_operand first,
                            struct mir_operand second)
{
    struct mir_inst *inst =
        mir_insert(lowering->program, &lowering->out, origin,
                   &(struct mir_inst){.gcn.op = op, .dst = {dst}, .src = {first, second}});
    fill_operands(lowering->program, inst);
    return inst;
}

/* Whether s_mov_b64 can move the two dwords that start at `first`. */
static bool moves_as_pair(const struct mir_program *program, const struct mir_inst *copy,
                          uint32_t first)
{
    const struct mir_operand source = mir_part(copy->src[0], first, 2);
    const struct gcn_operand to = locate(program, mir_part(copy->dst[0], first, 2));
    const struct gcn_operand from = locate(program, source);
    if (to.kind != GCN_OPERAND_SGPR || to.index % 2)
        return false;
    if (source.kind == MIR_CONSTANT)
        return gcn_inline_code(GCN_TYPE_B64, source.value) != 0;
    return from.kind == GCN_OPERAND_SGPR && from.index % 2 == 0;
}

static void lower_copy(struct lowering *lowering, const struct mir_inst *copy)
{
    struct mir_program *program = lowering->program;
    const struct gcn_operand to = locate(program, copy->dst[0]),
                             from = locate(program, copy->src[0]);
    if (same_register(to, from))
        return;
    const enum gcn_op single = to.kind == GCN_OPERAND_VGPR     ? OP_v_mov_b32
                               : from.kind == GCN_OPERAND_VGPR ? OP_v_readfirstlane_b32
                                                               : OP_s_mov_b32;
    /* As in memmove, an overlap decides the direction. */
    const bool backwards = to.kind == from.kind && to.index > from.index;
    for (uint32_t left = to.dwords, step; left; left -= step) {
        const uint32_t done = to.dwords - left;
        step = left >= 2 && moves_as_pair(program, copy, backwards ? left - 2 : done) ? 2 : 1;
        const uint32_t first = backwards ? left - step : done;
        add(lowering, copy, step == 2 ? OP_s_mov_b64 : single, mir_part(copy->dst[0], first, step),
            mir_part(copy->src[0], first, step), (struct mir_operand){0});
        program->statistics.copies++;
    }
}

/* The addition keeps the kind, so that emission adds the distance to the data to its literal. */
static void lower_data_address(struct lowering *lowering, const struct mir_inst *inst)
{
    const struct mir_operand low = mir_part(inst->dst[0], 0, 1),
                             high = mir_part(inst->dst[0], 1, 1);
    const struct mir_operand none = {0};
    add(lowering, inst, OP_s_getpc_b64, inst->dst[0], none, none);
    struct mir_inst *addition = add(lowering, inst, OP_s_add_u32, low, low, none);
    addition->kind = MIR_DATA_ADDRESS;
    addition->gcn.src[1] = (struct gcn_operand){.kind = GCN_OPERAND_LITERAL, .dwords = 1};
    addition->gcn.literal = (uint32_t)inst->src[0].value;
    add(lowering, inst, OP_s_addc_u32, high, high, mir_constant(0));
}

static void lower_instruction(struct lowering *lowering, struct mir_inst *inst)
{
    switch (inst->kind) {
    case MIR_COPY: lower_copy(lowering, inst); return;
    case MIR_DATA_ADDRESS: lower_data_address(lowering, inst); return;
    case MIR_UNDEFINED: return;
    case MIR_HARDWARE: fill_operands(lowering->program, inst); break;
    case MIR_FENCE: break;
    }
    PUSH(lowering->program->arena, lowering->out, inst);
}

void mir_lower(struct mir_program *program)
{
    FOR_EACH (block, program->blocks) {
        struct lowering lowering = {.program = program};
        ARRAY_RESERVE(program->arena, lowering.out, (*block)->insts.count);
        MIR_FOR_EACH (inst, *block)
            lower_instruction(&lowering, inst);
        (*block)->insts = lowering.out;
    }
    program->lowered = true;
}
