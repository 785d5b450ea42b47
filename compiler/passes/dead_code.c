/* Keeps what an effect depends on, and removes the rest. An if lives while something in it does.
 * A loop always lives, since one that never ends must be seen to hang. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

enum mark { PASSED = 1, LIVE = 2 };

struct liveness {
    struct arena *arena;
    uint8_t *marks;       /* by id */
    ir_inst_list pending; /* found to be live after the walk had passed them */
    uint32_t unmarked;    /* of those that it has passed */
};

static void mark(struct liveness *liveness, struct ir_inst *inst)
{
    if (!inst || !inst->block || (liveness->marks[inst->id] & LIVE))
        return;
    if (liveness->marks[inst->id] & PASSED) {
        PUSH(liveness->arena, liveness->pending, inst);
        liveness->unmarked--;
    }
    liveness->marks[inst->id] |= LIVE;
    inst->use_count = 0;
}

static void mark_needs(struct liveness *liveness, const struct ir_inst *inst)
{
    IR_FOR_EACH_ARG (arg, inst) {
        mark(liveness, *arg);
        (*arg)->use_count++;
    }
    mark(liveness, inst->block->owner);
}

/* Backwards, so that only the values which go round a loop are met before their uses. */
static void mark_block(struct liveness *liveness, const struct ir_block *block)
{
    IR_FOR_EACH_BACKWARDS (inst, block) {
        if (ir_block_count(inst)) {
            mark_block(liveness, &inst->flow->exit.phis);
            for (uint32_t i = ir_block_count(inst); i-- > 0;)
                mark_block(liveness, &inst->flow->blocks[i]);
            mark_block(liveness, &inst->flow->head.phis);
        }
        if (ir_has_trait(inst, IR_EFFECT) && inst->op != IR_IF && inst->op != IR_LEAVE)
            mark(liveness, inst);
        liveness->marks[inst->id] |= PASSED;
        if (liveness->marks[inst->id] & LIVE)
            mark_needs(liveness, inst);
        else
            liveness->unmarked += inst->op != IR_LEAVE;
        while (liveness->pending.count)
            mark_needs(liveness, liveness->pending.items[--liveness->pending.count]);
    }
}

static void sweep(const struct liveness *liveness, struct ir_block *block)
{
    IR_FOR_EACH_SAFE (inst, block) {
        if (!(liveness->marks[inst->id] & LIVE) && inst->op != IR_LEAVE) {
            ir_delete_range(inst, inst->next);
        } else if (ir_block_count(inst)) {
            sweep(liveness, &inst->flow->head.phis);
            for (uint32_t i = 0; i < ir_block_count(inst); i++)
                sweep(liveness, &inst->flow->blocks[i]);
            sweep(liveness, &inst->flow->exit.phis);
        }
    }
}

bool ir_remove_dead_code(struct ir_shader *shader)
{
    struct liveness liveness = {
        .arena = shader->scratch,
        .marks = NEW_ARRAY(shader->scratch, uint8_t, shader->id_count),
    };
    mark_block(&liveness, &shader->body);
    if (liveness.unmarked)
        sweep(&liveness, &shader->body);
    return liveness.unmarked;
}
