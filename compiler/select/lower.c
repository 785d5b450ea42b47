/* Runs the lowerings, and has the small ones: narrow push constants and subgroup operands. */
#include "compiler/select/lower.h"

#include <math.h>

#include "base/bits.h"
#include "base/half.h"

static uint64_t float_constant(double value, uint32_t bits)
{
    if (bits == 16)
        return half_from_double(value, ROUND_NEAREST_EVEN);
    return bits == 32 ? float_bits((float)value) : double_bits(value);
}

uint64_t reduction_identity(enum ir_op op, uint32_t bits)
{
    switch (op) {
    case IR_IMUL: return 1;
    case IR_IAND:
    case IR_UMIN: return low_bits(bits);
    case IR_IMIN: return low_bits(bits - 1);
    case IR_IMAX: return UINT64_C(1) << (bits - 1);
    case IR_FMUL: return float_constant(1, bits);
    case IR_FMIN: return float_constant(INFINITY, bits);
    case IR_FMAX: return float_constant(-INFINITY, bits);
    default: return 0;
    }
}

static bool combines_lanes(enum ir_op op)
{
    return op == IR_REDUCE || op == IR_INCLUSIVE_SCAN || op == IR_EXCLUSIVE_SCAN;
}

static bool moves_values(enum ir_op op)
{
    return op == IR_READ_FIRST || op == IR_READ_LANE || op == IR_SHUFFLE || op == IR_QUAD_SWIZZLE ||
           combines_lanes(op);
}

static struct ir_inst *with_first_operand(struct ir_builder *b, const struct ir_inst *inst,
                                          struct ir_inst *operand)
{
    struct ir_inst *args[] = {operand, inst->arg_count > 1 ? inst->args[1] : NULL};
    return IR_BUILD(b, .op = inst->op, .index = inst->index, .offset = inst->offset, .args = args,
                    .arg_count = inst->arg_count);
}

/* Booleans travel as numbers. Narrow integers are compared in the top bits, where the 32-bit
 * identities begin with the narrow ones. */
static struct ir_inst *lower_lane_operand(struct ir_builder *b, struct ir_inst *inst)
{
    struct ir_inst *value = inst->args[0];
    if (inst->bits == 1)
        return ir_op_int(
            b, IR_INE,
            with_first_operand(b, inst, ir_op3(b, IR_SELECT, value, ir_u32(b, 1), ir_u32(b, 0))),
            0);

    const enum ir_op op = inst->index;
    if (!combines_lanes(inst->op) || inst->bits >= 32 ||
        (op != IR_IMIN && op != IR_IMAX && op != IR_UMIN && op != IR_UMAX))
        return NULL;
    const uint32_t shift = 32u - inst->bits;
    struct ir_inst *wide =
        with_first_operand(b, inst, ir_op_int(b, IR_ISHL, ir_convert(b, IR_U2U, 32, value), shift));
    return ir_convert(b, IR_U2U, inst->bits, ir_op_int(b, IR_USHR, wide, shift));
}

static struct ir_inst *lower_narrow_push(struct ir_builder *b, struct ir_inst *load)
{
    struct ir_inst *parts[IR_MAX_COMPONENTS];
    for (uint32_t i = 0; i < load->components; i++) {
        struct ir_inst *address =
            ir_op_int(b, IR_IADD, load->args[0], load->offset + i * load->bits / 8);
        struct ir_inst *dword = IR_BUILD(b, .op = IR_LOAD_PUSH, .bits = 32,
                                         IR_ARGS(ir_op_int(b, IR_IAND, address, ~3u)));
        parts[i] = ir_convert(b, IR_U2U, load->bits,
                              ir_op2(b, IR_USHR, dword, ir_op_int(b, IR_ISHL, address, 3)));
    }
    return ir_vector(b, parts, load->components);
}

#define AS_CASE(name, ...) case IR_##name:

static struct ir_inst *lower(struct ir_builder *b, struct ir_inst *inst, void *context)
{
    const struct lowering *lowering = context;
    /* clang-format off */
    switch (inst->op) {
    IR_INTERFACE_OPS(AS_CASE) return lower_input(b, inst, lowering);
    IR_IMAGE_OPS(AS_CASE)     return lower_image(b, inst, lowering);
    IR_LANE_OPS(AS_CASE)      return moves_values(inst->op) ? lower_lane_operand(b, inst) : NULL;
    case IR_LOAD_PUSH:        return inst->bits < 32 ? lower_narrow_push(b, inst) : NULL;
    default:                  return NULL;
    }
    /* clang-format on */
}

static struct ir_inst *lower_any_arithmetic(struct ir_builder *b, struct ir_inst *inst,
                                            void *context)
{
    (void)context;
    return ir_has_trait(inst, IR_ARITHMETIC) ? lower_arithmetic(b, inst) : NULL;
}

bool lower_for_target(struct ir_shader *shader, const struct pipeline_state *state,
                      const struct gcn_target *target)
{
    struct lowering lowering = {target, select_rules_of(target), state};
    shader->modes.shades_per_sample |= shader->stage == STAGE_FRAGMENT && state->sample_shading;

    const bool changed = ir_rewrite(shader, lower, &lowering);
    return ir_rewrite(shader, lower_any_arithmetic, NULL) || changed;
}
