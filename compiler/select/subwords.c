/* Lets an instruction read a byte or a half of a VGPR itself (SDWA), in place of the shift or the
 * mask that would extract it. */
#include "compiler/select/selector.h"

struct subword {
    const struct ir_inst *whole;
    enum gcn_sdwa_select select;
    bool is_signed;
};

struct bit_range {
    uint64_t low, width;
};

/* The bits of its first operand that an instruction keeps; a width of 0 if it does anything else.
 */
static struct bit_range range_kept(const struct ir_inst *inst)
{
    const uint64_t second = inst->arg_count > 1 && inst->args[1] && ir_is_constant(inst->args[1])
                                ? inst->args[1]->value
                                : 32;
    switch (inst->op) {
    case IR_USHR:
    case IR_ISHR: return (struct bit_range){second, 32 - second};
    case IR_IAND:
        return (struct bit_range){0, second == UINT8_MAX ? 8 : second == UINT16_MAX ? 16 : 0};
    case IR_UBFE:
    case IR_IBFE:
        return (struct bit_range){second, ir_is_constant(inst->args[2]) ? inst->args[2]->value : 0};
    case IR_U2U:
    case IR_I2I: return (struct bit_range){0, inst->args[0]->bits};
    case IR_HIGH_HALF: return (struct bit_range){inst->bits, inst->bits};
    default: return (struct bit_range){0};
    }
}

static struct subword subword_of(const struct selector *s, const struct ir_inst *user,
                                 const struct ir_inst *value)
{
    struct subword found = {value, GCN_SDWA_DWORD, false};
    if (!can_absorb(s, user, value) || value->bits > 32)
        return found;
    struct bit_range range = range_kept(value);
    if ((range.width != 8 && range.width != 16) || range.low % range.width || range.low >= 32 ||
        !is_vgpr(s->e, arg_of(s, value, 0)))
        return found;

    const struct ir_inst *whole = value->args[0];
    if (value->op == IR_IAND && whole->op == IR_USHR && ir_is_constant(whole->args[1]) &&
        whole->args[1]->value % range.width == 0 && whole->args[1]->value < 32 &&
        is_vgpr(s->e, arg_of(s, whole, 0))) {
        range.low = whole->args[1]->value;
        whole = whole->args[0];
    }
    const enum gcn_sdwa_select first = range.width == 8 ? GCN_SDWA_BYTE_0 : GCN_SDWA_WORD_0;
    return (struct subword){whole, first + (uint32_t)(range.low / range.width),
                            value->op == IR_ISHR || value->op == IR_IBFE || value->op == IR_I2I};
}

struct mir_operand emit_on_subwords(struct selector *s, enum gcn_op op, const struct ir_inst *user)
{
    static const enum gcn_op byte_conversions[] = {OP_v_cvt_f32_ubyte0, OP_v_cvt_f32_ubyte1,
                                                   OP_v_cvt_f32_ubyte2, OP_v_cvt_f32_ubyte3};
    struct emitter *e = s->e;
    struct mir_inst machine = {
        .gcn = {.op = op, .encoding = GCN_ENCODING_SDWA, .sdwa.dst_sel = GCN_SDWA_DWORD}};
    bool gains = false;
    for (uint32_t i = 0; i < user->arg_count; i++) {
        const struct subword part = subword_of(s, user, user->args[i]);
        struct mir_operand *source = &machine.src[i];
        *source = operand_of(s, part.whole);
        source->sext = part.is_signed;
        if (part.is_signed && gcn_type_is_float(gcn_op_info(op)->src[i]))
            return NO_OPERAND;
        machine.gcn.sdwa.src_sel[i] = (uint8_t)part.select;
        gains |= part.select != GCN_SDWA_DWORD;
        if (!is_vgpr(e, *source) &&
            (!e->rules->sdwa_takes_scalars || is_literal(*source, GCN_TYPE_B32)))
            return NO_OPERAND;
    }
    if (!gains || !gcn_op_has_encoding(e->target, op, GCN_ENCODING_SDWA))
        return NO_OPERAND;

    const uint8_t select = machine.gcn.sdwa.src_sel[0];
    if ((op == OP_v_cvt_f32_u32 || op == OP_v_cvt_f32_i32) && select <= GCN_SDWA_BYTE_3 &&
        !machine.src[0].sext)
        return valu1(e, byte_conversions[select], machine.src[0]);
    machine.dst[0] = new_vgpr(e, 1);
    return emit(e, &machine)->dst[0];
}
