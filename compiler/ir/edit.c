/* Replacing, moving and deleting instructions while keeping joins and their phis in step. */
#include "compiler/ir/edit.h"

void ir_replace(struct ir_inst *old, struct ir_inst *value)
{
    old->replacement = value;
    value->use_count += old->use_count;
    ir_remove(old);
}

static void resolve_args(struct ir_inst *inst, void *context)
{
    (void)context;
    ir_resolve_args(inst);
}

void ir_resolve_all(struct ir_shader *shader)
{
    ir_visit(&shader->body, resolve_args, NULL);
}

void ir_move(struct ir_inst *inst, struct ir_block *block, struct ir_inst *before)
{
    ir_remove(inst);
    ir_insert(block, before, inst);
}

void ir_move_range(struct ir_inst *first, const struct ir_inst *end, struct ir_block *block,
                   struct ir_inst *before)
{
    for (struct ir_inst *inst = first, *next; inst != end; inst = next) {
        next = inst->next;
        ir_move(inst, block, before);
    }
}

void ir_delete_range(struct ir_inst *first, const struct ir_inst *end)
{
    for (struct ir_inst *inst = first, *next; inst != end; inst = next) {
        next = inst->next;
        for (uint32_t i = 0; i < ir_block_count(inst); i++)
            ir_delete_range(inst->flow->blocks[i].first, NULL);
        if (ir_has_trait(inst, IR_ENDS_BLOCK) && inst->target)
            ir_remove_edge(inst);
        ir_remove(inst);
    }
}

struct ir_inst *ir_add_phi(struct ir_shader *shader, struct ir_join *join, uint32_t bits)
{
    struct ir_inst *phi = ir_new_inst(shader, IR_PHI, ir_phi_capacity(join->edges.count));
    struct ir_inst *undefined = ir_undefined(shader, bits);
    phi->bits = (uint8_t)bits;
    phi->line = join->phis.owner->line;
    phi->arg_count = join->edges.count;
    for (uint32_t i = 0; i < phi->arg_count; i++)
        phi->args[i] = undefined;
    ir_insert(&join->phis, NULL, phi);
    return phi;
}

void ir_add_edge(struct ir_shader *shader, struct ir_join *join, struct ir_inst *jump)
{
    const uint32_t count = join->edges.count;
    jump->target = join;
    jump->index = count;
    PUSH(shader->arena, join->edges, jump);
    IR_FOR_EACH (phi, &join->phis) {
        if (count == ir_phi_capacity(count)) {
            struct ir_inst **args = NEW_ARRAY(shader->arena, struct ir_inst *, 2 * count);
            phi->args = memcpy(args, phi->args, count * sizeof *args);
        }
        phi->args[phi->arg_count++] = ir_undefined(shader, phi->bits);
    }
}

void ir_remove_edge(struct ir_inst *jump)
{
    struct ir_join *join = jump->target;
    struct ir_inst *last = join->edges.items[--join->edges.count];
    join->edges.items[jump->index] = last;
    last->index = jump->index;
    IR_FOR_EACH (phi, &join->phis)
        phi->args[jump->index] = phi->args[--phi->arg_count];
    jump->target = NULL;
}

struct ir_block *ir_scope_of(const struct ir_inst *value)
{
    if (value->op != IR_PHI)
        return value->block;
    const struct ir_inst *owner = value->block->owner;
    return value->block == &owner->flow->head.phis ? &owner->flow->blocks[IR_BODY] : owner->block;
}

bool ir_is_inside(const struct ir_block *block, const struct ir_inst *owner)
{
    for (; block && block != owner->block && block->owner; block = block->owner->block)
        if (block->owner == owner)
            return true;
    return false;
}

struct ir_inst *ir_enclosing_loop(const struct ir_block *block)
{
    while (block->owner && block->owner->op != IR_LOOP)
        block = block->owner->block;
    return block->owner;
}

uint32_t ir_nesting(const struct ir_block *block)
{
    uint32_t depth = 0;
    for (; block->owner; block = block->owner->block)
        depth++;
    return depth;
}
