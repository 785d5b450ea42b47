/* Turns (a b + c d) + e into (e + a b) + c d, so that every product has a sum to fold into. It is
 * the shape of a matrix times a point, and of a dot product added to anything. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

enum { MAX_CHAIN = 4 }; /* sums */

static bool is_private(const struct ir_inst *inst, enum ir_op op, const struct ir_block *block)
{
    return inst->op == op && inst->use_count == 1 && inst->block == block &&
           !(inst->flags & IR_EXACT);
}

static bool is_product(const struct ir_inst *inst, const struct ir_block *block)
{
    if (is_private(inst, IR_FNEG, block))
        inst = inst->args[0];
    return is_private(inst, IR_FMUL, block);
}

/* The sums are listed from the outermost in, and the products from the last to the first. */
struct chain {
    struct ir_inst *sums[MAX_CHAIN], *products[MAX_CHAIN];
    uint32_t length;
};

static bool find_chain(struct ir_inst *outer, struct ir_inst *rest, struct chain *chain)
{
    *chain = (struct chain){.sums = {outer}, .length = 1};
    while (chain->length < MAX_CHAIN && is_private(rest, IR_FADD, outer->block)) {
        const bool side = is_product(rest->args[1], outer->block);
        if (!is_product(rest->args[side], outer->block))
            return false;
        chain->products[chain->length - 1] = rest->args[side];
        chain->sums[chain->length++] = rest;
        rest = rest->args[!side];
    }
    chain->products[chain->length - 1] = rest;
    return chain->length > 1 && is_product(rest, outer->block);
}

static void chain_sum(struct ir_inst *outer, void *context)
{
    if (outer->op != IR_FADD || (outer->flags & IR_EXACT))
        return;
    for (uint32_t side = 0; side < 2; side++) {
        struct chain chain;
        struct ir_inst *total = outer->args[!side];
        if (is_product(total, outer->block) || !find_chain(outer, outer->args[side], &chain))
            continue;

        for (uint32_t i = chain.length; i-- > 0; total = chain.sums[i]) {
            chain.sums[i]->args[0] = total;
            chain.sums[i]->args[1] = chain.products[i];
            if (i > 0) {
                chain.sums[i]->spirv_id = 0; /* it is no longer that result */
                ir_move(chain.sums[i], outer->block, outer);
            }
        }
        *(bool *)context = true;
        return;
    }
}

bool ir_chain_sums(struct ir_shader *shader)
{
    bool changed = false;
    ir_count_uses(shader);
    ir_visit(&shader->body, chain_sum, &changed);
    return changed;
}
