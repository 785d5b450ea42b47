/* Finds the first algebraic rule that fits an instruction, and builds its result. */
#include "base/bits.h"
#include "compiler/ir/rules.h"
#include "compiler/ir/simplify.h"

struct match {
    struct ir_inst *variables[PATTERN_VARIABLE_COUNT];
    bool exact; /* some matched instruction is */
};

static bool match_operands(const struct ir_shader *shader, const struct pattern *const *patterns,
                           const struct ir_inst *inst, struct match *match);

static bool has_shape(const struct pattern *pattern, const struct ir_inst *value)
{
    return pattern->op == IR_ANY_OP || pattern->op == value->op;
}

/* A quick look that rejects most rules, before any test has to search the operands. */
static bool may_match(const struct rule *rule, const struct ir_inst *inst)
{
    const struct pattern *const *wanted = rule->operands;
    struct ir_inst *const *args = inst->args;
    if (inst->arg_count == 1)
        return has_shape(wanted[0], args[0]);
    return (has_shape(wanted[0], args[0]) && has_shape(wanted[1], args[1])) ||
           (has_shape(wanted[0], args[1]) && has_shape(wanted[1], args[0]));
}

static bool match_value(const struct ir_shader *shader, const struct pattern *pattern,
                        struct ir_inst *value, struct match *match)
{
    if (!has_shape(pattern, value))
        return false;
    if (pattern->test && !pattern->test(shader, value))
        return false;
    switch (pattern->kind) {
    case PATTERN_VARIABLE:
        if (!match->variables[pattern->variable])
            match->variables[pattern->variable] = value;
        return match->variables[pattern->variable] == value;
    case PATTERN_NUMBER:
        return value->bits >= 16 &&
               double_bits(ir_float_value(value)) == double_bits(pattern->number);
    case PATTERN_INTEGER:
        return ir_is_value(value, (uint64_t)(int64_t)pattern->number & low_bits(value->bits));
    case PATTERN_OPERATION: break;
    }
    return match_operands(shader, pattern->operands, value, match);
}

static bool match_operands(const struct ir_shader *shader, const struct pattern *const *patterns,
                           const struct ir_inst *inst, struct match *match)
{
    const uint32_t orders = ir_has_trait(inst, IR_COMMUTES) ? 2 : 1;
    for (uint32_t swap = 0; swap < orders; swap++) {
        struct match attempt = *match;
        uint32_t i = 0;
        while (i < inst->arg_count &&
               match_value(shader, patterns[i], ir_resolve(inst->args[i < 2 ? i ^ swap : i]),
                           &attempt))
            i++;
        if (i == inst->arg_count) {
            *match = attempt;
            match->exact |= (inst->flags & IR_EXACT) != 0;
            return true;
        }
    }
    return false;
}

static bool is_literal(const struct pattern *pattern)
{
    return pattern->kind == PATTERN_NUMBER || pattern->kind == PATTERN_INTEGER;
}

/* `bits` is the size that the context wants, for the patterns that have none of their own. */
static struct ir_inst *build(struct ir_builder *b, const struct pattern *pattern, uint32_t bits,
                             const struct match *match)
{
    if (pattern->kind == PATTERN_VARIABLE)
        return match->variables[pattern->variable];
    if (pattern->kind == PATTERN_NUMBER)
        return ir_float(b, bits, pattern->number);
    if (pattern->kind == PATTERN_INTEGER)
        return ir_int(b, bits, (uint64_t)(int64_t)pattern->number);

    const enum ir_op op = pattern->op;
    const uint32_t count = (uint32_t)ir_ops[op].arg_count;
    struct ir_inst *args[3] = {0};
    uint32_t operand_bits = bits;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_literal(pattern->operands[i])) {
            args[i] = build(b, pattern->operands[i], bits, match);
            if (op != IR_SELECT && !ir_counts_bits(op))
                operand_bits = args[i]->bits;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (!args[i])
            args[i] = build(b, pattern->operands[i],
                            i == 1 && ir_counts_bits(op) ? 32 : operand_bits, match);
    return IR_BUILD(b, .op = op, .bits = (uint8_t)bits, .args = args, .arg_count = count);
}

static uint32_t licence_for(const struct ir_shader *shader, uint32_t bits, bool exact)
{
    const struct ir_modes *modes = &shader->modes;
    uint32_t licence = modes->must_flush & bits ? 0 : SKIPS_FLUSH;
    if (exact)
        return licence;
    if (!(modes->preserve_signed_zero & bits))
        licence |= CHANGES_ZERO | (shader->assume_no_nan ? CHANGES_NAN : 0);
    return licence | (modes->round_toward_zero & bits ? 0 : ROUNDS);
}

struct ir_inst *ir_apply_rules(struct ir_builder *b, const struct ir_inst *inst)
{
    const uint32_t bits = inst->bits == 1 ? inst->args[0]->bits : inst->bits;
    for (const struct rule *rule = ir_rules[inst->op]; rule && rule->result; rule++) {
        if (!may_match(rule, inst))
            continue;
        struct match match = {0};
        if (match_operands(b->shader, rule->operands, inst, &match) &&
            !(rule->licence & ~licence_for(b->shader, bits, match.exact)))
            return build(b, rule->result, inst->bits, &match);
    }
    return NULL;
}
