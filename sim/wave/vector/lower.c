/* Wraps an instruction's meaning in what all vector instructions share: fetching operands, DPP,
 * SDWA, halves, modifiers, the float mode, and writing results. */
#include "sim/wave/vector/lower.h"

#include "isa/interpolation.h"
#include "sim/wave/vector/meaning.h"
#include "sim/wave/vector/per_lane.h"

/* What a 16-bit result does to the other half of its register. */
static const enum {
    ZEROES_HIGH_HALF,
    NEWER_OPS_KEEP_IT,
    KEEPS_HIGH_HALF
} high_half_rules[] = {
    [GCN_GFX8] = ZEROES_HIGH_HALF,   [GCN_GFX9] = NEWER_OPS_KEEP_IT,
    [GCN_GFX10_1] = KEEPS_HIGH_HALF, [GCN_GFX10_3] = KEEPS_HIGH_HALF,
    [GCN_GFX11] = KEEPS_HIGH_HALF,
};

static const struct {
    uint8_t low, width;
} sdwa_fields[8] = {{0, 8}, {8, 8}, {16, 8}, {24, 8}, {0, 16}, {16, 16}, {0, 32}, {0, 32}};

struct lowering {
    struct operation operation;
    struct kernel *kernel;
    const struct gcn_inst *inst;
    const struct gcn_op_info *info;
    struct gcn_operand sources[3];
    enum gcn_type types[3];
    struct lanes writable; /* the lanes that DPP lets write; without a kernel, all */
};

static bool is_mix(const struct gcn_op_info *info)
{
    return info->format == GCN_FORMAT_VOP3P && info->src[0] == GCN_TYPE_F16;
}

static bool is_packed(enum gcn_type type)
{
    return type == GCN_TYPE_PK_B16 || type == GCN_TYPE_PK_F16;
}

static bool is_16_bit(enum gcn_type type)
{
    return type == GCN_TYPE_B16 || type == GCN_TYPE_F16;
}

/* These take abs and neg, but otherwise treat floats as bits. */
static bool takes_raw_floats(const struct lowering *l)
{
    const bool is_class = l->info->format == GCN_FORMAT_VOPC && l->info->src[1] != l->info->src[0];
    return is_class || l->inst->op == OP_v_cndmask_b32 || l->inst->op == OP_v_pack_b32_f16 ||
           l->inst->op == OP_v_cndmask_b16 || l->inst->op == OP_v_interp_mov_f32;
}

static bool has_bit(uint32_t mask, uint32_t bit)
{
    return mask >> bit & 1;
}

static struct lanes constant(const struct lowering *l, uint32_t bits)
{
    return kernel_read(l->kernel, NODE_CONSTANT, bits);
}

static struct lanes fetch(struct lowering *l, uint32_t slot, uint32_t dword)
{
    const struct gcn_operand source = l->sources[slot];
    const enum node_kind kind = l->types[slot] == GCN_TYPE_MASK ? NODE_MASK : NODE_SCALAR;
    uint64_t bits = 0;
    if (source.kind == GCN_OPERAND_VGPR && kind != NODE_MASK)
        return kernel_read(l->kernel, NODE_ROW, vgpr_offset(source.index + dword));
    if (source.kind == GCN_OPERAND_SGPR && source.index != GCN_NULL)
        return kernel_read(l->kernel, kind, sgpr_offset(source.index + dword));
    if (source.kind == GCN_OPERAND_SPECIAL || (source.kind && kind == NODE_MASK)) {
        l->kernel->needs_specials = l->kernel->is_interpreted = true;
        return kernel_read(l->kernel, kind, WORK_OFFSET(special_sources) + 8 * slot + 4 * dword);
    }
    if (source.kind == GCN_OPERAND_INLINE && is_mix(l->info))
        bits = gcn_inline_value(l->types[slot], source.index);
    else if (source.kind == GCN_OPERAND_LITERAL && is_mix(l->info))
        bits = l->inst->literal;
    else if (source.kind == GCN_OPERAND_INLINE || source.kind == GCN_OPERAND_LITERAL)
        bits = gcn_constant_value(l->inst, slot);
    return constant(l, (uint32_t)(bits >> 32 * dword));
}

/* For reading lanes that are off. What an earlier instruction of the kernel stored is right only in
 * those that are on, so this one cannot then be joined to it. */
static struct lanes fetch_all_lanes(struct lowering *l, uint32_t slot)
{
    const struct lanes row = fetch(l, slot, 0);
    const struct node *node = &l->kernel->nodes[row.node_or_bits];
    l->kernel->is_interpreted |=
        node->kind != NODE_ROW || node->value != vgpr_offset(l->sources[slot].index);
    return row;
}

/* Derivatives permute within quads, which a kernel can do itself. For the other controls the
 * workspace is filled in before it runs. */
static struct lanes fetch_with_dpp(struct lowering *l)
{
    const struct gcn_dpp dpp = l->inst->dpp;
    if (l->inst->encoding == GCN_ENCODING_DPP8 || dpp.control >= GCN_DPP_ROW_SHL ||
        dpp.row_mask != 0xf || dpp.bank_mask != 0xf) {
        l->kernel->needs_dpp = l->kernel->is_interpreted = true;
        l->writable = kernel_read(l->kernel, NODE_MASK, WORK_OFFSET(dpp_lanes));
        return kernel_read(l->kernel, NODE_ROW, ROWS_OFFSET(dpp_values));
    }
    const struct lanes lane = kernel_read(l->kernel, NODE_ROW, ROWS_OFFSET(lane_numbers));
    const struct lanes from = shr(u32(dpp.control), shl(field(lane, 0, 2), u32(1)));
    if (dpp.fetch_inactive)
        return permute_quads(fetch_all_lanes(l, 0), from);
    const struct lanes is_on =
        permute_quads(kernel_read(l->kernel, NODE_MASK, sgpr_offset(GCN_EXEC)), from);
    if (!dpp.bound_ctrl)
        l->writable = is_on;
    return bit_and(permute_quads(fetch(l, 0, 0), from), is_on);
}

/* The low dword of a source, as DPP or SDWA deliver it. */
static struct lanes fetch_selected(struct lowering *l, uint32_t slot)
{
    const enum gcn_encoding encoding = l->inst->encoding;
    if (slot == 0 && (encoding == GCN_ENCODING_DPP || encoding == GCN_ENCODING_DPP8))
        return fetch_with_dpp(l);
    if (interpolation_lane(l->inst, slot) != OWN_LANE)
        return permute_quads(fetch_all_lanes(l, slot), u32(interpolation_lane(l->inst, slot)));
    const struct lanes bits = fetch(l, slot, 0);
    if (encoding != GCN_ENCODING_SDWA || slot > 1 || !l->sources[slot].kind)
        return bits;
    const uint32_t select = l->inst->sdwa.src_sel[slot];
    return (l->sources[slot].sext ? signed_field : field)(bits, sdwa_fields[select].low,
                                                          sdwa_fields[select].width);
}

static struct lanes apply_signs(struct lanes bits, uint32_t sign, bool abs, bool neg)
{
    if (abs)
        bits = bit_and(bits, u32(~sign));
    return neg ? bit_xor(bits, u32(sign)) : bits;
}

static struct lanes widen_half(const struct lowering *l, struct lanes half)
{
    if (takes_raw_floats(l))
        return half;
    const bool flushes = float_mode_of(l->operation.mode, false).flushes_inputs;
    return f32_from_f16(flushes ? flush_denormal(half, 0x7c00, 0x8000) : half);
}

/* The bits that a packed source gives to the low or the high half of the result. */
static struct lanes packed_half(struct lowering *l, uint32_t slot, bool for_high)
{
    const struct gcn_vop vop = l->inst->vop;
    const bool takes_high = l->info->format == GCN_FORMAT_VOP3P
                                ? has_bit(for_high ? vop.op_sel_hi : vop.op_sel, slot)
                                : for_high;
    const struct lanes half = field(fetch_selected(l, slot), takes_high ? 16 : 0, 16);
    return apply_signs(half, 0x8000, l->sources[slot].abs,
                       l->sources[slot].neg || has_bit(for_high ? vop.neg_hi : vop.neg_lo, slot));
}

/* A source of up to 32 bits, as meanings want it. */
static struct lanes prepare_source(struct lowering *l, uint32_t slot)
{
    const struct gcn_operand source = l->sources[slot];
    const enum gcn_type type = l->types[slot];
    if (is_packed(type))
        return pack_halves(packed_half(l, slot, false), packed_half(l, slot, true));

    struct lanes bits = fetch_selected(l, slot);
    if (is_16_bit(type) || gcn_op_takes_half(l->operation.target, l->inst->op, slot)) {
        const bool accumulates = slot == 2 && !l->info->src[2];
        const bool takes_high =
            has_bit(l->inst->vop.op_sel, accumulates ? GCN_DST_SLOT : slot) || l->inst->interp.high;
        bits = field(bits, takes_high ? 16 : 0, 16);
    }
    if (type == GCN_TYPE_F16)
        return widen_half(l, apply_signs(bits, 0x8000, source.abs, source.neg));
    if (type != GCN_TYPE_F32)
        return bits;
    const bool negates = source.neg || (!is_mix(l->info) && has_bit(l->inst->vop.neg_lo, slot));
    bits = apply_signs(bits, 0x80000000, source.abs, negates);
    const bool must_flush = float_mode_of(l->operation.mode, true).flushes_inputs &&
                            !l->operation.host.flushes_inputs && !takes_raw_floats(l);
    return must_flush ? flush_f32(bits) : bits;
}

/* Output modifiers, flushing and narrowing, for a result of up to 32 bits. */
static struct lanes finish_result(const struct lowering *l, enum gcn_type type, struct lanes result)
{
    const struct operation *operation = &l->operation;
    if (type != GCN_TYPE_F16 && type != GCN_TYPE_F32)
        return type == GCN_TYPE_B16 ? field(result, 0, 16) : result;
    const struct float_mode mode = float_mode_of(operation->mode, type == GCN_TYPE_F32);
    if (omod_applies(l->inst->vop, operation->mode, type == GCN_TYPE_F32)) {
        result = mul_f32(result, f32(omod_factor(l->inst->vop)));
        result = and_not(result, eq_f32(result, f32(0)));
    }
    result = apply_clamp(operation, result);
    if (type == GCN_TYPE_F16)
        return narrow_to_half(operation, result, mode.rounding);
    const bool must_flush =
        mode.flushes_outputs && !operation->host.flushes_outputs && !takes_raw_floats(l);
    return must_flush ? flush_f32(result) : result;
}

static struct lanes meaning_of(struct operation *operation)
{
    if (gcn_op_info(operation->inst->op)->format == GCN_FORMAT_VOPC)
        return compare_meaning(operation);
    const struct lanes result = float_meaning(operation);
    return result.kernel ? result : integer_meaning(operation);
}

static struct lanes evaluate_whole(struct lowering *l)
{
    l->operation.a = prepare_source(l, 0);
    l->operation.b = prepare_source(l, 1);
    l->operation.c = prepare_source(l, 2);
    const struct lanes result = meaning_of(&l->operation);
    return result.kernel ? finish_result(l, l->info->dst[0], result) : result;
}

static struct lanes evaluate_packed(struct lowering *l)
{
    const bool is_float = l->info->dst[0] == GCN_TYPE_PK_F16;
    struct lanes *operands[] = {&l->operation.a, &l->operation.b, &l->operation.c};
    struct lanes halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        for (uint32_t slot = 0; slot < 3; slot++) {
            const struct lanes bits = packed_half(l, slot, half);
            *operands[slot] = is_float ? widen_half(l, bits) : bits;
        }
        halves[half] =
            finish_result(l, is_float ? GCN_TYPE_F16 : GCN_TYPE_B16, meaning_of(&l->operation));
    }
    return pack_halves(halves[0], halves[1]);
}

static void flush_double(struct lanes halves[2])
{
    halves[0] = and_not(halves[0], eq(field(halves[1], 20, 11), u32(0)));
    halves[1] = flush_denormal(halves[1], 0x7ff00000, 0x80000000);
}

static void pass_to_lanes(struct lowering *l, uint32_t slot)
{
    const bool is_wide = gcn_type_dwords(l->types[slot]) > 1;
    struct lanes halves[] = {is_wide ? fetch(l, slot, 0) : prepare_source(l, slot),
                             is_wide ? fetch(l, slot, 1) : u32(0)};
    if (l->types[slot] == GCN_TYPE_F64) {
        halves[1] = apply_signs(halves[1], 0x80000000, l->sources[slot].abs, l->sources[slot].neg);
        if (float_mode_of(l->operation.mode, false).flushes_inputs && !takes_raw_floats(l))
            flush_double(halves);
    }
    for (uint32_t i = 0; i < 2; i++)
        kernel_write(l->kernel, NODE_STORE,
                     ROWS_OFFSET(per_lane.sources) + (2 * slot + i) * ROW_BYTES, halves[i]);
}

static void evaluate_by_lanes(struct lowering *l, struct lanes result[2])
{
    const enum gcn_type type = l->info->dst[0];
    l->kernel->is_interpreted = true;
    l->operation.host.flushes_inputs = l->operation.host.flushes_outputs = false;
    for (uint32_t slot = 0; slot < 3; slot++)
        pass_to_lanes(l, slot);
    kernel_write(l->kernel, NODE_PER_LANE, 0, u32(0));

    l->operation.carry = kernel_read(l->kernel, NODE_ROW, ROWS_OFFSET(per_lane.flag));
    for (uint32_t i = 0; i < 2; i++)
        result[i] = kernel_read(l->kernel, NODE_ROW, ROWS_OFFSET(per_lane.result) + i * ROW_BYTES);
    if (type == GCN_TYPE_F64 && float_mode_of(l->operation.mode, false).flushes_outputs)
        flush_double(result);
    result[0] = type == GCN_TYPE_MASK ? l->operation.carry : finish_result(l, type, result[0]);
}

static bool keeps_other_half(const struct lowering *l)
{
    const enum gcn_op op = l->inst->op;
    const bool is_newer = gcn_op_is(op, GCN_OP_SEL | GCN_READS_DST) || op == OP_v_madak_f16 ||
                          op == OP_v_madmk_f16 || op == OP_v_interp_p2_f16;
    return high_half_rules[l->operation.target->generation] >=
           (is_newer ? NEWER_OPS_KEEP_IT : KEEPS_HIGH_HALF);
}

static struct lanes insert_field(struct lanes into, struct lanes value, uint32_t low,
                                 uint32_t width)
{
    return bit_or(bit_and(into, u32(~(uint32_t)(low_bits(width) << low))),
                  shl(field(value, 0, width), u32(low)));
}

/* Puts a result in its part of the register. */
static struct lanes place_result(const struct lowering *l, struct lanes result, struct lanes old)
{
    const struct gcn_inst *inst = l->inst;
    if (inst->encoding == GCN_ENCODING_SDWA) {
        const uint32_t low = sdwa_fields[inst->sdwa.dst_sel].low;
        const uint32_t width = sdwa_fields[inst->sdwa.dst_sel].width;
        if (width == 32)
            return result;
        if (inst->sdwa.dst_unused == GCN_SDWA_PRESERVE)
            return insert_field(old, result, low, width);
        return shl(
            (inst->sdwa.dst_unused == GCN_SDWA_SEXT ? signed_field : field)(result, 0, width),
            u32(low));
    }
    if (!is_16_bit(l->info->dst[0]) &&
        !gcn_op_takes_half(l->operation.target, inst->op, GCN_DST_SLOT))
        return result;
    if (has_bit(inst->vop.op_sel, 3) || inst->op == OP_v_mad_mixhi_f16 ||
        inst->op == OP_v_fma_mixhi_f16)
        return insert_field(old, result, 16, 16);
    return keeps_other_half(l) ? insert_field(old, result, 0, 16) : result;
}

/* Everything is computed before anything is stored, as a destination may also be a source. */
static void write_results(const struct lowering *l, struct lanes result[2])
{
    const struct gcn_operand *dst = l->inst->dst;
    const bool is_comparison = l->info->dst[0] == GCN_TYPE_MASK;
    struct lanes mask = is_comparison ? result[0] : l->operation.carry;
    if (mask.kernel && l->writable.kernel)
        mask = bit_and(mask, l->writable);

    if (!is_comparison) {
        const struct lanes old = kernel_read(l->kernel, NODE_ROW, vgpr_offset(dst[0].index));
        result[0] = place_result(l, result[0], old);
        if (l->writable.kernel)
            result[0] = choose(l->writable, result[0], old);
        for (uint32_t i = 0; i < gcn_type_dwords(l->info->dst[0]); i++)
            kernel_write(l->kernel, NODE_STORE, vgpr_offset(dst[0].index + i), result[i]);
    }
    const struct gcn_operand mask_dst = dst[is_comparison ? 0 : 1];
    if (mask_dst.kind == GCN_OPERAND_SGPR && mask_dst.index != GCN_NULL)
        kernel_write(l->kernel, NODE_STORE_MASK, sgpr_offset(mask_dst.index), mask);
    if (gcn_op_is(l->inst->op, GCN_WRITES_EXEC))
        kernel_write(l->kernel, NODE_STORE_MASK, sgpr_offset(GCN_EXEC), mask);
}

static void list_sources(struct lowering *l)
{
    for (uint32_t slot = 0; slot < 3; slot++) {
        l->sources[slot] = l->inst->src[slot];
        l->types[slot] = l->info->src[slot];
        if (is_mix(l->info) && !has_bit(l->inst->vop.op_sel_hi, slot))
            l->types[slot] = GCN_TYPE_F32;
    }
    if (gcn_op_is(l->inst->op, GCN_READS_DST) && l->types[2] == GCN_TYPE_NONE) {
        l->sources[2] = l->inst->dst[0];
        l->types[2] = l->info->dst[0];
    }
}

/* The host flushes as 32-bit floats do, and rounds as the result's type does. */
static struct float_mode host_share(const struct gcn_op_info *info, uint32_t mode)
{
    const enum gcn_type type = info->dst[0];
    struct float_mode host = float_mode_of(mode, true);
    if (type == GCN_TYPE_F16 || type == GCN_TYPE_PK_F16 || type == GCN_TYPE_F64)
        host.rounding = float_mode_of(mode, false).rounding;
    if (!HOST_CAN_FLUSH)
        host.flushes_inputs = host.flushes_outputs = false;
    return host;
}

/* Works out the results, without storing them. */
static bool evaluate(struct lowering *l, struct kernel *kernel, const struct gcn_target *target,
                     const struct gcn_inst *inst, uint32_t mode, struct lanes result[2])
{
    const struct gcn_op_info *info = gcn_op_info(inst->op);
    if (inst->op == OP_v_interp_p10_rtz_f16_f32 || inst->op == OP_v_interp_p2_rtz_f16_f32)
        mode |= MODE_ROUNDING;
    *l = (struct lowering){.kernel = kernel, .inst = inst, .info = info};
    l->operation = (struct operation){.kernel = kernel,
                                      .target = target,
                                      .inst = inst,
                                      .mode = mode,
                                      .host = host_share(info, mode)};
    list_sources(l);
    result[0] =
        is_packed(info->dst[0]) && is_packed(info->src[0]) ? evaluate_packed(l) : evaluate_whole(l);
    if (!result[0].kernel && !is_per_lane(inst))
        return false;
    if (!result[0].kernel)
        evaluate_by_lanes(l, result);
    kernel->host_mode = host_mode_for(l->operation.host);
    return true;
}

bool lower_instruction(struct kernel *kernel, const struct gcn_target *target,
                       const struct gcn_inst *inst, uint32_t mode)
{
    const uint32_t count = gcn_operation_count(inst);
    struct gcn_inst operations[2];
    struct lowering lowerings[2];
    struct lanes results[2][2] = {0};
    kernel->wave_size = target->wave_size;
    for (uint32_t i = 0; i < count; i++) {
        operations[i] = gcn_dual_half(inst, i);
        if (!evaluate(&lowerings[i], kernel, target, &operations[i], mode, results[i]))
            return false;
    }
    /* A move's result is its source register itself, which the first operation may overwrite. */
    if (inst->dual.op == OP_v_mov_b32)
        results[1][0] = bit_or(results[1][0], u32(0));
    for (uint32_t i = 0; i < count; i++)
        write_results(&lowerings[i], results[i]);
    return true;
}
