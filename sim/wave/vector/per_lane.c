/* The meanings of the instructions that are computed a lane at a time. The C library is used only
 * where IEEE 754 fixes its result. */
#include "sim/wave/vector/per_lane.h"

#include <math.h>

#include "sim/wave/bit_scan.h"
#include "sim/wave/mode.h"
#include "sim/wave/vector/compare.h"

#define QUIET_BIT (UINT64_C(1) << 51)
#define INVALID_BITS UINT64_C(0xfff8000000000000)

static bool is_signalling(uint64_t bits)
{
    return isnan(double_from_bits(bits)) && !(bits & QUIET_BIT);
}

static double extreme(const struct lane *lane, uint32_t mode, bool larger)
{
    if (mode & MODE_IEEE && (is_signalling(lane->a) || is_signalling(lane->b)))
        return NAN;
    if (isnan(lane->x) || isnan(lane->y))
        return isnan(lane->x) ? lane->y : lane->x;
    const bool x_is_less = lane->x < lane->y || (lane->x == lane->y && signbit(lane->x));
    return x_is_less == larger ? lane->y : lane->x;
}

static double round_to_even(double x)
{
    const double rounded = round(x);
    return fabs(rounded - x) == 0.5 ? 2 * round(x / 2) : rounded;
}

static double fraction_of(double x)
{
    const double fraction = x - floor(x);
    return fraction == 1 ? 0x1.fffffffffffffp-1 : fraction;
}

static double frexp_mantissa(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static int64_t frexp_exponent(double x)
{
    int exponent = 0;
    if (isfinite(x))
        frexp(x, &exponent);
    return exponent;
}

/* The bound keeps a scaled float within the doubles, so that narrowing is its only rounding. */
static double scale_float(double x, int64_t exponent)
{
    return ldexp(x, (int)CLAMP(exponent, -400, 400));
}

static int64_t saturate(double x, double low, double high)
{
    return isnan(x) ? 0 : (int64_t)CLAMP(x, low, high);
}

/* clang-format off */
static double float_result(struct lane *lane, uint32_t mode)
{
    const double x = lane->x, y = lane->y, z = lane->z;
    switch (lane->inst->op) {
    case OP_v_add_f64:        return x + y;
    case OP_v_mul_f64:        return x * y;
    case OP_v_fma_f64:        return fma(x, y, z);
    case OP_v_min_f64:        return extreme(lane, mode, false);
    case OP_v_max_f64:        return extreme(lane, mode, true);
    case OP_v_floor_f64:      return floor(x);
    case OP_v_ceil_f64:       return ceil(x);
    case OP_v_trunc_f64:      return trunc(x);
    case OP_v_rndne_f64:      return round_to_even(x);
    case OP_v_fract_f64:      return fraction_of(x);
    case OP_v_rcp_f64:        return 1 / x;
    case OP_v_sqrt_f64:       return sqrt(x);
    case OP_v_rsq_f64:        return 1 / sqrt(x);
    case OP_v_cvt_f64_i32:    return (int32_t)lane->a;
    case OP_v_cvt_f64_u32:    return (uint32_t)lane->a;
    case OP_v_ldexp_f64:      return ldexp(x, (int32_t)lane->b);
    case OP_v_ldexp_f32:      return scale_float(x, (int32_t)lane->b);
    case OP_v_ldexp_f16:      return scale_float(x, (int16_t)lane->b);
    case OP_v_div_scale_f32:  return div_scale(lane, false);
    case OP_v_div_scale_f64:  return div_scale(lane, true);
    case OP_v_div_fmas_f32:   return div_fmas(lane, false);
    case OP_v_div_fmas_f64:   return div_fmas(lane, true);
    case OP_v_div_fixup_f64:  return div_fixup(lane, true);
    case OP_v_trig_preop_f64: return trig_preop(lane->a, bit_field(lane->b, 0, 5));
    case OP_v_cvt_f32_f64: case OP_v_cvt_f64_f32:
        return x;
    case OP_v_frexp_mant_f16: case OP_v_frexp_mant_f32: case OP_v_frexp_mant_f64:
        return frexp_mantissa(x);
    case OP_v_div_fixup_f16: case OP_v_div_fixup_legacy_f16: case OP_v_div_fixup_f32:
        return div_fixup(lane, false);
    default: lane->is_unknown = true; return 0;
    }
}
/* clang-format on */

static int64_t fit_u32(const struct lane *lane, int64_t exact)
{
    return lane->inst->vop.clamp ? MIN(exact, UINT32_MAX) : exact;
}

static int64_t fit_i32(const struct lane *lane, int64_t exact)
{
    return lane->inst->vop.clamp ? CLAMP(exact, INT32_MIN, INT32_MAX) : exact;
}

static int64_t part(uint64_t word, uint32_t index, uint32_t width, bool is_signed)
{
    const uint32_t bits = bit_field(word, index * width, width);
    return is_signed ? sign_extend(bits, width) : bits;
}

/* The sum of c and the products of the first `count` parts of a and b. */
static int64_t dot(const struct lane *lane, uint32_t count, uint32_t width, bool is_signed)
{
    int64_t sum = part(lane->c, 0, 32, is_signed);
    for (uint32_t i = 0; i < count; i++)
        sum += part(lane->a, i, width, is_signed) * part(lane->b, i, width, is_signed);
    return is_signed ? fit_i32(lane, sum) : fit_u32(lane, sum);
}

/* The same, where neg_lo says whether each source's parts are signed. */
static int64_t mixed_dot(const struct lane *lane, uint32_t width)
{
    const uint32_t signs = lane->inst->vop.neg_lo;
    int64_t sum = part(lane->c, 0, 32, true);
    for (uint32_t i = 0; i < 32 / width; i++)
        sum += part(lane->a, i, width, signs & 1) * part(lane->b, i, width, signs & 2);
    return fit_i32(lane, sum);
}

static int64_t sum_of_differences(const struct lane *lane, uint32_t width, uint32_t shift,
                                  bool skips_zeros)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < 32 / width; i++) {
        const int64_t a = part(lane->a, i, width, false), b = part(lane->b, i, width, false);
        sum += skips_zeros && b == 0 ? 0 : MAX(a - b, b - a);
    }
    return fit_u32(lane, (sum << shift) + (int64_t)lane->c);
}

static int64_t average_bytes(const struct lane *lane)
{
    int64_t result = 0;
    for (uint32_t low = 0; low < 32; low += 8) {
        const uint32_t sum = bit_field(lane->a, low, 8) + bit_field(lane->b, low, 8);
        result |= (sum + bit_field(lane->c, low, 1)) >> 1 << low;
    }
    return result;
}

/* A selector picks one of eight bytes, the sign of one of four halves, zero, or all ones. */
static int64_t permute_bytes(const struct lane *lane)
{
    const uint64_t bytes = lane->a << 32 | lane->b;
    int64_t result = 0;
    for (uint32_t low = 0; low < 32; low += 8) {
        const uint32_t selector = bit_field(lane->c, low, 8);
        const uint32_t byte = selector < 8    ? bit_field(bytes, 8 * selector, 8)
                              : selector < 12 ? 0xff * bit_field(bytes, 16 * (selector - 8) + 15, 1)
                                              : 0xff * (uint32_t)(selector > 12);
        result |= byte << low;
    }
    return result;
}

static int64_t mad_u64(struct lane *lane)
{
    uint64_t sum;
    lane->flag = __builtin_add_overflow(lane->a * lane->b, lane->c, &sum);
    return lane->flag && lane->inst->vop.clamp ? -1 : (int64_t)sum;
}

/* The flag is bit 64 of the exact sum, which is its sign. */
static int64_t mad_i64(struct lane *lane)
{
    int64_t sum;
    const bool overflows = __builtin_add_overflow((int64_t)(int32_t)lane->a * (int32_t)lane->b,
                                                  (int64_t)lane->c, &sum);
    lane->flag = (sum < 0) != overflows;
    return overflows && lane->inst->vop.clamp ? (lane->flag ? INT64_MIN : INT64_MAX) : sum;
}

/* clang-format off */
static int64_t integer_result(struct lane *lane)
{
    const uint64_t a = lane->a, b = lane->b;
    switch (lane->inst->op) {
    case OP_v_lshlrev_b64:   return (int64_t)(b << a % 64);
    case OP_v_lshrrev_b64:   return (int64_t)(b >> a % 64);
    case OP_v_ashrrev_i64:   return (int64_t)b >> a % 64;
    case OP_v_mad_u64_u32:   return mad_u64(lane);
    case OP_v_mad_i64_i32:   return mad_i64(lane);
    case OP_v_cvt_i32_f64:   return saturate(lane->x, INT32_MIN, INT32_MAX);
    case OP_v_cvt_u32_f64:   return saturate(lane->x, 0, UINT32_MAX);
    case OP_v_bfrev_b32:     return (int64_t)reverse_bits(a, 32);
    case OP_v_ffbl_b32:      return trailing_zeros(a);
    case OP_v_ffbh_u32:      return leading_zeros(a, 32);
    case OP_v_ffbh_i32:      return leading_zeros(a >> 31 ? a ^ UINT32_MAX : a, 32);
    case OP_v_perm_b32:      return permute_bytes(lane);
    case OP_v_lerp_u8:       return average_bytes(lane);
    case OP_v_sad_u8:        return sum_of_differences(lane, 8, 0, false);
    case OP_v_sad_hi_u8:     return sum_of_differences(lane, 8, 16, false);
    case OP_v_msad_u8:       return sum_of_differences(lane, 8, 0, true);
    case OP_v_sad_u16:       return sum_of_differences(lane, 16, 0, false);
    case OP_v_sad_u32:       return sum_of_differences(lane, 32, 0, false);
    case OP_v_mad_i32_i16:   return dot(lane, 1, 16, true);
    case OP_v_mad_u32_u16:   return dot(lane, 1, 16, false);
    case OP_v_dot2_i32_i16:  return dot(lane, 2, 16, true);
    case OP_v_dot2_u32_u16:  return dot(lane, 2, 16, false);
    case OP_v_dot4_u32_u8:   return dot(lane, 4, 8, false);
    case OP_v_dot8_i32_i4:   return dot(lane, 8, 4, true);
    case OP_v_dot8_u32_u4:   return dot(lane, 8, 4, false);
    case OP_v_dot4_i32_iu8:  return mixed_dot(lane, 8);
    case OP_v_dot8_i32_iu4:  return mixed_dot(lane, 4);
    case OP_v_dot4_i32_i8: case OP_v_dot4c_i32_i8: return dot(lane, 4, 8, true);
    case OP_v_mul_i32_i24: case OP_v_mad_i32_i24:  return dot(lane, 1, 24, true);
    case OP_v_mul_u32_u24: case OP_v_mad_u32_u24:  return dot(lane, 1, 24, false);
    case OP_v_frexp_exp_i16_f16: case OP_v_frexp_exp_i32_f32: case OP_v_frexp_exp_i32_f64:
        return frexp_exponent(lane->x);
    default: lane->is_unknown = true; return 0;
    }
}
/* clang-format on */

/* The bit of a v_cmp_class mask that stands for this double. */
static uint32_t class_of(uint64_t bits)
{
    const double x = double_from_bits(bits);
    if (isnan(x))
        return !is_signalling(bits);
    const uint32_t rank = isinf(x) ? 3 : isnormal(x) ? 2 : x != 0;
    return signbit(x) ? 5 - rank : 6 + rank;
}

static bool compare(const struct lane *lane)
{
    const struct comparison comparison = comparison_of(lane->inst->op);
    if (comparison.is_class)
        return lane->b >> class_of(lane->a) & 1;
    const double x = lane->x, y = lane->y;
    if (comparison.is_float)
        return comparison.relations & (x < y ? LESS : x == y ? EQUAL : x > y ? GREATER : UNORDERED);
    const bool less =
        comparison.is_signed ? (int64_t)lane->a < (int64_t)lane->b : lane->a < lane->b;
    return comparison.relations & (less ? LESS : lane->a == lane->b ? EQUAL : GREATER);
}

/* Hosts differ in the NaN that they give: ours is the first among the sources, made quiet. */
static double chosen_nan(const struct lane *lane)
{
    const bool is_fixup =
        lane->inst->op == OP_v_div_fixup_f32 || lane->inst->op == OP_v_div_fixup_f64;
    const double sources[] = {is_fixup ? lane->z : lane->x, lane->y, lane->z};
    for (uint32_t i = 0; i < 3; i++) {
        if (isnan(sources[i]))
            return double_from_bits(double_bits(sources[i]) | QUIET_BIT);
    }
    return double_from_bits(INVALID_BITS);
}

/* Narrower floats get their output modifiers in the kernel. */
static double modify_double(double x, struct gcn_vop modifiers, uint32_t mode)
{
    if (omod_applies(modifiers, mode, false))
        x = x == 0 ? 0 : isnan(x) ? x : x * omod_factor(modifiers);
    if (modifiers.clamp && (mode & MODE_DX10_CLAMP || !isnan(x)))
        x = x > 0 ? MIN(x, 1) : 0;
    return x;
}

static uint64_t evaluate(struct lane *lane, uint32_t mode)
{
    const enum gcn_type type = gcn_op_info(lane->inst->op)->dst[0];
    if (type == GCN_TYPE_MASK)
        return lane->flag = compare(lane);
    if (!gcn_type_is_float(type))
        return (uint64_t)integer_result(lane);
    double result = float_result(lane, mode);
    if (isnan(result))
        result = chosen_nan(lane);
    return type == GCN_TYPE_F64 ? double_bits(modify_double(result, lane->inst->vop, mode))
                                : float_bits((float)result);
}

bool is_per_lane(const struct gcn_inst *inst)
{
    struct lane trial = {.inst = inst};
    evaluate(&trial, 0);
    return !trial.is_unknown;
}

static double as_double(enum gcn_type type, uint64_t bits)
{
    if (type == GCN_TYPE_F64)
        return double_from_bits(bits);
    return type == GCN_TYPE_F32 || type == GCN_TYPE_F16 ? float_from_bits((uint32_t)bits) : 0;
}

void evaluate_per_lane(struct wave *wave, const struct gcn_inst *inst)
{
    struct per_lane_rows *rows = &wave->rows.per_lane;
    const uint8_t *types = gcn_op_info(inst->op)->src;
    const uint64_t vcc = wave_mask(wave, GCN_VCC);
    FOR_EACH_BIT (i, wave_exec(wave)) {
        uint64_t bits[3];
        for (uint32_t slot = 0; slot < 3; slot++)
            bits[slot] = (uint64_t)rows->sources[slot][1][i] << 32 | rows->sources[slot][0][i];
        struct lane lane = {.inst = inst,
                            .a = bits[0],
                            .b = bits[1],
                            .c = bits[2],
                            .x = as_double(types[0], bits[0]),
                            .y = as_double(types[1], bits[1]),
                            .z = as_double(types[2], bits[2]),
                            .flag = vcc >> i & 1};
        const uint64_t result = evaluate(&lane, wave->state.mode);
        rows->result[0][i] = (uint32_t)result;
        rows->result[1][i] = (uint32_t)(result >> 32);
        rows->flag[i] = lane.flag ? UINT32_MAX : 0;
    }
}
