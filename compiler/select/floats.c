/* Float arithmetic, with the modifiers, multiply-adds and three-operand forms that it folds into.
 */
#include "base/bits.h"
#include "compiler/select/selector.h"

#define ALL_SIZES(name)                                         \
    {                                                           \
        OP_v_##name##_f16, OP_v_##name##_f32, OP_v_##name##_f64 \
    }
#define UP_TO_32(name)                       \
    {                                        \
        OP_v_##name##_f16, OP_v_##name##_f32 \
    }

/* Indexed by the operand's bits / 32. */
static const enum gcn_op opcodes[IR_OP_COUNT][3] = {
    [IR_FADD] = ALL_SIZES(add),
    [IR_FMUL] = ALL_SIZES(mul),
    [IR_FFMA] = ALL_SIZES(fma),
    [IR_FMIN] = ALL_SIZES(min),
    [IR_FMAX] = ALL_SIZES(max),
    [IR_FFLOOR] = ALL_SIZES(floor),
    [IR_FCEIL] = ALL_SIZES(ceil),
    [IR_FTRUNC] = ALL_SIZES(trunc),
    [IR_FROUND_EVEN] = ALL_SIZES(rndne),
    [IR_FFRACT] = ALL_SIZES(fract),
    [IR_FRCP] = ALL_SIZES(rcp),
    [IR_FRSQ] = ALL_SIZES(rsq),
    [IR_FSQRT] = ALL_SIZES(sqrt),
    [IR_FEXP2] = UP_TO_32(exp),
    [IR_FLOG2] = UP_TO_32(log),
    [IR_FSIN_TURNS] = UP_TO_32(sin),
    [IR_FCOS_TURNS] = UP_TO_32(cos),
    [IR_FLDEXP] = ALL_SIZES(ldexp),
    [IR_FREXP_MANTISSA] = ALL_SIZES(frexp_mant),
    [IR_FREXP_EXPONENT] = {OP_INVALID, OP_v_frexp_exp_i32_f32, OP_v_frexp_exp_i32_f64},
    [IR_CUBE_FACE] = {OP_INVALID, OP_v_cubeid_f32},
    [IR_CUBE_S] = {OP_INVALID, OP_v_cubesc_f32},
    [IR_CUBE_T] = {OP_INVALID, OP_v_cubetc_f32},
    [IR_CUBE_MAJOR] = {OP_INVALID, OP_v_cubema_f32},
};

enum gcn_op float_opcode(enum ir_op op, uint32_t bits)
{
    return opcodes[op][bits / 32];
}

static uint64_t sign_bit(uint32_t bits)
{
    return UINT64_C(1) << (bits - 1);
}

static struct mir_operand negated(struct mir_operand operand, uint32_t bits)
{
    if (operand.kind == MIR_CONSTANT)
        operand.value ^= sign_bit(bits);
    else
        operand.neg = !operand.neg;
    return operand;
}

static struct mir_operand absolute(struct mir_operand operand, uint32_t bits)
{
    if (operand.kind == MIR_CONSTANT)
        operand.value &= ~sign_bit(bits);
    operand.abs = operand.kind != MIR_CONSTANT;
    operand.neg = false;
    return operand;
}

struct mir_operand float_source(const struct selector *s, const struct ir_inst *value)
{
    bool neg = false, abs = false;
    for (; s->combines && (value->op == IR_FNEG || value->op == IR_FABS); value = value->args[0]) {
        neg ^= value->op == IR_FNEG && !abs;
        abs |= value->op == IR_FABS;
    }
    struct mir_operand operand = operand_of(s, value);
    if (abs)
        operand = absolute(operand, value->bits);
    return neg ? negated(operand, value->bits) : operand;
}

static struct mir_operand change_sign(struct selector *s, const struct ir_inst *inst)
{
    const struct mir_operand source = arg_of(s, inst, 0),
                             top = dword_of(source, source.dwords - 1u);
    const uint32_t sign = (uint32_t)sign_bit(MIN(inst->bits, 32u));
    const struct mir_operand changed =
        inst->op == IR_FNEG ? emit_integer(s->e, IR_IXOR, top, mir_constant(sign))
                            : emit_integer(s->e, IR_IAND, top, mir_constant(sign - 1));
    if (source.dwords == 1)
        return changed;
    return new_tuple(s->e, is_vgpr(s->e, source) ? MIR_VGPR : MIR_SGPR,
                     (struct mir_operand[]){dword_of(source, 0), changed}, 2);
}

/* Multiply-adds */

/* Of two factors in SGPRs the emitter copies the second, and goes on using the copy. So that is
 * to be the one that is needed again sooner. */
static void read_factors(const struct selector *s, const struct ir_inst *product,
                         struct mir_operand *sources)
{
    struct ir_inst *const *args = product->args;
    const struct mir_operand a = float_source(s, args[0]), b = float_source(s, args[1]);
    const bool swaps = value_of(s, product)->reused_factor == args[0] && a.kind == MIR_REGISTER &&
                       b.kind == MIR_REGISTER && !is_vgpr(s->e, a) && !is_vgpr(s->e, b);
    sources[swaps] = a;
    sources[!swaps] = b;
}

/* v_mad_f32 rounds twice, so it changes nothing but denormals. A fused one needs permission. */
static enum gcn_op multiply_add_opcode(const struct selector *s, const struct ir_inst *sum,
                                       const struct ir_inst *product)
{
    if (sum->bits == 32 && target_has(s->e, OP_v_mad_f32) &&
        (s->shader->modes.flush_denormals & 32))
        return OP_v_mad_f32;
    return (sum->flags | product->flags) & IR_EXACT ? OP_INVALID : float_opcode(IR_FFMA, sum->bits);
}

/* The two forms that carry a literal in 32-bit encodings. */
static bool emit_literal_multiply_add(struct emitter *e, struct mir_inst *mad)
{
    struct mir_operand *src = mad->src;
    const bool is_fused = mad->gcn.op == OP_v_fma_f32;
    if ((mad->gcn.op != OP_v_mad_f32 && !is_fused) || mad->gcn.vop.clamp || mad->gcn.vop.omod)
        return false;
    for (uint32_t i = 0; i < 3; i++)
        if (src[i].neg || src[i].abs)
            return false;

    const bool adds_literal = is_literal(src[2], GCN_TYPE_F32);
    const bool second = adds_literal ? is_vgpr(e, src[1]) : is_literal(src[1], GCN_TYPE_F32);
    const struct mir_operand placed = src[second], other = src[!second];
    const enum gcn_op op = adds_literal ? (is_fused ? OP_v_fmaak_f32 : OP_v_madak_f32)
                                        : (is_fused ? OP_v_fmamk_f32 : OP_v_madmk_f32);
    const bool fits =
        adds_literal ? is_vgpr(e, placed) : is_literal(placed, GCN_TYPE_F32) && is_vgpr(e, src[2]);
    const bool other_fits =
        is_vgpr(e, other) || (other.kind == MIR_CONSTANT && !is_literal(other, GCN_TYPE_F32));
    if (!fits || !other_fits || !target_has(e, op))
        return false;

    mad->gcn.op = op;
    mad->dst[0] = new_vgpr(e, 1);
    src[0] = other;
    src[1] = placed;
    emit(e, mad);
    return true;
}

static struct mir_operand emit_multiply_add(struct emitter *e, struct mir_inst *mad)
{
    return emit_literal_multiply_add(e, mad) ? mad->dst[0] : valu(e, mad);
}

/* Turns `machine` into a multiply-add that takes in operand `side` of the sum. */
static bool match_multiply_add(const struct selector *s, const struct ir_inst *sum, uint32_t side,
                               struct mir_inst *machine)
{
    const bool negates = sum->args[side]->op == IR_FNEG;
    const struct ir_inst *product = negates ? sum->args[side]->args[0] : sum->args[side];
    if (product->op != IR_FMUL || product->block != sum->block ||
        value_of(s, product)->uses_in_sums < product->use_count)
        return false;

    const enum gcn_op op = multiply_add_opcode(s, sum, product);
    struct mir_operand src[3] = {[2] = float_source(s, sum->args[!side])};
    read_factors(s, product, src);
    if (negates) {
        const bool second = src[1].kind == MIR_CONSTANT || src[1].neg;
        src[second] = negated(src[second], sum->bits);
    }
    if (op == OP_INVALID)
        return false;

    machine->gcn.op = op;
    memcpy(machine->src, src, sizeof src);
    return true;
}

static bool match_sum(const struct selector *s, const struct ir_inst *sum, struct mir_inst *machine)
{
    /* The product with fewer uses is the likelier to die. Failing that, the later one keeps its
     * factors alive for less long. */
    const uint32_t uses[] = {sum->args[0]->use_count, sum->args[1]->use_count};
    const bool first =
        uses[0] != uses[1] ? uses[1] < uses[0] : arg_of(s, sum, 1).value > arg_of(s, sum, 0).value;
    return s->combines && (match_multiply_add(s, sum, first, machine) ||
                           match_multiply_add(s, sum, !first, machine));
}

/* A subtraction or a negated constant has a short encoding, where a modifier has none. */
static void drop_negation(struct mir_inst *machine, const struct ir_inst *inst)
{
    struct mir_operand *src = machine->src;
    if (inst->op == IR_FADD && inst->bits != 64 && src[0].neg != src[1].neg) {
        const struct mir_operand minuend = src[src[0].neg],
                                 subtrahend = negated(src[!src[0].neg], inst->bits);
        machine->gcn.op = inst->bits == 32 ? OP_v_sub_f32 : OP_v_sub_f16;
        src[0] = minuend;
        src[1] = subtrahend;
    } else if (inst->op == IR_FMUL) {
        for (uint32_t i = 0; i < 2; i++) {
            if (src[i].neg && (src[!i].neg || src[!i].kind == MIR_CONSTANT)) {
                src[0] = negated(src[0], inst->bits);
                src[1] = negated(src[1], inst->bits);
            }
        }
    }
}

/* min3, max3, and med3 for a clamp between constants. With NaN, med3 gives the lower bound, as
 * min(max(x, low), high) does and the other order does not. */
static bool match_three_way(const struct selector *s, const struct ir_inst *outer,
                            struct mir_inst *machine)
{
    for (uint32_t side = 0; side < 2 && outer->bits == 32; side++) {
        const struct ir_inst *inner = outer->args[side];
        const struct ir_inst *last = outer->args[!side];
        if (!can_absorb(s, outer, inner))
            continue;

        enum gcn_op op = OP_INVALID;
        if (inner->op == outer->op)
            op = outer->op == IR_FMIN ? OP_v_min3_f32 : OP_v_max3_f32;
        else if (outer->op == IR_FMIN && inner->op == IR_FMAX && ir_is_constant(last) &&
                 ir_is_constant(inner->args[1]) &&
                 float_from_bits((uint32_t)inner->args[1]->value) <
                     float_from_bits((uint32_t)last->value))
            op = OP_v_med3_f32;
        if (op == OP_INVALID)
            continue;

        const struct mir_operand src[] = {float_source(s, inner->args[0]),
                                          float_source(s, inner->args[1]), float_source(s, last)};
        if (valu_copies_needed(s->e, op, src) == 0) {
            machine->gcn.op = op;
            memcpy(machine->src, src, sizeof src);
            return true;
        }
    }
    return false;
}

/* Output modifiers */

static bool takes_output_modifiers(const struct ir_inst *inst)
{
    return opcodes[inst->op][1] != OP_INVALID && inst->op != IR_FREXP_EXPONENT;
}

/* The hardware ignores omod when it keeps denormals, and omod loses the sign of a zero. */
static enum gcn_omod output_scale(const struct selector *s, const struct ir_inst *product)
{
    const struct ir_modes *modes = &s->shader->modes;
    if (product->op != IR_FMUL || product->bits != 32 || (product->flags & IR_EXACT) ||
        !(modes->flush_denormals & 32) || (modes->preserve_signed_zero & 32) ||
        !can_absorb(s, product, product->args[0]) || !takes_output_modifiers(product->args[0]))
        return GCN_OMOD_NONE;

    static const float scales[] = {
        [GCN_OMOD_MUL2] = 2, [GCN_OMOD_MUL4] = 4, [GCN_OMOD_DIV2] = 0.5f};
    for (enum gcn_omod omod = GCN_OMOD_MUL2; omod <= GCN_OMOD_DIV2; omod++)
        if (ir_is_value(product->args[1], float_bits(scales[omod])))
            return omod;
    return GCN_OMOD_NONE;
}

static struct mir_operand emit_float(struct selector *s, const struct ir_inst *inst,
                                     struct gcn_vop modifiers)
{
    struct emitter *e = s->e;
    const enum gcn_omod omod = modifiers.omod ? GCN_OMOD_NONE : output_scale(s, inst);
    if (omod != GCN_OMOD_NONE) {
        modifiers.omod = (uint8_t)omod;
        return emit_float(s, inst->args[0], modifiers);
    }

    const uint32_t bits = inst->args[0]->bits;
    struct mir_inst machine = {.gcn = {.op = float_opcode(inst->op, bits), .vop = modifiers}};
    if (machine.gcn.op == OP_INVALID)
        refuse(s, arena_printf(s->arena, "%s of %u bits", ir_ops[inst->op].name, bits));
    if (inst->op == IR_FADD && match_sum(s, inst, &machine))
        return emit_multiply_add(e, &machine);
    if ((inst->op == IR_FMIN || inst->op == IR_FMAX) && match_three_way(s, inst, &machine))
        return valu(e, &machine);

    for (uint32_t i = 0; i < inst->arg_count; i++)
        machine.src[i] =
            inst->op == IR_FLDEXP && i == 1 ? arg_of(s, inst, i) : float_source(s, inst->args[i]);
    if (inst->op == IR_FMUL)
        read_factors(s, inst, machine.src);
    if ((inst->op == IR_FSIN_TURNS || inst->op == IR_FCOS_TURNS) && e->rules->sine_needs_fraction)
        machine.src[0] = valu1(e, float_opcode(IR_FFRACT, bits), machine.src[0]);
    drop_negation(&machine, inst);
    return inst->op == IR_FFMA ? emit_multiply_add(e, &machine) : valu(e, &machine);
}

static struct mir_operand saturate(struct selector *s, const struct ir_inst *inst)
{
    const struct gcn_vop clamp = {.clamp = true};
    const struct ir_inst *value = inst->args[0];
    if (can_absorb(s, inst, value) && takes_output_modifiers(value))
        return emit_float(s, value, clamp);

    const struct mir_operand source = float_source(s, value);
    return valu(s->e,
                &(struct mir_inst){.gcn = {.op = float_opcode(IR_FMAX, inst->bits), .vop = clamp},
                                   .src = {source, source}});
}

void select_float(struct selector *s, const struct ir_inst *inst)
{
    if (inst->op == IR_FNEG || inst->op == IR_FABS)
        define(s, inst, change_sign(s, inst));
    else if (inst->op == IR_FSAT)
        define(s, inst, saturate(s, inst));
    else
        define(s, inst, emit_float(s, inst, (struct gcn_vop){0}));
}
