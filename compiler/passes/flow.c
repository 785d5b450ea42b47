/* Tidies control flow, from the inside out, towards this form:
 *
 * - No if has a constant or negated condition, and nothing follows what cannot be left.
 * - An if with an arm that jumps away has nothing in its other arm.
 * - A block does not jump early to where it would jump in the end; the rest is an else instead.
 * - So the loops that a switch or a return needed often have one break, at the end, and go away. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

/* Merging jumps deepens the tree and adds phis, so a long switch is left as it is. */
enum { MAX_MERGED_EDGES = 32, MAX_MERGED_NESTING = 64 };

struct tidier {
    struct ir_shader *shader;
    bool changed;
};

static bool jumps_away(const struct ir_block *block)
{
    return block->last->op != IR_LEAVE;
}

static bool is_empty(const struct ir_block *block)
{
    return block->first->op == IR_LEAVE;
}

static void replace_phis(struct ir_join *join, const struct ir_inst *edge)
{
    IR_FOR_EACH_SAFE (phi, &join->phis)
        ir_replace(phi, ir_incoming(phi, edge));
}

static void end_with_leave(struct ir_shader *shader, struct ir_block *arm)
{
    struct ir_builder b = ir_builder_at_end(shader, arm);
    b.line = arm->owner->line;
    ir_jump(&b, IR_LEAVE);
}

/* Makes the arm's code follow the if. Every lane that gets past the if must come through it. */
static void move_arm_out(struct ir_shader *shader, struct ir_block *arm)
{
    struct ir_inst *branch = arm->owner;
    if (!jumps_away(arm)) {
        replace_phis(&branch->flow->exit, arm->last);
        ir_move_range(arm->first, arm->last, branch->block, branch->next);
        return;
    }
    ir_delete_range(branch->next, NULL);
    branch->flow->exit.phis = (struct ir_block){.owner = branch};
    ir_move_range(arm->first, NULL, branch->block, NULL);
    end_with_leave(shader, arm);
}

static void swap_arms(struct ir_inst *branch)
{
    struct ir_block *then = &branch->flow->blocks[IR_THEN], *other = &branch->flow->blocks[IR_ELSE];
    struct ir_inst *first_of_other = other->first;
    ir_move_range(then->first, NULL, other, first_of_other);
    ir_move_range(first_of_other, NULL, then, NULL);
}

/* Turns an arm that only kills into a conditional kill before the if. */
static bool hoist_kill(struct ir_shader *shader, struct ir_inst *branch, uint32_t side)
{
    struct ir_inst *kill = branch->flow->blocks[side].first;
    if ((kill->op != IR_TERMINATE && kill->op != IR_DEMOTE) || kill->next->op != IR_LEAVE)
        return false;
    struct ir_builder b = ir_builder_before(shader, branch);
    struct ir_inst *taken =
        side == IR_THEN ? branch->args[0] : ir_op1(&b, IR_INOT, branch->args[0]);
    struct ir_inst *condition = ir_resolve(kill->args[0]);
    const bool kills_all = ir_is_value(condition, true);
    kill->args[0] = kills_all ? taken : ir_op2(&b, IR_IAND, taken, condition);
    ir_move(kill, branch->block, branch);
    if (kills_all && kill->op == IR_TERMINATE)
        branch->args[0] = ir_bool(&b, side == IR_ELSE);
    return true;
}

static bool tidy_if(struct ir_shader *shader, struct ir_inst *branch)
{
    struct ir_block *arms = branch->flow->blocks;
    bool changed = false;
    if (branch->args[0]->op == IR_INOT) {
        branch->args[0] = ir_resolve(branch->args[0]->args[0]);
        swap_arms(branch);
        changed = true;
    }
    if (!ir_is_constant(branch->args[0]))
        changed |= hoist_kill(shader, branch, IR_THEN) || hoist_kill(shader, branch, IR_ELSE);
    if (ir_is_constant(branch->args[0])) {
        move_arm_out(shader, &arms[branch->args[0]->value ? IR_THEN : IR_ELSE]);
        ir_delete_range(branch, branch->next);
        return true;
    }
    for (uint32_t side = 0; side < 2; side++) {
        if (jumps_away(&arms[side]) && (!is_empty(&arms[!side]) || branch->flow->exit.phis.first)) {
            move_arm_out(shader, &arms[!side]);
            return true;
        }
    }
    return changed;
}

/* if c { A; break }  B; break    becomes    if c { A } else { B }  break */
static void merge_jumps(struct ir_shader *shader, struct ir_inst *branch, uint32_t side)
{
    struct ir_block *early = &branch->flow->blocks[side], *late = &branch->flow->blocks[!side];
    struct ir_inst *early_jump = early->last, *late_jump = branch->block->last;
    ir_move_range(branch->next, late_jump, late, late->last);
    ir_remove(early_jump);
    end_with_leave(shader, early);
    IR_FOR_EACH (phi, &late_jump->target->phis) {
        struct ir_inst *first = ir_incoming(phi, early_jump), *second = ir_incoming(phi, late_jump);
        if (first == second)
            continue;
        struct ir_inst *merged = ir_add_phi(shader, &branch->flow->exit, phi->bits);
        merged->args[early->last->index] = first;
        merged->args[late->last->index] = second;
        phi->args[late_jump->index] = merged;
    }
    ir_remove_edge(early_jump);
}

static bool merge_early_jumps(struct ir_shader *shader, struct ir_block *block)
{
    const struct ir_join *target = block->last->target;
    if (!jumps_away(block) || target->edges.count > MAX_MERGED_EDGES ||
        ir_nesting(block) > MAX_MERGED_NESTING)
        return false;
    bool changed = false;
    for (struct ir_inst *inst = block->last; inst; inst = inst->previous) {
        for (uint32_t side = 0; inst->op == IR_IF && side < 2; side++) {
            const struct ir_block *arms = inst->flow->blocks;
            if (arms[side].last->target == target && is_empty(&arms[!side]) &&
                !inst->flow->exit.phis.first) {
                merge_jumps(shader, inst, side);
                changed = true;
            }
        }
    }
    return changed;
}

static bool tidy_loop(struct ir_inst *loop)
{
    struct ir_flow *flow = loop->flow;
    struct ir_block *body = &flow->blocks[IR_BODY];
    if (ir_loop_repeats(loop))
        return false;
    const bool had_phis = flow->head.phis.first;
    replace_phis(&flow->head, loop);
    if (flow->exit.edges.count > 1)
        return had_phis;
    replace_phis(&flow->exit, body->last);
    ir_move_range(body->first, body->last, loop->block, loop);
    ir_remove(loop);
    return true;
}

/* No lane runs what follows, so it goes, and the block ends in the cheapest way. */
static bool cut_after(struct ir_shader *shader, struct ir_inst *inst)
{
    struct ir_block *block = inst->block;
    struct ir_inst *jump = block->last;
    const bool can_leave = block->owner && block->owner->op == IR_IF && jumps_away(block);
    if (!block->owner || (inst->next == jump && !can_leave))
        return false;
    ir_delete_range(inst->next, can_leave ? NULL : jump);
    if (can_leave)
        end_with_leave(shader, block);
    IR_FOR_EACH (phi, &block->last->target->phis)
        phi->args[block->last->index] = ir_undefined(shader, phi->bits);
    return true;
}

static void tidy_block(struct tidier *tidier, struct ir_block *block)
{
    struct ir_shader *shader = tidier->shader;
    IR_FOR_EACH (inst, block) {
        for (uint32_t i = 0; i < ir_block_count(inst); i++)
            tidy_block(tidier, &inst->flow->blocks[i]);
        if (inst->op == IR_TERMINATE && ir_is_value(ir_resolve(inst->args[0]), true))
            tidier->changed |= cut_after(shader, inst);
    }
    /* Backwards, so that code moved out of an arm is not looked at twice. */
    for (struct ir_inst *inst = block->last->previous, *previous; inst; inst = previous) {
        previous = ir_previous_in_walk(inst);
        ir_resolve_args(inst);
        if (inst->op == IR_IF)
            tidier->changed |= tidy_if(shader, inst);
        else if (inst->op == IR_LOOP)
            tidier->changed |= tidy_loop(inst);
    }
    tidier->changed |= merge_early_jumps(shader, block);
}

bool ir_simplify_flow(struct ir_shader *shader)
{
    struct tidier tidier = {.shader = shader};
    tidy_block(&tidier, &shader->body);
    if (tidier.changed)
        ir_resolve_all(shader);
    return tidier.changed;
}
