/* Arithmetic on 8, 16 and 64 bits that has no instruction, in terms of that which has. */
#include "base/bits.h"
#include "compiler/select/lower.h"

static struct ir_inst *low_half(struct ir_builder *b, struct ir_inst *x)
{
    return ir_convert(b, IR_U2U, 32, x);
}

static struct ir_inst *high_half(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op1(b, IR_HIGH_HALF, x);
}

static struct ir_inst *widened(struct ir_builder *b, struct ir_inst *x)
{
    return ir_op2(b, IR_PACK, x, ir_u32(b, 0));
}

static bool is_division(enum ir_op op)
{
    return op == IR_IDIV || op == IR_UDIV || op == IR_IREM || op == IR_IMOD || op == IR_UMOD;
}

/* Narrow integers */

/* How an operation needs its operands extended, or IR_OP_COUNT if the upper bits do no harm. */
static enum ir_op extension_for(enum ir_op op)
{
    switch (op) {
    case IR_ILT:
    case IR_ILE:
    case IR_IMUL_HIGH:
    case IR_IDIV:
    case IR_IREM:
    case IR_IMOD:
    case IR_IABS:
    case IR_IMIN:
    case IR_IMAX:
    case IR_ISHR:
    case IR_IFIND_MSB: return IR_I2I;
    case IR_IEQ:
    case IR_INE:
    case IR_ULT:
    case IR_ULE:
    case IR_UMUL_HIGH:
    case IR_UDIV:
    case IR_UMOD:
    case IR_UMIN:
    case IR_UMAX:
    case IR_ISHL:
    case IR_USHR:
    case IR_BIT_REVERSE:
    case IR_BIT_COUNT:
    case IR_FIND_LSB:
    case IR_UFIND_MSB: return IR_U2U;
    default: return IR_OP_COUNT;
    }
}

static struct ir_inst *on_extended(struct ir_builder *b, enum ir_op op, uint32_t bits,
                                   struct ir_inst *x, struct ir_inst *y)
{
    switch (op) {
    case IR_IMUL_HIGH:
    case IR_UMUL_HIGH: return ir_op_int(b, IR_USHR, ir_op2(b, IR_IMUL, x, y), bits);
    case IR_BIT_REVERSE: return ir_op_int(b, IR_USHR, ir_op1(b, op, x), 32 - bits);
    case IR_ISHL:
    case IR_ISHR:
    case IR_USHR: return ir_op2(b, op, x, ir_op_int(b, IR_IAND, y, bits - 1));
    default:
        return is_division(op) ? build_division(b, op, x, y)
               : y             ? ir_op2(b, op, x, y)
                               : ir_op1(b, op, x);
    }
}

static struct ir_inst *lower_narrow(struct ir_builder *b, struct ir_inst *inst)
{
    const enum ir_op extension = extension_for(inst->op);
    if (extension == IR_OP_COUNT)
        return NULL;
    struct ir_inst *x = ir_convert(b, extension, 32, inst->args[0]);
    struct ir_inst *y = inst->arg_count > 1 ? ir_convert(b, extension, 32, inst->args[1]) : NULL;
    struct ir_inst *result = on_extended(b, inst->op, inst->args[0]->bits, x, y);
    return inst->bits == 1 ? result : ir_convert(b, IR_U2U, inst->bits, result);
}

/* 64-bit integers */

static struct ir_inst *full_product(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *low = ir_op2(b, IR_IMUL, x, y);
    return ir_op2(b, IR_PACK, low, ir_op2(b, IR_UMUL_HIGH, x, y));
}

/* Long multiplication. No partial sum can overflow. */
struct ir_inst *build_wide_product_high(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *x0 = low_half(b, x), *x1 = high_half(b, x), *y0 = low_half(b, y),
                   *y1 = high_half(b, y);
    struct ir_inst *first = widened(b, ir_op2(b, IR_UMUL_HIGH, x0, y0));
    first = ir_op2(b, IR_IADD, full_product(b, x1, y0), first);
    struct ir_inst *second = widened(b, low_half(b, first));
    second = ir_op2(b, IR_IADD, full_product(b, x0, y1), second);
    struct ir_inst *top = full_product(b, x1, y1);
    top = ir_op2(b, IR_IADD, top, widened(b, high_half(b, first)));
    return ir_op2(b, IR_IADD, top, widened(b, high_half(b, second)));
}

static struct ir_inst *signed_product_high(struct ir_builder *b, struct ir_inst *x,
                                           struct ir_inst *y)
{
    struct ir_inst *high = build_wide_product_high(b, x, y);
    high = ir_op2(b, IR_ISUB, high, ir_op2(b, IR_IAND, ir_op_int(b, IR_ISHR, x, 63), y));
    return ir_op2(b, IR_ISUB, high, ir_op2(b, IR_IAND, ir_op_int(b, IR_ISHR, y, 63), x));
}

/* Setting bit 5 adds 32 to a position, and leaves -1 alone. */
static struct ir_inst *find_in_halves(struct ir_builder *b, enum ir_op op, struct ir_inst *x)
{
    struct ir_inst *low = ir_op1(b, op, low_half(b, x));
    struct ir_inst *high = ir_op_int(b, IR_IOR, ir_op1(b, op, high_half(b, x)), 32);
    return ir_op2(b, op == IR_FIND_LSB ? IR_UMIN : IR_IMAX, low, high);
}

static struct ir_inst *lower_wide(struct ir_builder *b, struct ir_inst *inst)
{
    struct ir_inst *x = inst->args[0];
    switch (inst->op) {
    case IR_UMUL_HIGH: return build_wide_product_high(b, x, inst->args[1]);
    case IR_IMUL_HIGH: return signed_product_high(b, x, inst->args[1]);
    case IR_FIND_LSB:
    case IR_UFIND_MSB: return find_in_halves(b, inst->op, x);
    case IR_IFIND_MSB:
        return find_in_halves(b, IR_UFIND_MSB, ir_op2(b, IR_IXOR, x, ir_op_int(b, IR_ISHR, x, 63)));
    case IR_BIT_REVERSE: {
        struct ir_inst *low = ir_op1(b, IR_BIT_REVERSE, high_half(b, x));
        return ir_op2(b, IR_PACK, low, ir_op1(b, IR_BIT_REVERSE, low_half(b, x)));
    }
    default: return NULL;
    }
}

/* Conversions */

struct ir_inst *build_wide_to_double(struct ir_builder *b, struct ir_inst *x, bool is_signed)
{
    struct ir_inst *high = ir_convert(b, is_signed ? IR_I2F : IR_U2F, 64, high_half(b, x));
    struct ir_inst *low = ir_convert(b, IR_U2F, 64, low_half(b, x));
    return ir_op3(b, IR_FFMA, high, ir_float(b, 64, 0x1p32), low);
}

struct ir_inst *build_double_to_wide(struct ir_builder *b, struct ir_inst *x, bool is_signed)
{
    struct ir_inst *whole = ir_op1(b, IR_FTRUNC, x);
    struct ir_inst *high = ir_op1(b, IR_FFLOOR, ir_op_float(b, IR_FMUL, whole, 0x1p-32));
    struct ir_inst *low =
        ir_convert(b, IR_F2U, 32, ir_op3(b, IR_FFMA, high, ir_float(b, 64, -0x1p32), whole));
    return ir_op2(b, IR_PACK, low, ir_convert(b, is_signed ? IR_F2I : IR_F2U, 32, high));
}

/* Going through a third size would round twice. So the low bits that it lacks are first folded into
 * the next, which keeps the number on the same side of every halfway point. */
static struct ir_inst *with_sticky_bit(struct ir_builder *b, struct ir_inst *word,
                                       uint32_t lost_bits)
{
    const uint32_t lost = (uint32_t)low_bits(lost_bits);
    struct ir_inst *sticky = ir_op_int(b, IR_IADD, ir_op_int(b, IR_IAND, word, lost), lost);
    return ir_op_int(b, IR_IAND, ir_op2(b, IR_IOR, word, sticky), ~lost);
}

/* An integer that a double holds exactly. */
static struct ir_inst *rounded_to_odd(struct ir_builder *b, struct ir_inst *x, bool is_signed)
{
    enum { LOST_BITS = 11, EXACT_HIGH_BITS = 21 };
    struct ir_inst *low = low_half(b, x), *high = high_half(b, x);
    struct ir_inst *folded = with_sticky_bit(b, low, LOST_BITS);
    struct ir_inst *fits =
        ir_op_int(b, IR_ULT, is_signed ? ir_op1(b, IR_IABS, high) : high, 1u << EXACT_HIGH_BITS);
    return ir_op2(b, IR_PACK, ir_op3(b, IR_SELECT, fits, low, folded), high);
}

/* The hardware converts only between neighbouring sizes. */
static struct ir_inst *resized_float(struct ir_builder *b, struct ir_inst *x, uint32_t bits)
{
    if (x->bits != 32 && x->bits != bits)
        x = ir_convert(b, IR_F2F, 32, x);
    return ir_convert(b, IR_F2F, bits, x);
}

/* Toward zero a finite number stays finite, so one too large for a float is first made smaller. */
static struct ir_inst *double_to_half(struct ir_builder *b, enum ir_op op, struct ir_inst *x)
{
    enum { LOST_BITS = 29, LARGE = 0x47e00000, INFINITE = 0x7ff00000 /* high words */ };
    struct ir_inst *high = high_half(b, x);
    if (op == IR_F2F_RTZ) {
        struct ir_inst *excess =
            ir_op_int(b, IR_ISUB, ir_op_int(b, IR_IAND, high, INT32_MAX), LARGE);
        struct ir_inst *is_large = ir_op_int(b, IR_ULT, excess, INFINITE - LARGE);
        high = ir_op3(b, IR_SELECT, is_large, ir_op2(b, IR_ISUB, high, excess), high);
    }
    x = ir_op2(b, IR_PACK, with_sticky_bit(b, low_half(b, x), LOST_BITS), high);
    return ir_convert(b, op, 16, ir_convert(b, IR_F2F, 32, x));
}

static struct ir_inst *lower_to_float(struct ir_builder *b, struct ir_inst *inst)
{
    const bool is_signed = inst->op == IR_I2F;
    struct ir_inst *x = inst->args[0];
    if (x->bits == 64)
        return resized_float(
            b,
            build_wide_to_double(b, inst->bits == 64 ? x : rounded_to_odd(b, x, is_signed),
                                 is_signed),
            inst->bits);
    if (x->bits == 32 && inst->bits >= 32)
        return NULL;
    x = ir_convert(b, is_signed ? IR_I2I : IR_U2U, 32, x);
    return resized_float(b, ir_convert(b, inst->op, MAX(inst->bits, 32u), x), inst->bits);
}

static struct ir_inst *lower_to_integer(struct ir_builder *b, struct ir_inst *inst)
{
    const bool is_signed = inst->op == IR_F2I;
    struct ir_inst *x = inst->args[0];
    if (inst->bits == 64)
        return build_double_to_wide(b, resized_float(b, x, 64), is_signed);
    if (inst->bits == 32 && x->bits >= 32)
        return NULL;

    x = ir_convert(b, inst->op, 32, resized_float(b, x, MAX(x->bits, 32u)));
    if (inst->bits == 32)
        return x;
    const uint64_t most = low_bits(inst->bits - (uint32_t)is_signed);
    x = is_signed ? ir_op_int(b, IR_IMIN, ir_op_int(b, IR_IMAX, x, ~most), most)
                  : ir_op_int(b, IR_UMIN, x, most);
    return ir_convert(b, IR_U2U, inst->bits, x);
}

static struct ir_inst *lower_by_size(struct ir_builder *b, struct ir_inst *inst)
{
    const uint32_t bits = inst->args[0]->bits;
    switch (inst->op) {
    case IR_I2F:
    case IR_U2F: return lower_to_float(b, inst);
    case IR_F2I:
    case IR_F2U: return lower_to_integer(b, inst);
    case IR_F2F:
    case IR_F2F_RTZ:
        if (bits == 64 && inst->bits == 16)
            return double_to_half(b, inst->op, inst->args[0]);
        return bits != 32 && inst->bits != 32 ? resized_float(b, inst->args[0], inst->bits) : NULL;
    case IR_FREXP_EXPONENT:
        return bits == 16 ? ir_op1(b, inst->op, resized_float(b, inst->args[0], 32)) : NULL;
    case IR_FLDEXP:
        return bits == 16 ? resized_float(b,
                                          ir_op2(b, IR_FLDEXP, resized_float(b, inst->args[0], 32),
                                                 inst->args[1]),
                                          16)
                          : NULL;
    default: break;
    }
    if (bits == 8 || bits == 16)
        return lower_narrow(b, inst);
    if (is_division(inst->op))
        return build_division(b, inst->op, inst->args[0], inst->args[1]);
    return bits == 64 ? lower_wide(b, inst) : NULL;
}

/* The error bounds hold only if nothing is reordered. */
struct ir_inst *lower_arithmetic(struct ir_builder *b, struct ir_inst *inst)
{
    b->exact = true;
    return lower_by_size(b, inst);
}
