/* Integer arithmetic on either ALU, and conversions. Lowering has removed division, and widened
 * whatever would see the bits above a narrow value. */
#include "base/bits.h"
#include "compiler/ir/range.h"
#include "compiler/select/selector.h"

static const struct {
    enum gcn_op scalar, vector;
    enum gcn_op scalar64, vector64; /* where one instruction does it */
    bool reversed;                  /* the vector forms take their operands the other way round */
} opcodes[IR_OP_COUNT] = {
    [IR_IADD] = {OP_s_add_u32, OP_v_add_u32},
    [IR_ISUB] = {OP_s_sub_u32, OP_v_sub_u32},
    [IR_IMUL] = {OP_s_mul_i32, OP_v_mul_lo_u32},
    [IR_IMUL_HIGH] = {OP_s_mul_hi_i32, OP_v_mul_hi_i32},
    [IR_UMUL_HIGH] = {OP_s_mul_hi_u32, OP_v_mul_hi_u32},
    [IR_IMIN] = {OP_s_min_i32, OP_v_min_i32},
    [IR_IMAX] = {OP_s_max_i32, OP_v_max_i32},
    [IR_UMIN] = {OP_s_min_u32, OP_v_min_u32},
    [IR_UMAX] = {OP_s_max_u32, OP_v_max_u32},
    [IR_IAND] = {OP_s_and_b32, OP_v_and_b32, OP_s_and_b64},
    [IR_IOR] = {OP_s_or_b32, OP_v_or_b32, OP_s_or_b64},
    [IR_IXOR] = {OP_s_xor_b32, OP_v_xor_b32, OP_s_xor_b64},
    [IR_INOT] = {OP_s_not_b32, OP_v_not_b32, OP_s_not_b64},
    [IR_ISHL] = {OP_s_lshl_b32, OP_v_lshlrev_b32, OP_s_lshl_b64, OP_v_lshlrev_b64, true},
    [IR_ISHR] = {OP_s_ashr_i32, OP_v_ashrrev_i32, OP_s_ashr_i64, OP_v_ashrrev_i64, true},
    [IR_USHR] = {OP_s_lshr_b32, OP_v_lshrrev_b32, OP_s_lshr_b64, OP_v_lshrrev_b64, true},
    [IR_BIT_REVERSE] = {OP_s_brev_b32, OP_v_bfrev_b32},
    [IR_FIND_LSB] = {OP_s_ff1_i32_b32, OP_v_ffbl_b32},
    [IR_UFIND_MSB] = {OP_s_flbit_i32_b32, OP_v_ffbh_u32}, /* these two count from the top */
    [IR_IFIND_MSB] = {OP_s_flbit_i32, OP_v_ffbh_i32},
};

static struct mir_operand pair(struct emitter *e, struct mir_operand low, struct mir_operand high)
{
    const struct mir_operand halves[] = {low, high};
    return is_vgpr(e, low) || is_vgpr(e, high) ? vgpr_tuple(e, halves, 2)
                                               : new_tuple(e, MIR_SGPR, halves, 2);
}

static struct mir_operand add_with_carry(struct emitter *e, bool subtracts, struct mir_operand a,
                                         struct mir_operand b)
{
    if (!is_vgpr(e, a) && !is_vgpr(e, b)) {
        const struct mir_operand low =
            salu2(e, subtracts ? OP_s_sub_u32 : OP_s_add_u32, dword_of(a, 0), dword_of(b, 0));
        return pair(
            e, low,
            salu2(e, subtracts ? OP_s_subb_u32 : OP_s_addc_u32, dword_of(a, 1), dword_of(b, 1)));
    }
    struct mir_inst low = {.gcn.op = subtracts ? OP_v_sub_co_u32 : OP_v_add_co_u32,
                           .src = {dword_of(a, 0), dword_of(b, 0)}};
    valu(e, &low);
    return pair(e, low.dst[0],
                valu3(e, subtracts ? OP_v_subb_co_u32 : OP_v_addc_co_u32, dword_of(a, 1),
                      dword_of(b, 1), low.dst[1]));
}

static struct mir_operand multiply_wide(struct emitter *e, struct mir_operand a,
                                        struct mir_operand b)
{
    struct mir_operand high = emit_integer(e, IR_UMUL_HIGH, dword_of(a, 0), dword_of(b, 0));
    for (uint32_t i = 0; i < 2; i++)
        high = emit_integer(e, IR_IADD, high,
                            emit_integer(e, IR_IMUL, dword_of(a, i), dword_of(b, !i)));
    return pair(e, emit_integer(e, IR_IMUL, dword_of(a, 0), dword_of(b, 0)), high);
}

/* The 64-bit operations that take several instructions. */
static struct mir_operand emit_in_halves(struct emitter *e, enum ir_op op, struct mir_operand a,
                                         struct mir_operand b)
{
    switch (op) {
    case IR_IADD:
    case IR_ISUB: return add_with_carry(e, op == IR_ISUB, a, b);
    case IR_IMUL: return multiply_wide(e, a, b);
    case IR_IMIN: return emit_cndmask(e, valu2(e, OP_v_cmp_lt_i64, a, b), a, b);
    case IR_IMAX: return emit_cndmask(e, valu2(e, OP_v_cmp_lt_i64, a, b), b, a);
    case IR_UMIN: return emit_cndmask(e, valu2(e, OP_v_cmp_lt_u64, a, b), a, b);
    case IR_UMAX: return emit_cndmask(e, valu2(e, OP_v_cmp_lt_u64, a, b), b, a);
    default: break;
    }
    struct mir_operand halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = emit_integer(e, op, dword_of(a, i), b.kind == MIR_ABSENT ? b : dword_of(b, i));
    return pair(e, halves[0], halves[1]);
}

struct mir_operand emit_integer(struct emitter *e, enum ir_op op, struct mir_operand a,
                                struct mir_operand b)
{
    const bool is_wide = a.dwords == 2;
    const enum gcn_op scalar = is_wide ? opcodes[op].scalar64 : opcodes[op].scalar;
    if (!is_vgpr(e, a) && !is_vgpr(e, b) && target_has(e, scalar))
        return salu2(e, scalar, a, b);

    enum gcn_op vector = is_wide ? opcodes[op].vector64 : opcodes[op].vector;
    if (vector == OP_INVALID)
        return emit_in_halves(e, op, a, b);
    if (!target_has(e, vector))
        vector = op == IR_IADD ? OP_v_add_co_u32 : OP_v_sub_co_u32;
    return opcodes[op].reversed ? valu2(e, vector, b, a) : valu2(e, vector, a, b);
}

struct mir_operand emit_bit_field(struct emitter *e, struct mir_operand value, uint32_t low,
                                  uint32_t width, bool is_signed)
{
    if (is_vgpr(e, value))
        return valu3(e, is_signed ? OP_v_bfe_i32 : OP_v_bfe_u32, value, mir_constant(low),
                     mir_constant(width));
    return salu2(e, is_signed ? OP_s_bfe_i32 : OP_s_bfe_u32, value,
                 mir_constant(width << 16 | low));
}

/* Patterns */

static bool fits_24_bits(const struct selector *s, const struct ir_inst *product)
{
    return ir_upper_bound(s->shader, product->args[0]) < 1u << 24 &&
           ir_upper_bound(s->shader, product->args[1]) < 1u << 24;
}

/* outer(inner(a, b), c) as fused(a, b, c). */
static const struct fusion {
    enum ir_op outer, inner;
    enum gcn_op fused;
} fusions[] = {
    {IR_IADD, IR_ISHL, OP_v_lshl_add_u32}, {IR_IADD, IR_IMUL, OP_v_mad_u32_u24},
    {IR_IADD, IR_IADD, OP_v_add3_u32},     {IR_IADD, IR_IXOR, OP_v_xad_u32},
    {IR_ISHL, IR_IADD, OP_v_add_lshl_u32}, {IR_IOR, IR_ISHL, OP_v_lshl_or_b32},
    {IR_IOR, IR_IAND, OP_v_and_or_b32},    {IR_IOR, IR_IOR, OP_v_or3_b32},
    {IR_IXOR, IR_IXOR, OP_v_xor3_b32},     {IR_IMIN, IR_IMIN, OP_v_min3_i32},
    {IR_IMAX, IR_IMAX, OP_v_max3_i32},     {IR_UMIN, IR_UMIN, OP_v_min3_u32},
    {IR_UMAX, IR_UMAX, OP_v_max3_u32},     {IR_IMIN, IR_IMAX, OP_v_med3_i32},
    {IR_UMIN, IR_UMAX, OP_v_med3_u32},
};

static bool fusion_holds(const struct selector *s, enum gcn_op fused, const struct ir_inst *inner,
                         const struct ir_inst *last)
{
    if (fused == OP_v_mad_u32_u24)
        return fits_24_bits(s, inner);
    if (fused != OP_v_med3_i32 && fused != OP_v_med3_u32)
        return true;

    const struct ir_inst *low = inner->args[1];
    const uint64_t bias = fused == OP_v_med3_i32 ? UINT64_C(1) << 31 : 0;
    return ir_is_constant(low) && ir_is_constant(last) &&
           (low->value ^ bias) <= (last->value ^ bias);
}

static struct mir_operand fuse_vector(struct selector *s, const struct ir_inst *outer,
                                      const struct ir_inst *inner, const struct ir_inst *last)
{
    if (outer->op == IR_IAND && inner->op == IR_USHR && ir_is_constant(last) &&
        last->value < UINT32_MAX && (last->value & (last->value + 1)) == 0)
        return valu3(s->e, OP_v_bfe_u32, arg_of(s, inner, 0), arg_of(s, inner, 1),
                     mir_constant(count_bits(last->value)));

    for (const struct fusion *fusion = fusions; fusion < fusions + COUNT_OF(fusions); fusion++) {
        if (fusion->outer != outer->op || fusion->inner != inner->op ||
            !target_has(s->e, fusion->fused) || !fusion_holds(s, fusion->fused, inner, last))
            continue;
        const struct mir_operand src[] = {arg_of(s, inner, 0), arg_of(s, inner, 1),
                                          operand_of(s, last)};
        if (valu_copies_needed(s->e, fusion->fused, src) == 0)
            return valu3(s->e, fusion->fused, src[0], src[1], src[2]);
    }
    return NO_OPERAND;
}

static struct mir_operand fuse_scalar(struct selector *s, const struct ir_inst *outer,
                                      const struct ir_inst *inner, const struct ir_inst *last)
{
    static const enum gcn_op shift_adds[] = {OP_INVALID, OP_s_lshl1_add_u32, OP_s_lshl2_add_u32,
                                             OP_s_lshl3_add_u32, OP_s_lshl4_add_u32};
    if (outer->op == IR_IADD && inner->op == IR_ISHL && ir_is_constant(inner->args[1]) &&
        inner->args[1]->value < COUNT_OF(shift_adds) &&
        target_has(s->e, shift_adds[inner->args[1]->value]))
        return salu2(s->e, shift_adds[inner->args[1]->value], arg_of(s, inner, 0),
                     operand_of(s, last));
    if (inner->op == IR_INOT && (outer->op == IR_IAND || outer->op == IR_IOR))
        return salu2(s->e, outer->op == IR_IAND ? OP_s_andn2_b32 : OP_s_orn2_b32,
                     operand_of(s, last), arg_of(s, inner, 0));
    return NO_OPERAND;
}

static struct mir_operand fuse(struct selector *s, const struct ir_inst *outer)
{
    struct mir_operand result = NO_OPERAND;
    const uint32_t sides = ir_has_trait(outer, IR_COMMUTES) ? 2 : 1;
    for (uint32_t side = 0; side < sides && result.kind == MIR_ABSENT; side++) {
        const struct ir_inst *inner = outer->args[side];
        const struct ir_inst *last = outer->args[!side];
        if (!can_absorb(s, outer, inner))
            continue;
        if (is_vgpr(s->e, operand_of(s, inner)))
            result = fuse_vector(s, outer, inner, last);
        else if (!is_vgpr(s->e, operand_of(s, last)))
            result = fuse_scalar(s, outer, inner, last);
    }
    return result;
}

static struct mir_operand select_binary(struct selector *s, const struct ir_inst *inst)
{
    const struct mir_operand a = arg_of(s, inst, 0), b = arg_of(s, inst, 1);
    if (inst->bits != 32 || !s->combines)
        return emit_integer(s->e, inst->op, a, b);

    const bool is_short_product =
        inst->op == IR_IMUL && (is_vgpr(s->e, a) || is_vgpr(s->e, b)) && fits_24_bits(s, inst);
    const enum gcn_op op = is_short_product ? OP_v_mul_u32_u24 : opcodes[inst->op].vector;
    struct mir_operand result = fuse(s, inst);
    if (result.kind == MIR_ABSENT && !opcodes[inst->op].reversed)
        result = emit_on_subwords(s, op, inst);
    if (result.kind != MIR_ABSENT)
        return result;
    return is_short_product ? valu2(s->e, op, a, b) : emit_integer(s->e, inst->op, a, b);
}

/* The hardware counts from the top, and gives -1 for no bit, which makes 31 - count borrow. */
static struct mir_operand find_highest_bit(struct emitter *e, enum ir_op op,
                                           struct mir_operand value)
{
    const struct mir_operand count = emit_integer(e, op, value, NO_OPERAND),
                             none = mir_constant(UINT32_MAX);
    if (!is_vgpr(e, count))
        return salu2(e, OP_s_cselect_b32, none, salu2(e, OP_s_sub_u32, mir_constant(31), count));

    struct mir_inst position = {.gcn.op = OP_v_sub_co_u32, .src = {mir_constant(31), count}};
    valu(e, &position);
    return emit_cndmask(e, position.dst[1], none, position.dst[0]);
}

static struct mir_operand count_ones(struct emitter *e, struct mir_operand value)
{
    if (!is_vgpr(e, value))
        return salu1(e, value.dwords == 1 ? OP_s_bcnt1_i32_b32 : OP_s_bcnt1_i32_b64, value);
    struct mir_operand count = mir_constant(0);
    for (uint32_t i = 0; i < value.dwords; i++)
        count = valu2(e, OP_v_bcnt_u32_b32, dword_of(value, i), count);
    return count;
}

static struct mir_operand extract_bits(struct selector *s, const struct ir_inst *inst)
{
    const struct mir_operand value = arg_of(s, inst, 0), low = arg_of(s, inst, 1),
                             width = arg_of(s, inst, 2);
    if (low.kind == MIR_CONSTANT && width.kind == MIR_CONSTANT)
        return emit_bit_field(s->e, value, low.value & 31, width.value & 31, inst->op == IR_IBFE);
    return valu3(s->e, inst->op == IR_IBFE ? OP_v_bfe_i32 : OP_v_bfe_u32, value, low, width);
}

static struct mir_operand integer_result(struct selector *s, const struct ir_inst *inst)
{
    struct emitter *e = s->e;
    const struct mir_operand a = arg_of(s, inst, 0);
    switch (inst->op) {
    case IR_INOT:
    case IR_BIT_REVERSE:
    case IR_FIND_LSB: return emit_integer(e, inst->op, a, NO_OPERAND);
    case IR_UFIND_MSB:
    case IR_IFIND_MSB: return find_highest_bit(e, inst->op, a);
    case IR_BIT_COUNT: return count_ones(e, a);
    case IR_UBFE:
    case IR_IBFE: return extract_bits(s, inst);
    case IR_BFI: return valu3(e, OP_v_bfi_b32, a, arg_of(s, inst, 1), arg_of(s, inst, 2));
    case IR_IABS:
        if (a.dwords == 1 && !is_vgpr(e, a))
            return salu1(e, OP_s_abs_i32, a);
        return emit_integer(e, IR_IMAX, a,
                            emit_integer(e, IR_ISUB, mir_part(mir_constant64(0), 0, a.dwords), a));
    default: return select_binary(s, inst);
    }
}

void select_integer(struct selector *s, const struct ir_inst *inst)
{
    define(s, inst, integer_result(s, inst));
}

/* Conversions */

static struct mir_operand resize(struct emitter *e, struct mir_operand value, uint32_t from,
                                 uint32_t to, bool is_signed)
{
    if (to <= from)
        return to < 64 ? dword_of(value, 0) : value;
    if (from < 32)
        value = emit_bit_field(e, value, 0, from, is_signed);
    if (to < 64)
        return value;
    return pair(e, value,
                is_signed ? emit_integer(e, IR_ISHR, value, mir_constant(31)) : mir_constant(0));
}

static struct mir_operand pack(struct emitter *e, struct mir_operand low, struct mir_operand high,
                               uint32_t bits)
{
    if (bits == 32)
        return pair(e, low, high);
    const struct mir_operand kept = emit_bit_field(e, low, 0, bits, false);
    return emit_integer(e, IR_IOR, kept, emit_integer(e, IR_ISHL, high, mir_constant(bits)));
}

/* Lowering leaves only these between floats and anything else. */
static const struct {
    enum ir_op op;
    uint8_t from, to;
    enum gcn_op opcode;
} float_conversions[] = {
    {IR_I2F, 32, 32, OP_v_cvt_f32_i32}, {IR_U2F, 32, 32, OP_v_cvt_f32_u32},
    {IR_F2I, 32, 32, OP_v_cvt_i32_f32}, {IR_F2U, 32, 32, OP_v_cvt_u32_f32},
    {IR_I2F, 32, 64, OP_v_cvt_f64_i32}, {IR_U2F, 32, 64, OP_v_cvt_f64_u32},
    {IR_F2I, 64, 32, OP_v_cvt_i32_f64}, {IR_F2U, 64, 32, OP_v_cvt_u32_f64},
    {IR_F2F, 16, 32, OP_v_cvt_f32_f16}, {IR_F2F, 32, 16, OP_v_cvt_f16_f32},
    {IR_F2F, 32, 64, OP_v_cvt_f64_f32}, {IR_F2F, 64, 32, OP_v_cvt_f32_f64},
};

static struct mir_operand conversion_result(struct selector *s, const struct ir_inst *inst)
{
    struct emitter *e = s->e;
    const uint32_t from = inst->args[0]->bits, to = inst->bits;
    const struct mir_operand value =
        ir_has_trait(inst, IR_FLOAT_OPERANDS) ? float_source(s, inst->args[0]) : arg_of(s, inst, 0);
    switch (inst->op) {
    case IR_I2I:
    case IR_U2U: return resize(e, value, from, to, inst->op == IR_I2I);
    case IR_PACK: return pack(e, value, arg_of(s, inst, 1), from);
    case IR_HIGH_HALF:
        return from == 64 ? dword_of(value, 1) : emit_integer(e, IR_USHR, value, mir_constant(to));
    case IR_F2F_RTZ: return valu2(e, OP_v_cvt_pkrtz_f16_f32, value, mir_constant(0));
    default: break;
    }
    for (uint32_t i = 0; i < COUNT_OF(float_conversions); i++) {
        if (float_conversions[i].op != inst->op || float_conversions[i].from != from ||
            float_conversions[i].to != to)
            continue;
        const enum gcn_op op = float_conversions[i].opcode;
        const struct mir_operand result = emit_on_subwords(s, op, inst);
        return result.kind != MIR_ABSENT ? result : valu1(e, op, value);
    }
    refuse(s, arena_printf(s->arena, "%s from %u to %u bits", ir_ops[inst->op].name, from, to));
}

void select_conversion(struct selector *s, const struct ir_inst *inst)
{
    define(s, inst, conversion_result(s, inst));
}
