/* Arithmetic on constants, with the results that the hardware would give.
 *
 * Floats are computed as doubles and rounded, which is exact for the narrower sizes. The
 * hardware's transcendentals are good to a unit in the last place; here they are rounded
 * correctly. An operation that would make a NaN is not folded, so that the hardware chooses the
 * payload and a trace shows where it arose. */
#include <math.h>

#include "base/bits.h"
#include "base/half.h"
#include "compiler/ir/simplify.h"

double ir_float_value(const struct ir_inst *constant)
{
    return constant->bits == 64   ? double_from_bits(constant->value)
           : constant->bits == 32 ? float_from_bits((uint32_t)constant->value)
                                  : half_to_float((uint16_t)constant->value);
}

static double smallest_normal(uint32_t bits)
{
    return bits == 64 ? 0x1p-1022 : bits == 32 ? 0x1p-126 : 0x1p-14;
}

static bool is_denormal(double value, uint32_t bits)
{
    return value != 0 && fabs(value) < smallest_normal(bits);
}

static double float_operand(const struct ir_shader *shader, const struct ir_inst *constant)
{
    const double value = ir_float_value(constant);
    const bool flushes = shader->modes.flush_denormals & constant->bits;
    return flushes && is_denormal(value, constant->bits) ? copysign(0, value) : value;
}

static struct ir_inst *float_result(struct ir_shader *shader, uint32_t bits, double value)
{
    if (isnan(value) || (shader->modes.round_toward_zero & bits))
        return NULL;
    struct ir_builder b = {.shader = shader};
    return ir_float(&b, bits, float_operand(shader, ir_float(&b, bits, value)));
}

/* Reduced to a quarter turn first, so that the zeros and ones come out exactly. */
static double sine_of_turns(double turns)
{
    double reduced = remainder(turns, 1);
    if (fabs(reduced) > 0.25)
        reduced = copysign(0.5, reduced) - reduced;
    return sin(2 * M_PI * reduced);
}

static double lesser(double x, double y)
{
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

static double largest_below_one(uint32_t bits)
{
    return 1 - (bits == 64 ? 0x1p-53 : bits == 32 ? 0x1p-24 : 0x1p-11);
}

/* NaN for what is not folded. */
static double float_arithmetic(enum ir_op op, uint32_t bits, double x, double y, double z)
{
    int exponent;
    switch (op) {
    case IR_FADD: return x + y;
    case IR_FMUL: return x * y;
    case IR_FFMA: return bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case IR_FSAT: return x > 0 ? fmin(x, 1) : x == 0 ? x : 0;
    case IR_FMIN: return lesser(x, y);
    case IR_FMAX: return -lesser(-x, -y);
    case IR_FFLOOR: return floor(x);
    case IR_FCEIL: return ceil(x);
    case IR_FTRUNC: return trunc(x);
    case IR_FROUND_EVEN: return nearbyint(x);
    case IR_FFRACT: return isfinite(x) ? fmin(x - floor(x), largest_below_one(bits)) : NAN;
    case IR_FRCP: return 1 / x;
    case IR_FRSQ: return 1 / sqrt(x);
    case IR_FSQRT: return sqrt(x);
    case IR_FEXP2: return exp2(x);
    case IR_FLOG2: return log2(x);
    case IR_FSIN_TURNS: return sine_of_turns(x);
    case IR_FCOS_TURNS: return sine_of_turns(remainder(x, 1) + 0.25);
    case IR_FREXP_MANTISSA: return frexp(x, &exponent);
    case IR_F2F: return x;
    default: return NAN;
    }
}

enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static const uint8_t relations_accepted[IR_OP_COUNT] = {
    [IR_FOEQ] = EQUAL,
    [IR_FONE] = LESS | GREATER,
    [IR_FOLT] = LESS,
    [IR_FOLE] = LESS | EQUAL,
    [IR_FOGT] = GREATER,
    [IR_FOGE] = GREATER | EQUAL,
    [IR_FUEQ] = UNORDERED | EQUAL,
    [IR_FUNE] = UNORDERED | LESS | GREATER,
    [IR_FULT] = UNORDERED | LESS,
    [IR_FULE] = UNORDERED | LESS | EQUAL,
    [IR_FUGT] = UNORDERED | GREATER,
    [IR_FUGE] = UNORDERED | GREATER | EQUAL,
};

static uint64_t saturate_to_integer(double x, uint32_t bits, bool is_signed)
{
    const uint32_t magnitude_bits = bits - is_signed;
    const double limit = ldexp(1, (int)magnitude_bits);
    if (x >= limit)
        return low_bits(magnitude_bits);
    if (isnan(x) || (!is_signed && x <= 0))
        return 0;
    return is_signed ? (uint64_t)(int64_t)fmax(x, -limit) : (uint64_t)x;
}

static struct ir_inst *fold_float(struct ir_shader *shader, const struct ir_inst *inst,
                                  struct ir_inst *const *args)
{
    const uint32_t bits = inst->bits;
    const uint64_t sign = UINT64_C(1) << (bits - 1);
    const double x = float_operand(shader, args[0]);
    const double y = inst->arg_count > 1 ? float_operand(shader, args[1]) : 0;
    const double z = inst->arg_count > 2 ? float_operand(shader, args[2]) : 0;
    if (relations_accepted[inst->op]) {
        const enum relation relation = x < y ? LESS : x == y ? EQUAL : x > y ? GREATER : UNORDERED;
        return ir_constant(shader, 1, (relations_accepted[inst->op] & relation) != 0);
    }

    int exponent = 0;
    switch (inst->op) {
    case IR_FNEG: return ir_constant(shader, bits, args[0]->value ^ sign);
    case IR_FABS: return ir_constant(shader, bits, args[0]->value & ~sign);
    case IR_F2I:
    case IR_F2U: return ir_constant(shader, bits, saturate_to_integer(x, bits, inst->op == IR_F2I));
    case IR_F2F_RTZ:
        return float_result(shader, bits, half_to_float(half_from_double(x, ROUND_TOWARD_ZERO)));
    case IR_FLDEXP: return float_result(shader, bits, ldexp(x, (int32_t)args[1]->value));
    case IR_FREXP_EXPONENT:
        if (isfinite(x))
            (void)frexp(x, &exponent);
        return ir_constant(shader, bits, (uint64_t)exponent);
    case IR_FMIN:
    case IR_FMAX:
        /* The targets differ in whether these flush. */
        if (is_denormal(ir_float_value(args[0]), bits) ||
            is_denormal(ir_float_value(args[1]), bits))
            return NULL;
        break;
    default: break;
    }
    return float_result(shader, bits, float_arithmetic(inst->op, bits, x, y, z));
}

static uint64_t high_product(uint64_t x, uint64_t y, uint32_t bits, bool is_signed)
{
    __extension__ typedef unsigned __int128 wide;
    if (is_signed)
        return (uint64_t)((wide)sign_extend(x, bits) * (wide)sign_extend(y, bits) >> bits);
    return (uint64_t)((wide)x * y >> bits);
}

static uint64_t reverse_bits(uint64_t x, uint32_t bits)
{
    uint64_t reversed = 0;
    FOR_EACH_BIT (bit, x)
        reversed |= UINT64_C(1) << (bits - 1 - bit);
    return reversed;
}

static uint64_t find_highest(uint64_t x)
{
    return x ? highest_bit(x) : UINT64_MAX;
}

/* `y` is not zero. */
static uint64_t divide(enum ir_op op, uint32_t bits, uint64_t x, uint64_t y)
{
    if (op == IR_UDIV || op == IR_UMOD)
        return op == IR_UDIV ? x / y : x % y;
    const int64_t dividend = sign_extend(x, bits), divisor = sign_extend(y, bits);
    if (divisor == -1) /* the host would trap on the most negative dividend */
        return op == IR_IDIV ? 0 - x : 0;
    if (op == IR_IDIV)
        return (uint64_t)(dividend / divisor);
    const int64_t rest = dividend % divisor;
    return (uint64_t)(op == IR_IMOD && rest && (rest < 0) != (divisor < 0) ? rest + divisor : rest);
}

/* `bits` is the size of `x`. */
static uint64_t integer_arithmetic(enum ir_op op, uint32_t bits, uint64_t x, uint64_t y, uint64_t z)
{
    const int64_t signed_x = sign_extend(x, bits), signed_y = sign_extend(y, bits);
    /* clang-format off */
    switch (op) {
    case IR_IEQ: return x == y;
    case IR_INE: return x != y;
    case IR_ILT: return signed_x < signed_y;
    case IR_ILE: return signed_x <= signed_y;
    case IR_ULT: return x < y;
    case IR_ULE: return x <= y;
    case IR_IADD: return x + y;
    case IR_ISUB: return x - y;
    case IR_IMUL: return x * y;
    case IR_IMUL_HIGH: return high_product(x, y, bits, true);
    case IR_UMUL_HIGH: return high_product(x, y, bits, false);
    case IR_IABS: return signed_x < 0 ? 0 - x : x;
    case IR_IMIN: return signed_x < signed_y ? x : y;
    case IR_IMAX: return signed_x > signed_y ? x : y;
    case IR_UMIN: return MIN(x, y);
    case IR_UMAX: return MAX(x, y);
    case IR_IAND: return x & y;
    case IR_IOR: return x | y;
    case IR_IXOR: return x ^ y;
    case IR_INOT: return ~x;
    case IR_ISHL: return x << y % bits;
    case IR_ISHR: return (uint64_t)(signed_x >> y % bits);
    case IR_USHR: return x >> y % bits;
    case IR_UBFE: return bit_field(x, y % 32, z % 32);
    case IR_IBFE: return z % 32 ? (uint64_t)sign_extend((uint64_t)(signed_x >> y % 32), z % 32) : 0;
    case IR_BFI: return (x & y) | (~x & z);
    case IR_BIT_REVERSE: return reverse_bits(x, bits);
    case IR_BIT_COUNT: return count_bits(x);
    case IR_FIND_LSB: return x ? lowest_bit(x) : UINT64_MAX;
    case IR_UFIND_MSB: return find_highest(x);
    case IR_IFIND_MSB: return find_highest((uint64_t)(signed_x < 0 ? ~signed_x : signed_x));
    case IR_SELECT: return x ? y : z;
    case IR_I2I: return (uint64_t)signed_x;
    case IR_PACK: return x | y << bits % 64;
    case IR_HIGH_HALF: return x >> bits / 2;
    default: return x; /* IR_U2U */
    }
    /* clang-format on */
}

static struct ir_inst *fold_integer(struct ir_shader *shader, const struct ir_inst *inst,
                                    struct ir_inst *const *args)
{
    const uint32_t bits = args[0]->bits;
    const uint64_t x = args[0]->value;
    const uint64_t y = inst->arg_count > 1 ? args[1]->value : 0;
    const uint64_t z = inst->arg_count > 2 ? args[2]->value : 0;
    const int64_t signed_x = sign_extend(x, bits);
    switch (inst->op) {
    case IR_I2F: /* going through a double would round a 64-bit integer twice */
        return float_result(shader, inst->bits,
                            inst->bits == 32 ? (float)signed_x : (double)signed_x);
    case IR_U2F: return float_result(shader, inst->bits, inst->bits == 32 ? (float)x : (double)x);
    case IR_IDIV:
    case IR_UDIV:
    case IR_IREM:
    case IR_IMOD:
    case IR_UMOD: return y ? ir_constant(shader, bits, divide(inst->op, bits, x, y)) : NULL;
    default: return ir_constant(shader, inst->bits, integer_arithmetic(inst->op, bits, x, y, z));
    }
}

struct ir_inst *ir_fold(struct ir_shader *shader, const struct ir_inst *inst,
                        struct ir_inst *const *args)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!ir_is_constant(args[i]))
            return NULL;
    return ir_has_trait(inst, IR_FLOAT_OPERANDS) ? fold_float(shader, inst, args)
                                                 : fold_integer(shader, inst, args);
}
