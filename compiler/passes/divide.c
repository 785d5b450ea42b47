/* Division by a 32-bit constant, as a multiplication by its reciprocal and a shift. The method and
 * its error bounds are from Granlund and Montgomery, "Division by Invariant Integers using
 * Multiplication" (1994). */
#include "base/bits.h"
#include "compiler/ir/range.h"
#include "compiler/passes/passes.h"

/* 2^(32 + shift) / divisor, rounded up, and by how much that overshoots. */
struct reciprocal {
    uint64_t factor, error;
};

static struct reciprocal reciprocal_of(uint32_t divisor, uint32_t shift)
{
    const uint64_t scale_less_one = low_bits(32 + shift);
    return (struct reciprocal){scale_less_one / divisor + 1,
                               divisor - 1 - scale_less_one % divisor};
}

static struct ir_inst *divide_unsigned(struct ir_builder *b, struct ir_inst *x, uint32_t divisor)
{
    const uint32_t top = highest_bit(divisor);
    if (count_bits(divisor) == 1)
        return ir_op_int(b, IR_USHR, x, top);
    const uint64_t most = ir_upper_bound(b->shader, x);
    for (uint32_t shift = 0; shift <= top; shift++) {
        const struct reciprocal reciprocal = reciprocal_of(divisor, shift);
        if ((reciprocal.error * most) >> (32 + shift) == 0)
            return ir_op_int(b, IR_USHR, ir_op_int(b, IR_UMUL_HIGH, x, reciprocal.factor), shift);
    }
    /* The factor needs 33 bits; its top bit adds x, halved on the way so as not to overflow. */
    struct ir_inst *high = ir_op_int(b, IR_UMUL_HIGH, x, reciprocal_of(divisor, top + 1).factor);
    struct ir_inst *half = ir_op_int(b, IR_USHR, ir_op2(b, IR_ISUB, x, high), 1);
    return ir_op_int(b, IR_USHR, ir_op2(b, IR_IADD, half, high), top);
}

static struct ir_inst *divide_by_magnitude(struct ir_builder *b, struct ir_inst *x,
                                           uint32_t divisor)
{
    if (divisor == 1)
        return x;
    if (count_bits(divisor) == 1) {
        const uint32_t shift = highest_bit(divisor);
        struct ir_inst *sign = shift == 1 ? x : ir_op_int(b, IR_ISHR, x, 31);
        struct ir_inst *toward_zero =
            ir_op2(b, IR_IADD, x, ir_op_int(b, IR_USHR, sign, 32 - shift));
        return ir_op_int(b, IR_ISHR, toward_zero, shift);
    }
    uint32_t shift = 0;
    while (reciprocal_of(divisor, shift).error > UINT64_C(2) << shift)
        shift++;
    const uint64_t factor = reciprocal_of(divisor, shift).factor;
    struct ir_inst *high = ir_op_int(b, IR_IMUL_HIGH, x, factor);
    if (factor > INT32_MAX)
        high = ir_op2(b, IR_IADD, high, x);
    return ir_op2(b, IR_IADD, ir_op_int(b, IR_ISHR, high, shift), ir_op_int(b, IR_USHR, x, 31));
}

static struct ir_inst *rest_of(struct ir_builder *b, struct ir_inst *x, struct ir_inst *quotient,
                               uint32_t divisor)
{
    return ir_op2(b, IR_ISUB, x, ir_op_int(b, IR_IMUL, quotient, divisor));
}

static struct ir_inst *divide_signed(struct ir_builder *b, enum ir_op op, struct ir_inst *x,
                                     uint32_t divisor)
{
    const bool negative = divisor > INT32_MAX;
    const uint32_t magnitude = negative ? 0 - divisor : divisor;
    if (op == IR_IMOD && !negative && count_bits(divisor) == 1)
        return ir_op_int(b, IR_IAND, x, divisor - 1);
    struct ir_inst *zero = ir_u32(b, 0);
    struct ir_inst *quotient = divide_by_magnitude(b, x, magnitude);
    if (op == IR_IDIV)
        return negative ? ir_op2(b, IR_ISUB, zero, quotient) : quotient;
    struct ir_inst *rest = rest_of(b, x, quotient, magnitude);
    if (op == IR_IREM)
        return rest;
    struct ir_inst *wrong_sign =
        negative ? ir_op2(b, IR_ILT, zero, rest) : ir_op2(b, IR_ILT, rest, zero);
    return ir_op3(b, IR_SELECT, wrong_sign, ir_op_int(b, IR_IADD, rest, divisor), rest);
}

static struct ir_inst *divide(struct ir_builder *b, struct ir_inst *inst, void *context)
{
    (void)context;
    const bool is_signed = inst->op == IR_IDIV || inst->op == IR_IREM || inst->op == IR_IMOD;
    if ((!is_signed && inst->op != IR_UDIV && inst->op != IR_UMOD) || inst->bits != 32 ||
        !ir_is_constant(inst->args[1]) || !inst->args[1]->value)
        return NULL;
    struct ir_inst *x = inst->args[0];
    const uint32_t divisor = (uint32_t)inst->args[1]->value;
    if (is_signed)
        return divide_signed(b, inst->op, x, divisor);
    struct ir_inst *quotient = divide_unsigned(b, x, divisor);
    return inst->op == IR_UDIV ? quotient : rest_of(b, x, quotient, divisor);
}

bool ir_divide_by_constants(struct ir_shader *shader)
{
    return ir_rewrite(shader, divide, NULL);
}
