/* Removes instructions whose results nothing needs. A unit counts as needed everywhere if it is
 * needed anywhere, which loses little: most are written once. */
#include "compiler/machine/effects.h"
#include "compiler/machine/liveness.h"

struct node {
    const struct mir_inst *inst;
    struct node *scc_writer; /* whose SCC this reads, if that is in the same block */
    bool needed;
};

struct writer {
    struct node *node;
    const struct writer *next;
};

struct sweep {
    struct arena *arena;
    struct units units;
    const struct writer **writers; /* of each unit; emptied once it is needed */
    ARRAY(struct node *) worklist;
};

static void need(struct sweep *sweep, struct node *node)
{
    if (node && !node->needed) {
        node->needed = true;
        PUSH(sweep->arena, sweep->worklist, node);
    }
}

static void need_writers(struct sweep *sweep, uint32_t unit)
{
    for (; sweep->writers[unit]; sweep->writers[unit] = sweep->writers[unit]->next)
        need(sweep, sweep->writers[unit]->node);
}

static void add_writer(struct sweep *sweep, uint32_t unit, struct node *node)
{
    struct writer *writer = NEW(sweep->arena, struct writer);
    *writer = (struct writer){node, sweep->writers[unit]};
    sweep->writers[unit] = writer;
}

/* One more unit stands for the SCC that leaves any block. */
static uint32_t scc_unit(const struct sweep *sweep)
{
    return sweep->units.count;
}

static struct node *index_block(struct sweep *sweep, const struct mir_block *block)
{
    struct node *nodes = NEW_ARRAY(sweep->arena, struct node, block->insts.count);
    struct node *scc_writer = NULL;
    for (uint32_t i = 0; i < block->insts.count; i++) {
        const struct mir_inst *inst = block->insts.items[i];
        nodes[i] = (struct node){.inst = inst, .scc_writer = scc_writer};
        for (const struct mir_operand *dst = inst->dst; dst < inst->dst + MIR_MAX_DST; dst++) {
            for (uint32_t part = 0; part < unit_count(*dst); part++)
                add_writer(sweep, first_unit(&sweep->units, *dst) + part, &nodes[i]);
        }
        const uint32_t writes = mir_effects(inst).writes;
        if (writes & STATE_SCC)
            scc_writer = &nodes[i];
        if (writes & ~(uint32_t)STATE_SCC)
            need(sweep, &nodes[i]);
    }
    if (scc_writer)
        add_writer(sweep, scc_unit(sweep), scc_writer);
    return nodes;
}

static void need_sources(struct sweep *sweep, const struct node *node)
{
    for (uint32_t i = 0; i < MIR_MAX_READS; i++) {
        const struct mir_operand source = mir_read(node->inst, i);
        for (uint32_t part = 0; part < unit_count(source); part++)
            need_writers(sweep, first_unit(&sweep->units, source) + part);
    }
    if (mir_effects(node->inst).reads & STATE_SCC) {
        if (node->scc_writer)
            need(sweep, node->scc_writer);
        else
            need_writers(sweep, scc_unit(sweep));
    }
}

void mir_remove_dead_code(struct mir_program *program)
{
    struct sweep sweep = {.arena = program->arena, .units = number_units(program, program->arena)};
    sweep.writers = NEW_ARRAY(sweep.arena, const struct writer *, scc_unit(&sweep) + 1);
    const struct node **nodes = NEW_ARRAY(sweep.arena, const struct node *, program->blocks.count);
    FOR_EACH (block, program->blocks)
        nodes[(*block)->index] = index_block(&sweep, *block);

    while (sweep.worklist.count)
        need_sources(&sweep, sweep.worklist.items[--sweep.worklist.count]);

    FOR_EACH (block, program->blocks) {
        mir_inst_list *insts = &(*block)->insts;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < insts->count; i++) {
            if (nodes[(*block)->index][i].needed)
                insts->items[kept++] = insts->items[i];
        }
        insts->count = kept;
    }
}
