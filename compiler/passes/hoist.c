/* Loop-invariant motion, within a budget: what is hoisted holds a register for the whole loop.
 *
 * What feeds a derivative stays, so that a shader that computes it in a divergent loop still shows
 * what is wrong with that. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

enum { VGPR_BUDGET = 4, SGPR_BUDGET = 16 };

struct hoister {
    struct ir_shader *shader;
    const bool *feeds_quads;
    const struct ir_inst **hoisted_from; /* by id */
    bool changed;
};

static bool is_invariant(const struct ir_inst *inst, const struct ir_inst *loop)
{
    IR_FOR_EACH_ARG (arg, inst)
        if (ir_scope_of(*arg) == &loop->flow->blocks[IR_BODY])
            return false;
    return true;
}

/* Uniform floats live in VGPRs too, as only the vector unit computes them. */
static bool needs_vgprs(const struct ir_inst *inst)
{
    return inst->bits > 1 && (inst->divergent || ir_has_trait(inst, IR_FLOAT_OPERANDS));
}

static int32_t dwords_of(const struct ir_inst *inst)
{
    return ir_cost(inst) ? inst->components * (inst->bits == 1 || inst->bits == 64 ? 2 : 1) : 0;
}

/* Put off until the first loop, which most shaders do not have. */
static void analyse(struct hoister *hoister)
{
    struct ir_shader *shader = hoister->shader;
    hoister->feeds_quads = ir_find_quad_inputs(shader);
    hoister->hoisted_from = NEW_ARRAY(shader->scratch, const struct ir_inst *, shader->id_count);
    ir_analyse_divergence(shader);
}

static void hoist_from(struct hoister *hoister, struct ir_inst *loop)
{
    if (!hoister->feeds_quads)
        analyse(hoister);
    int32_t left[2] = {SGPR_BUDGET, VGPR_BUDGET};
    IR_FOR_EACH_SAFE (inst, &loop->flow->blocks[IR_BODY]) {
        if (!ir_can_speculate(inst) || hoister->feeds_quads[inst->id] || !is_invariant(inst, loop))
            continue;
        int32_t after[2] = {left[0], left[1]};
        after[needs_vgprs(inst)] -= dwords_of(inst);
        IR_FOR_EACH_ARG (arg, inst)
            if ((*arg)->use_count == 1 && hoister->hoisted_from[(*arg)->id] == loop &&
                ir_cost(inst))
                after[needs_vgprs(*arg)] += dwords_of(*arg);
        if (after[0] < 0 || after[1] < 0)
            continue;
        left[0] = after[0];
        left[1] = after[1];
        ir_move(inst, loop->block, loop);
        hoister->hoisted_from[inst->id] = loop;
        hoister->changed = true;
    }
}

static void hoist_block(struct hoister *hoister, const struct ir_block *block)
{
    IR_FOR_EACH (inst, block) {
        for (uint32_t i = 0; i < ir_block_count(inst); i++)
            hoist_block(hoister, &inst->flow->blocks[i]);
        if (inst->op == IR_LOOP && ir_loop_repeats(inst))
            hoist_from(hoister, inst);
    }
}

bool ir_hoist_invariants(struct ir_shader *shader)
{
    struct hoister hoister = {.shader = shader};
    hoist_block(&hoister, &shader->body);
    return hoister.changed;
}
