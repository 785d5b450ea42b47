/* Removes the branches that structured control flow leaves behind and the wave does not need. */
#include "compiler/machine/effects.h"
#include "compiler/machine/flow.h"

/* A taken branch costs about as much as five instructions, and every branch costs one. */
enum { MAX_CHEAP_SKIP = 6, MAX_HOPS = 8 };

static const enum gcn_op opposites[][2] = {
    {OP_s_cbranch_scc0, OP_s_cbranch_scc1},
    {OP_s_cbranch_vccz, OP_s_cbranch_vccnz},
    {OP_s_cbranch_execz, OP_s_cbranch_execnz},
};

struct tidier {
    struct mir_program *program;
    uint32_t *entries; /* how many branches lead to each block */
};

/* The first block from `index` on that holds anything, or else the last. */
static struct mir_block *landing(const struct mir_program *program, uint32_t index)
{
    while (index + 1 < program->blocks.count && !program->blocks.items[index]->insts.count)
        index++;
    return program->blocks.items[index < program->blocks.count ? index : index - 1];
}

static void thread_jumps(struct tidier *tidier)
{
    const struct mir_program *program = tidier->program;
    FOR_EACH (block, program->blocks) {
        prefetch_block(program, (*block)->index);
        for (uint32_t i = first_branch(*block); i < (*block)->insts.count; i++) {
            struct mir_inst *branch = (*block)->insts.items[i];
            branch->target = landing(program, branch->target->index);
            for (uint32_t hops = 0; hops < MAX_HOPS && branch->target->insts.count; hops++) {
                const struct mir_inst *next = branch->target->insts.items[0];
                /* The same condition holds again when nothing runs in between. */
                if (!next->target || (!mir_is(next, OP_s_branch) && next->gcn.op != branch->gcn.op))
                    break;
                branch->target = landing(program, next->target->index);
                branch->optional &= next->optional || mir_is(next, OP_s_branch);
            }
            tidier->entries[branch->target->index]++;
        }
    }
}

static void drop_last_branch(struct tidier *tidier, struct mir_block *block)
{
    tidier->entries[LAST(block->insts)->target->index]--;
    block->insts.count--;
}

static void remove_unreachable(struct tidier *tidier)
{
    bool reached = true;
    FOR_EACH (block, tidier->program->blocks) {
        reached |= tidier->entries[(*block)->index] > 0;
        if (!reached) {
            while ((*block)->insts.count && LAST((*block)->insts)->target)
                drop_last_branch(tidier, *block);
            (*block)->insts.count = 0;
        }
        reached &= falls_through(*block);
    }
}

/* Whether the branch at the end of the block jumps forwards over at most `most` instructions, all
 * of them plain arithmetic. */
static bool skips_at_most(const struct mir_program *program, const struct mir_block *block,
                          uint32_t most)
{
    const uint32_t target = LAST(block->insts)->target->index;
    uint32_t skipped = 0;
    for (uint32_t index = block->index + 1; index < target; index++) {
        MIR_FOR_EACH (inst, program->blocks.items[index]) {
            const enum gcn_op op = inst->gcn.op;
            const bool plain = gcn_op_is_valu(op) ? !gcn_op_is(op, GCN_SCALAR_DST)
                                                  : gcn_op_info(op)->cost <= GCN_COST_SALU_SLOW;
            if (++skipped > most || inst->kind != MIR_HARDWARE || !plain)
                return false;
        }
    }
    return target > block->index;
}

/* A conditional branch over a lone jump becomes the opposite branch to the jump's target. */
static void invert_over_jump(struct tidier *tidier, struct mir_block *block)
{
    const struct mir_program *program = tidier->program;
    const uint32_t count = block->insts.count;
    struct mir_inst *branch = LAST(block->insts);
    struct mir_block *jumper = block;
    if (mir_is(branch, OP_s_branch) && count > 1 && block->insts.items[count - 2]->target) {
        branch = block->insts.items[count - 2];
    } else {
        jumper = landing(program, block->index + 1);
        for (uint32_t index = block->index + 1; index <= jumper->index; index++) {
            if (tidier->entries[index])
                return;
        }
        if (jumper == block || jumper->insts.count != 1 ||
            !mir_is(LAST(jumper->insts), OP_s_branch))
            return;
    }
    if (jumper->index + 1 == program->blocks.count ||
        landing(program, branch->target->index) != landing(program, jumper->index + 1))
        return;
    for (uint32_t i = 0; i < 2 * COUNT_OF(opposites); i++) {
        if (opposites[i / 2][i % 2] == branch->gcn.op) {
            tidier->entries[branch->target->index]--;
            branch->gcn.op = opposites[i / 2][1 - i % 2];
            branch->target = LAST(jumper->insts)->target;
            branch->optional = false;
            jumper->insts.count--;
            return;
        }
    }
}

void mir_tidy_branches(struct mir_program *program)
{
    struct tidier tidier = {program, NEW_ARRAY(program->scratch, uint32_t, program->blocks.count)};
    thread_jumps(&tidier);
    remove_unreachable(&tidier);
    /* Backwards, so that an outer skip is judged without the inner ones. */
    for (uint32_t index = program->blocks.count; index--;) {
        struct mir_block *block = program->blocks.items[index];
        while (block->insts.count && LAST(block->insts)->target &&
               skips_at_most(program, block, LAST(block->insts)->optional ? MAX_CHEAP_SKIP : 0))
            drop_last_branch(&tidier, block);
        if (block->insts.count && LAST(block->insts)->target)
            invert_over_jump(&tidier, block);
    }
}
