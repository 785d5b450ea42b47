/* If-conversion: a short if whose arms only compute runs both of them, and selects.
 *
 * A derivative or a sample is never among the instructions that can be speculated, so it stays in
 * its branch, and so does everything beside it. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

/* A divergent if takes about five instructions of its own. */
enum { MAX_COST = 10, MAX_HINTED_COST = 256 };

static bool is_worth_flattening(const struct ir_inst *branch)
{
    const uint32_t limit = branch->flags & IR_FLATTEN ? MAX_HINTED_COST : MAX_COST;
    uint32_t cost = 0;
    for (uint32_t side = 0; side < 2; side++) {
        IR_FOR_EACH (inst, &branch->flow->blocks[side]) {
            ir_resolve_args(inst);
            /* An input is often read in both arms or again later, and then is read just once. */
            cost += inst->op == IR_INTERPOLATE ? 0 : ir_cost(inst);
            if (cost > limit || (inst->op != IR_LEAVE && !ir_can_speculate(inst)))
                return false;
        }
    }
    return !(branch->flags & IR_DONT_FLATTEN);
}

static void flatten(struct ir_shader *shader, struct ir_inst *branch)
{
    const struct ir_block *arms = branch->flow->blocks;
    for (uint32_t side = 0; side < 2; side++)
        ir_move_range(arms[side].first, arms[side].last, branch->block, branch);
    struct ir_builder b = ir_builder_before(shader, branch);
    IR_FOR_EACH_SAFE (phi, &branch->flow->exit.phis) {
        b.exact = phi->flags & IR_EXACT;
        ir_replace(phi, ir_op3(&b, IR_SELECT, ir_resolve(branch->args[0]),
                               ir_incoming(phi, arms[IR_THEN].last),
                               ir_incoming(phi, arms[IR_ELSE].last)));
    }
    ir_remove(branch);
}

static bool flatten_block(struct ir_shader *shader, const struct ir_block *block)
{
    bool changed = false;
    IR_FOR_EACH_SAFE (inst, block) {
        for (uint32_t i = 0; i < ir_block_count(inst); i++)
            changed |= flatten_block(shader, &inst->flow->blocks[i]);
        if (inst->op == IR_IF && is_worth_flattening(inst)) {
            flatten(shader, inst);
            changed = true;
        }
    }
    return changed;
}

bool ir_flatten_ifs(struct ir_shader *shader)
{
    const bool changed = flatten_block(shader, &shader->body);
    if (changed)
        ir_resolve_all(shader);
    return changed;
}
