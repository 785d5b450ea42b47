#include "compiler/spirv/componentwise.h"

static uint32_t operand_count(const struct componentwise *row)
{
    return row->unary     ? 1
           : row->binary  ? 2
           : row->ternary ? 3
                          : (uint32_t)ir_ops[row->op].arg_count;
}

static struct ir_inst *apply_once(struct ir_builder *b, const struct componentwise *row,
                                  struct ir_inst **args, uint32_t count)
{
    if (row->unary)
        return row->unary(b, args[0]);
    if (row->binary)
        return row->binary(b, args[0], args[1]);
    if (row->ternary)
        return row->ternary(b, args[0], args[1], args[2]);
    if (row->swapped)
        return ir_op2(b, row->op, args[1], args[0]);
    return IR_BUILD(b, .op = row->op, .args = args, .arg_count = count);
}

bool apply_componentwise(struct translator *t, const uint32_t *inst, uint32_t first,
                         const struct componentwise *row)
{
    uint32_t count = operand_count(row);
    if (!count)
        return false;
    if (first + count != spirv_length(inst))
        spirv_reject(t, "it takes %u operands", count);
    struct value operands[3];
    for (uint32_t k = 0; k < count; k++)
        operands[k] = value_of(t, inst[first + k]);
    struct value result = define_result(t, inst);
    uint32_t bits = result.type->bits;
    for (uint32_t i = 0; i < result.type->scalar_count; i++) {
        struct ir_inst *args[3] = {0};
        for (uint32_t k = 0; k < count; k++) {
            args[k] = operands[k].parts[i < operands[k].type->scalar_count ? i : 0];
            if (!args[k])
                spirv_reject(t, "an operand is not a number");
            if (row->in_32_bits && bits == 16)
                args[k] = ir_convert(t->b, IR_F2F, 32, args[k]);
        }
        struct ir_inst *part = apply_once(t->b, row, args, count);
        /* The IR counts bits and finds them in 32 bits, whatever the operand's size. */
        if (part->bits != bits)
            part = ir_convert(t->b, result.type->is_float ? IR_F2F : IR_I2I, bits, part);
        result.parts[i] = part;
    }
    return true;
}
