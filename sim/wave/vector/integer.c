/* The meanings of integer and bitwise vector instructions of up to 32 bits. */
#include "sim/wave/vector/meaning.h"

static struct lanes i16(struct lanes x)
{
    return signed_field(x, 0, 16);
}

static struct lanes i24(struct lanes x)
{
    return signed_field(x, 0, 24);
}

static struct lanes u24(struct lanes x)
{
    return field(x, 0, 24);
}

static struct lanes shift_left(struct lanes x, struct lanes count)
{
    return shl(x, field(count, 0, 5));
}

static struct lanes low_ones(struct lanes width)
{
    return sub(shift_left(u32(1), width), u32(1));
}

static struct lanes extract_signed(struct lanes x, struct lanes offset, struct lanes width)
{
    const struct lanes unused = sub(u32(32), field(width, 0, 5));
    return sar(shl(sar(x, field(offset, 0, 5)), unused), unused);
}

static struct lanes align(struct lanes high, struct lanes low, struct lanes bits)
{
    return bit_or(shr(low, bits), shl(high, sub(u32(32), bits)));
}

static struct lanes population(struct lanes x)
{
    x = sub(x, bit_and(shr(x, u32(1)), u32(0x55555555)));
    x = add(bit_and(x, u32(0x33333333)), bit_and(shr(x, u32(2)), u32(0x33333333)));
    return shr(mul(bit_and(add(x, shr(x, u32(4))), u32(0x0f0f0f0f)), u32(0x01010101)), u32(24));
}

/* Counts the bits of `half`, which stands for the 32 lanes from `first`, below each lane. */
static struct lanes count_below(const struct operation *o, struct lanes half, uint32_t first)
{
    const struct lanes lane = kernel_read(o->kernel, NODE_ROW, ROWS_OFFSET(lane_numbers));
    const struct lanes below = max_i32(sub(lane, u32(first)), u32(0));
    return population(and_not(half, shl(u32(UINT32_MAX), below)));
}

static struct lanes mul_high_u32(struct lanes a, struct lanes b)
{
    const struct lanes a0 = field(a, 0, 16), a1 = field(a, 16, 16);
    const struct lanes b0 = field(b, 0, 16), b1 = field(b, 16, 16);
    const struct lanes first = add(mul(a1, b0), field(mul(a0, b0), 16, 16));
    const struct lanes second = add(mul(a0, b1), field(first, 0, 16));
    return add(add(mul(a1, b1), field(first, 16, 16)), field(second, 16, 16));
}

static struct lanes mul_high_i32(struct lanes a, struct lanes b)
{
    return sub(mul_high_u32(a, b), add(bit_and(sar(a, u32(31)), b), bit_and(sar(b, u32(31)), a)));
}

static struct lanes median_i32(struct lanes a, struct lanes b, struct lanes c)
{
    return max_i32(min_i32(a, b), min_i32(max_i32(a, b), c));
}

static struct lanes median_u32(struct lanes a, struct lanes b, struct lanes c)
{
    return max_u32(min_u32(a, b), min_u32(max_u32(a, b), c));
}

/* The rest saturate if the instruction has `clamp`. A carry is a mask, so it counts as -1. */

static struct lanes add_u32(struct operation *o, struct lanes a, struct lanes b, bool has_carry_in)
{
    const struct lanes sum = has_carry_in ? sub(add(a, b), o->c) : add(a, b);
    o->carry = has_carry_in ? choose(o->c, le_u32(sum, a), lt_u32(sum, a)) : lt_u32(sum, a);
    return o->inst->vop.clamp ? bit_or(sum, o->carry) : sum;
}

static struct lanes sub_u32(struct operation *o, struct lanes a, struct lanes b, bool has_borrow_in)
{
    const struct lanes difference = has_borrow_in ? add(sub(a, b), o->c) : sub(a, b);
    o->carry = has_borrow_in ? choose(o->c, le_u32(a, b), lt_u32(a, b)) : lt_u32(a, b);
    return o->inst->vop.clamp ? and_not(difference, o->carry) : difference;
}

/* `result` is a + b or a - b, and `should_shrink` is where it ought to be less than a. */
static struct lanes fit_i32(const struct operation *o, struct lanes result,
                            struct lanes should_shrink)
{
    if (!o->inst->vop.clamp)
        return result;
    const struct lanes overflows = bit_xor(gt_i32(o->a, result), should_shrink);
    return choose(overflows, bit_xor(should_shrink, u32(INT32_MAX)), result);
}

static struct lanes fit_i16(const struct operation *o, struct lanes exact)
{
    return o->inst->vop.clamp ? clamp_i32(exact, INT16_MIN, INT16_MAX) : exact;
}

static struct lanes fit_u16(const struct operation *o, struct lanes exact)
{
    return o->inst->vop.clamp ? min_u32(exact, u32(UINT16_MAX)) : exact;
}

static struct lanes sub_u16(const struct operation *o, struct lanes a, struct lanes b)
{
    return o->inst->vop.clamp ? max_i32(sub(a, b), u32(0)) : sub(a, b);
}

/* A product that must saturate needs 64 bits, and is left to evaluate_per_lane(). */
static struct lanes unless_clamped(const struct operation *o, struct lanes result)
{
    return o->inst->vop.clamp ? NO_MEANING : result;
}

/* clang-format off */
#define PLAIN_OR_PACKED(name) OP_v_##name: case OP_v_pk_##name
#define B32_B16(name) OP_v_##name##_b32: case OP_v_##name##_b16

static struct lanes short_meaning(const struct operation *o)
{
    const struct lanes a = o->a, b = o->b, c = o->c;
    switch (o->inst->op) {
    case PLAIN_OR_PACKED(add_u16):     return fit_u16(o, add(a, b));
    case PLAIN_OR_PACKED(sub_u16):     return sub_u16(o, a, b);
    case OP_v_subrev_u16:              return sub_u16(o, b, a);
    case PLAIN_OR_PACKED(add_i16):     return fit_i16(o, add(i16(a), i16(b)));
    case PLAIN_OR_PACKED(sub_i16):     return fit_i16(o, sub(i16(a), i16(b)));
    case PLAIN_OR_PACKED(mul_lo_u16):  return mul(a, b);
    case PLAIN_OR_PACKED(lshlrev_b16): return shl(b, field(a, 0, 4));
    case PLAIN_OR_PACKED(lshrrev_b16): return shr(b, field(a, 0, 4));
    case PLAIN_OR_PACKED(ashrrev_i16): return sar(i16(b), field(a, 0, 4));
    case PLAIN_OR_PACKED(min_u16):     return min_u32(a, b);
    case PLAIN_OR_PACKED(max_u16):     return max_u32(a, b);
    case PLAIN_OR_PACKED(min_i16):     return min_i32(i16(a), i16(b));
    case PLAIN_OR_PACKED(max_i16):     return max_i32(i16(a), i16(b));
    case OP_v_min3_i16:                return min_i32(min_i32(i16(a), i16(b)), i16(c));
    case OP_v_max3_i16:                return max_i32(max_i32(i16(a), i16(b)), i16(c));
    case OP_v_med3_i16:                return median_i32(i16(a), i16(b), i16(c));
    case OP_v_mad_u32_u16:             return unless_clamped(o, add(mul(a, b), c));
    case OP_v_mad_i32_i16:             return unless_clamped(o, add(mul(i16(a), i16(b)), c));
    case OP_v_cvt_i32_i16:             return i16(a);
    case OP_v_cvt_u32_u16:             return a;
    case OP_v_pack_b32_f16:            return pack_halves(a, b);
    case PLAIN_OR_PACKED(mad_u16): case OP_v_mad_legacy_u16:
        return fit_u16(o, add(mul(a, b), c));
    case PLAIN_OR_PACKED(mad_i16): case OP_v_mad_legacy_i16:
        return fit_i16(o, add(mul(i16(a), i16(b)), i16(c)));
    case OP_v_cvt_pk_u16_u32:
        return pack_halves(min_u32(a, u32(UINT16_MAX)), min_u32(b, u32(UINT16_MAX)));
    case OP_v_cvt_pk_i16_i32:
        return pack_halves(field(clamp_i32(a, INT16_MIN, INT16_MAX), 0, 16),
                           field(clamp_i32(b, INT16_MIN, INT16_MAX), 0, 16));
    case OP_v_sat_pk_u8_i16:
        return bit_or(clamp_i32(i16(a), 0, 255), shl(clamp_i32(sar(a, u32(16)), 0, 255), u32(8)));
    default: return NO_MEANING;
    }
}

static struct lanes bitwise_meaning(const struct operation *o)
{
    const struct lanes a = o->a, b = o->b, c = o->c;
    switch (o->inst->op) {
    case B32_B16(mov):          return a;
    case B32_B16(cndmask):      return choose(c, b, a);
    case B32_B16(not):          return bit_not(a);
    case B32_B16(and):          return bit_and(a, b);
    case B32_B16(or):           return bit_or(a, b);
    case B32_B16(xor):          return bit_xor(a, b);
    case OP_v_xnor_b32:         return bit_not(bit_xor(a, b));
    case OP_v_or3_b32:          return bit_or(bit_or(a, b), c);
    case OP_v_xor3_b32:         return bit_xor(bit_xor(a, b), c);
    case OP_v_and_or_b32:       return bit_or(bit_and(a, b), c);
    case OP_v_lshl_or_b32:      return bit_or(shift_left(a, b), c);
    case OP_v_lshlrev_b32:      return shift_left(b, a);
    case OP_v_lshrrev_b32:      return shr(b, field(a, 0, 5));
    case OP_v_ashrrev_i32:      return sar(b, field(a, 0, 5));
    case OP_v_bfe_u32:          return bit_and(shr(a, field(b, 0, 5)), low_ones(c));
    case OP_v_bfe_i32:          return extract_signed(a, b, c);
    case OP_v_bfi_b32:          return bit_or(bit_and(b, a), and_not(c, a));
    case OP_v_bfm_b32:          return shift_left(low_ones(a), b);
    case OP_v_alignbit_b32:     return align(a, b, field(c, 0, 5));
    case OP_v_alignbyte_b32:    return align(a, b, shl(field(c, 0, 2), u32(3)));
    case OP_v_bcnt_u32_b32:     return add(population(a), b);
    case OP_v_mbcnt_lo_u32_b32: return add(count_below(o, a, 0), b);
    case OP_v_mbcnt_hi_u32_b32: return add(count_below(o, a, 32), b);
    default: return short_meaning(o);
    }
}

struct lanes integer_meaning(struct operation *operation)
{
    struct operation *o = operation;
    const struct lanes a = o->a, b = o->b, c = o->c;
    switch (o->inst->op) {
    case OP_v_add_u32:    case OP_v_add_co_u32:    return add_u32(o, a, b, false);
    case OP_v_sub_u32:    case OP_v_sub_co_u32:    return sub_u32(o, a, b, false);
    case OP_v_subrev_u32: case OP_v_subrev_co_u32: return sub_u32(o, b, a, false);
    case OP_v_mul_lo_u32: case OP_v_mul_lo_i32:    return mul(a, b);
    case OP_v_min3_u32:   case OP_v_min3_u16:      return min_u32(min_u32(a, b), c);
    case OP_v_max3_u32:   case OP_v_max3_u16:      return max_u32(max_u32(a, b), c);
    case OP_v_med3_u32:   case OP_v_med3_u16:      return median_u32(a, b, c);
    case OP_v_addc_co_u32:    return add_u32(o, a, b, true);
    case OP_v_subb_co_u32:    return sub_u32(o, a, b, true);
    case OP_v_subbrev_co_u32: return sub_u32(o, b, a, true);
    case OP_v_add_i32:        return fit_i32(o, add(a, b), gt_i32(u32(0), b));
    case OP_v_sub_i32:        return fit_i32(o, sub(a, b), gt_i32(b, u32(0)));
    case OP_v_add3_u32:       return add(add(a, b), c);
    case OP_v_xad_u32:        return add(bit_xor(a, b), c);
    case OP_v_lshl_add_u32:   return add(shift_left(a, b), c);
    case OP_v_add_lshl_u32:   return shift_left(add(a, b), c);
    case OP_v_mul_hi_u32:     return mul_high_u32(a, b);
    case OP_v_mul_hi_i32:     return mul_high_i32(a, b);
    case OP_v_mul_hi_u32_u24: return mul_high_u32(u24(a), u24(b));
    case OP_v_mul_hi_i32_i24: return mul_high_i32(i24(a), i24(b));
    case OP_v_mul_u32_u24:    return unless_clamped(o, mul(u24(a), u24(b)));
    case OP_v_mul_i32_i24:    return unless_clamped(o, mul(i24(a), i24(b)));
    case OP_v_mad_u32_u24:    return unless_clamped(o, add(mul(u24(a), u24(b)), c));
    case OP_v_mad_i32_i24:    return unless_clamped(o, add(mul(i24(a), i24(b)), c));
    case OP_v_min_i32:        return min_i32(a, b);
    case OP_v_max_i32:        return max_i32(a, b);
    case OP_v_min_u32:        return min_u32(a, b);
    case OP_v_max_u32:        return max_u32(a, b);
    case OP_v_min3_i32:       return min_i32(min_i32(a, b), c);
    case OP_v_max3_i32:       return max_i32(max_i32(a, b), c);
    case OP_v_maxmin_i32:     return min_i32(max_i32(a, b), c);
    case OP_v_minmax_i32:     return max_i32(min_i32(a, b), c);
    case OP_v_maxmin_u32:     return min_u32(max_u32(a, b), c);
    case OP_v_minmax_u32:     return max_u32(min_u32(a, b), c);
    case OP_v_med3_i32:       return median_i32(a, b, c);
    default: return bitwise_meaning(o);
    }
}
/* clang-format on */
