/* Checks the rules that every pass relies on, so that a mistake is caught in the pass that made
 * it. */
#include "compiler/ir/edit.h"
#include "compiler/ir/names.h"

struct validator {
    const struct ir_shader *shader;
    bool *visible; /* by id */
};

static _Noreturn void reject(const struct validator *validator, const struct ir_inst *inst,
                             const char *rule)
{
    struct text text = {.arena = validator->shader->arena};
    ir_print_inst(&text, inst);
    diag_throw(text.arena->diag, STATUS_FAILED, "internal error: invalid IR (%s): %s", rule,
               text_string(&text));
}

static void require(const struct validator *validator, const struct ir_inst *inst, bool holds,
                    const char *rule)
{
    if (!holds)
        reject(validator, inst, rule);
}

static void check_visible(const struct validator *validator, const struct ir_inst *user,
                          const struct ir_inst *value)
{
    if (!value || !value->bits)
        reject(validator, user, "an operand must be a value");
    require(validator, user,
            value->op == IR_CONSTANT || value->op == IR_UNDEFINED || validator->visible[value->id],
            "an operand must be in scope");
}

static void check_arithmetic(const struct validator *validator, const struct ir_inst *inst)
{
    const uint32_t bits = inst->args[inst->op == IR_SELECT]->bits;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const uint32_t wanted = i == 0 && inst->op == IR_SELECT      ? 1
                                : i == 1 && ir_counts_bits(inst->op) ? 32
                                                                     : bits;
        require(validator, inst, inst->args[i]->components == 1, "arithmetic is scalar");
        require(validator, inst, inst->args[i]->bits == wanted, "operand sizes must agree");
    }
    require(validator, inst, bits >= 16 || !ir_has_trait(inst, IR_FLOAT_OPERANDS),
            "a float has 16 bits or more");
    const enum ir_result result = ir_ops[inst->op].result;
    require(validator, inst,
            inst->bits == bits || (result != IR_RESULT_SAME && result != IR_RESULT_LAST),
            "the result must have its operands' size");
    require(validator, inst, inst->op != IR_PACK || inst->bits == 2 * bits,
            "two halves make a whole");
    require(validator, inst, inst->op != IR_HIGH_HALF || 2 * inst->bits == bits,
            "two halves make a whole");
}

static void check_local(const struct validator *validator, const struct ir_inst *inst)
{
    require(validator, inst, inst->index < validator->shader->locals.count, "no such local");
    const struct ir_inst *value = inst->op == IR_LOAD_LOCAL ? inst : inst->args[1];
    require(validator, inst,
            value->bits == validator->shader->locals.items[inst->index].bits &&
                value->components == 1 && inst->args[0]->bits == 32,
            "a local holds scalars of its own size, at a 32-bit index");
}

static void check_edge(const struct validator *validator, const struct ir_inst *from,
                       const struct ir_join *join)
{
    require(validator, from,
            from->index < join->edges.count && join->edges.items[from->index] == from,
            "a jump must be an edge of its join");
    IR_FOR_EACH (phi, &join->phis) {
        require(validator, phi, phi->arg_count == join->edges.count,
                "a phi has an operand per edge");
        const struct ir_inst *value = phi->args[from->index];
        check_visible(validator, phi, value);
        require(validator, phi, value->bits == phi->bits && value->components == 1,
                "a phi takes scalars of its own size");
    }
}

static void check_jump(const struct validator *validator, const struct ir_inst *jump)
{
    const struct ir_inst *owner =
        jump->op == IR_LEAVE ? jump->block->owner : ir_enclosing_loop(jump->block);
    if (!owner) {
        require(validator, jump, jump->op == IR_LEAVE && !jump->target, "there is no loop here");
        return;
    }
    const struct ir_join *join = jump->op == IR_CONTINUE ? &owner->flow->head : &owner->flow->exit;
    require(validator, jump, jump->target == join && (jump->op == IR_LEAVE) == (owner->op == IR_IF),
            "a jump must lead to the innermost join of its kind");
    check_edge(validator, jump, join);
}

static void check_operation(const struct validator *validator, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_PHI:
    case IR_CONSTANT:
    case IR_UNDEFINED: reject(validator, inst, "this does not belong in a block");
    case IR_IF:
    case IR_TERMINATE:
    case IR_DEMOTE:
        require(validator, inst, inst->args[0]->bits == 1, "a condition is a boolean");
        break;
    case IR_EXTRACT:
        require(validator, inst,
                inst->index < inst->args[0]->components && inst->bits == inst->args[0]->bits,
                "no such component");
        break;
    case IR_LOAD_LOCAL:
    case IR_STORE_LOCAL: check_local(validator, inst); break;
    case IR_STORE_OUTPUT:
        require(validator, inst, !inst->block->owner && inst->index < IR_SLOT_COUNT,
                "an output is stored to a slot, from the outermost block");
        break;
    default: break;
    }
}

static void check_inst(const struct validator *validator, const struct ir_inst *inst)
{
    const struct ir_op_info *info = &ir_ops[inst->op];
    require(validator, inst, info->arg_count < 0 || inst->arg_count == (uint32_t)info->arg_count,
            "wrong number of operands");
    require(validator, inst, (inst->bits == 0) == (info->result == IR_RESULT_NONE),
            "a result must have a size");
    require(validator, inst, ir_has_trait(inst, IR_ENDS_BLOCK) == !inst->next,
            "a block ends at its one jump");
    const bool may_omit =
        inst->arg_count == IR_IMAGE_OPERAND_COUNT || ir_has_trait(inst, IR_VARIES);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (inst->args[i] || i == 0 || !may_omit)
            check_visible(validator, inst, inst->args[i]);

    check_operation(validator, inst);
    if (ir_has_trait(inst, IR_ARITHMETIC))
        check_arithmetic(validator, inst);
    if (ir_has_trait(inst, IR_ENDS_BLOCK))
        check_jump(validator, inst);
}

static void set_visible(const struct validator *validator, const struct ir_block *block,
                        bool visible)
{
    IR_FOR_EACH (inst, block) {
        require(validator, inst, inst->block == block && !inst->replacement,
                "an instruction must know its block");
        validator->visible[inst->id] = visible;
        if (ir_block_count(inst))
            set_visible(validator, &inst->flow->exit.phis, visible);
    }
}

static void check_join(const struct validator *validator, const struct ir_join *join)
{
    FOR_EACH (edge, join->edges)
        require(validator, *edge, (*edge)->block != NULL, "a removed jump is no edge");
}

static void check_block(const struct validator *validator, const struct ir_block *block)
{
    IR_FOR_EACH (inst, block) {
        check_inst(validator, inst);
        validator->visible[inst->id] = true;
        if (!ir_block_count(inst))
            continue;
        const struct ir_flow *flow = inst->flow;
        if (inst->op == IR_LOOP)
            check_edge(validator, inst, &flow->head);
        check_join(validator, &flow->head);
        check_join(validator, &flow->exit);
        set_visible(validator, &flow->head.phis, true);
        for (uint32_t i = 0; i < ir_block_count(inst); i++) {
            require(validator, inst, flow->blocks[i].first != NULL, "a block ends at its one jump");
            check_block(validator, &flow->blocks[i]);
        }
        set_visible(validator, &flow->head.phis, false);
        set_visible(validator, &flow->exit.phis, true);
    }
    set_visible(validator, block, false);
}

void ir_validate(const struct ir_shader *shader)
{
    const struct validator validator = {shader, NEW_ARRAY(shader->scratch, bool, shader->id_count)};
    check_block(&validator, &shader->body);
}
