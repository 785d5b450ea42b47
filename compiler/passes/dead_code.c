/* Keeps what an effect depends on, and removes the rest. An if lives while something in it does.
 * A loop always lives, since one that never ends must be seen to hang. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

struct liveness {
    struct arena *arena;
    bool *live; /* by id */
    ir_inst_list pending;
    bool changed;
};

static void mark(struct liveness *liveness, struct ir_inst *inst)
{
    if (inst && inst->block && !liveness->live[inst->id]) {
        liveness->live[inst->id] = true;
        inst->use_count = 0;
        PUSH(liveness->arena, liveness->pending, inst);
    }
}

static void mark_effects(struct ir_inst *inst, void *context)
{
    struct liveness *liveness = context;
    if (!ir_has_trait(inst, IR_EFFECT) || inst->op == IR_IF || inst->op == IR_LEAVE)
        return;
    mark(liveness, inst);
    while (liveness->pending.count) {
        const struct ir_inst *needed = liveness->pending.items[--liveness->pending.count];
        IR_FOR_EACH_ARG (arg, needed) {
            mark(liveness, *arg);
            (*arg)->use_count++;
        }
        mark(liveness, needed->block->owner);
    }
}

static void sweep(struct liveness *liveness, struct ir_block *block)
{
    IR_FOR_EACH_SAFE (inst, block) {
        if (!liveness->live[inst->id] && inst->op != IR_LEAVE) {
            ir_delete_range(inst, inst->next);
            liveness->changed = true;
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
        .live = NEW_ARRAY(shader->scratch, bool, shader->id_count),
    };
    ir_visit(&shader->body, mark_effects, &liveness);
    sweep(&liveness, &shader->body);
    return liveness.changed;
}
