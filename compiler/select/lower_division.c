/* Integer division, which the hardware lacks: a float reciprocal, made exact with integers. */
#include "compiler/ir/range.h"
#include "compiler/select/lower.h"

struct division {
    struct ir_inst *quotient, *remainder;
};

static struct division with_quotient(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y,
                                     struct ir_inst *quotient)
{
    return (struct division){quotient, ir_op2(b, IR_ISUB, x, ir_op2(b, IR_IMUL, quotient, y))};
}

/* Mends a quotient that may be one too small. */
static struct division corrected(struct ir_builder *b, struct division estimate, struct ir_inst *y)
{
    struct ir_inst *is_short = ir_op2(b, IR_ULE, y, estimate.remainder);
    struct ir_inst *quotient = ir_op3(
        b, IR_SELECT, is_short, ir_op_int(b, IR_IADD, estimate.quotient, 1), estimate.quotient);
    return (struct division){quotient,
                             ir_op3(b, IR_SELECT, is_short,
                                    ir_op2(b, IR_ISUB, estimate.remainder, y), estimate.remainder)};
}

/* The reciprocal is scaled by a little less than 2^32, so that it is never too large. One Newton
 * step then leaves the quotient at most two short. */
static struct division divide_32(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *reciprocal = ir_op1(b, IR_FRCP, ir_convert(b, IR_U2F, 32, y));
    struct ir_inst *inverse =
        ir_convert(b, IR_F2U, 32, ir_op_float(b, IR_FMUL, reciprocal, 0x1p32 - 512));
    struct ir_inst *error = ir_op2(b, IR_IMUL, ir_op2(b, IR_ISUB, ir_u32(b, 0), y), inverse);
    inverse = ir_op2(b, IR_IADD, inverse, ir_op2(b, IR_UMUL_HIGH, inverse, error));
    return corrected(
        b, corrected(b, with_quotient(b, x, y, ir_op2(b, IR_UMUL_HIGH, x, inverse)), y), y);
}

/* The same with 64 bits. A double that is 2^-20 too small leaves room for any error in the
 * hardware's reciprocal, and two Newton steps remove it. */
static struct division divide_64(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    struct ir_inst *reciprocal = ir_op1(b, IR_FRCP, build_wide_to_double(b, y, false));
    struct ir_inst *inverse =
        build_double_to_wide(b, ir_op_float(b, IR_FMUL, reciprocal, 0x1p64 - 0x1p44), false);
    struct ir_inst *negated = ir_op2(b, IR_ISUB, ir_int(b, 64, 0), y);
    for (uint32_t step = 0; step < 2; step++)
        inverse = ir_op2(b, IR_IADD, inverse,
                         build_wide_product_high(b, inverse, ir_op2(b, IR_IMUL, negated, inverse)));
    return corrected(
        b, corrected(b, with_quotient(b, x, y, build_wide_product_high(b, x, inverse)), y), y);
}

static struct division divide_unsigned(struct ir_builder *b, struct ir_inst *x, struct ir_inst *y)
{
    return x->bits == 64 ? divide_64(b, x, y) : divide_32(b, x, y);
}

/* `sign` is 0 or -1. */
static struct ir_inst *with_sign(struct ir_builder *b, struct ir_inst *magnitude,
                                 struct ir_inst *sign)
{
    return ir_op2(b, IR_ISUB, ir_op2(b, IR_IXOR, magnitude, sign), sign);
}

struct ir_inst *build_division(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                               struct ir_inst *y)
{
    const bool has_no_signs = x->bits == 32 && ir_upper_bound(b->shader, x) <= INT32_MAX &&
                              ir_upper_bound(b->shader, y) <= INT32_MAX;
    if (op == IR_UDIV || op == IR_UMOD || has_no_signs) {
        const struct division result = divide_unsigned(b, x, y);
        return op == IR_UDIV || op == IR_IDIV ? result.quotient : result.remainder;
    }

    struct ir_inst *x_size = ir_op1(b, IR_IABS, x);
    const struct division result = divide_unsigned(b, x_size, ir_op1(b, IR_IABS, y));
    struct ir_inst *signs = ir_op2(b, IR_IXOR, x, y);
    if (op == IR_IDIV)
        return with_sign(b, result.quotient, ir_op_int(b, IR_ISHR, signs, x->bits - 1u));

    struct ir_inst *remainder =
        with_sign(b, result.remainder, ir_op_int(b, IR_ISHR, x, x->bits - 1u));
    if (op == IR_IREM)
        return remainder;
    struct ir_inst *is_inexact = ir_op_int(b, IR_INE, result.remainder, 0);
    struct ir_inst *wraps = ir_op2(b, IR_IAND, is_inexact, ir_op_int(b, IR_ILT, signs, 0));
    return ir_op3(b, IR_SELECT, wraps, ir_op2(b, IR_IADD, remainder, y), remainder);
}
