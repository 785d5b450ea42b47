/* Removes instructions whose results nothing needs. A unit counts as needed everywhere if it is
 * needed anywhere, which loses little: most are written once.
 *
 * The walk goes backwards, so it nearly always knows on meeting an instruction that it is needed.
 * The others become suspects, which a use that turns up later can still clear. */
#include "compiler/machine/effects.h"
#include "compiler/machine/liveness.h"

struct suspect {
    struct mir_block *block;
    uint32_t index;
    struct suspect *scc_writer; /* whose SCC this reads, if that is a suspect in the same block */
    bool reads_incoming_scc, cleared;
};

struct writer {
    struct suspect *suspect;
    const struct writer *next;
};

typedef ARRAY(struct suspect *) suspect_list;

struct sweep {
    struct arena *arena;
    struct units units;
    bool *is_needed;               /* of each unit */
    const struct writer **writers; /* the suspects that write each */
    suspect_list suspects, worklist;

    /* Who reads the SCC that there is at this point of the walk. */
    bool scc_is_needed;
    suspect_list scc_readers;
};

/* One more unit stands for the SCC that leaves any block. */
static uint32_t scc_unit(const struct sweep *sweep)
{
    return sweep->units.count;
}

static void clear(struct sweep *sweep, struct suspect *suspect)
{
    if (suspect && !suspect->cleared) {
        suspect->cleared = true;
        PUSH(sweep->arena, sweep->worklist, suspect);
    }
}

static void need_unit(struct sweep *sweep, uint32_t unit)
{
    if (sweep->is_needed[unit])
        return;
    sweep->is_needed[unit] = true;
    for (const struct writer *writer = sweep->writers[unit]; writer; writer = writer->next)
        clear(sweep, writer->suspect);
}

static void need_sources(struct sweep *sweep, const struct mir_inst *inst)
{
    for (uint32_t i = 0; i < MIR_MAX_READS; i++) {
        const struct mir_operand source = mir_read(inst, i);
        for (uint32_t part = 0; part < unit_count(source); part++)
            need_unit(sweep, first_unit(&sweep->units, source) + part);
    }
}

static bool writes_needed_unit(const struct sweep *sweep, const struct mir_inst *inst)
{
    for (const struct mir_operand *dst = inst->dst; dst < inst->dst + MIR_MAX_DST; dst++) {
        for (uint32_t part = 0; part < unit_count(*dst); part++) {
            if (sweep->is_needed[first_unit(&sweep->units, *dst) + part])
                return true;
        }
    }
    return false;
}

static void add_writer(struct sweep *sweep, uint32_t unit, struct suspect *suspect)
{
    struct writer *writer = NEW(sweep->arena, struct writer);
    *writer = (struct writer){suspect, sweep->writers[unit]};
    sweep->writers[unit] = writer;
    if (sweep->is_needed[unit])
        clear(sweep, suspect);
}

static struct suspect *add_suspect(struct sweep *sweep, struct mir_block *block, uint32_t index)
{
    struct suspect *suspect = NEW(sweep->arena, struct suspect);
    *suspect = (struct suspect){.block = block, .index = index};
    const struct mir_inst *inst = block->insts.items[index];
    for (const struct mir_operand *dst = inst->dst; dst < inst->dst + MIR_MAX_DST; dst++) {
        for (uint32_t part = 0; part < unit_count(*dst); part++)
            add_writer(sweep, first_unit(&sweep->units, *dst) + part, suspect);
    }
    return *PUSH(sweep->arena, sweep->suspects, suspect);
}

/* `writer` is null if it is needed anyway. */
static void meet_scc_writer(struct sweep *sweep, struct suspect *writer)
{
    FOR_EACH (reader, sweep->scc_readers)
        (*reader)->scc_writer = writer;
    sweep->scc_readers.count = 0;
    sweep->scc_is_needed = false;
}

static void meet_block_start(struct sweep *sweep)
{
    FOR_EACH (reader, sweep->scc_readers)
        (*reader)->reads_incoming_scc = true;
    if (sweep->scc_is_needed)
        need_unit(sweep, scc_unit(sweep));
    meet_scc_writer(sweep, NULL);
}

static void walk_block(struct sweep *sweep, struct mir_block *block)
{
    bool scc_leaves = true;
    for (uint32_t index = block->insts.count; index--;) {
        const struct mir_inst *inst = block->insts.items[index];
        prefetch_before(inst, MIR_STRIDE);
        const struct mir_effects effects = mir_effects(inst);
        const bool writes_scc = effects.writes & STATE_SCC;
        const bool needed = (effects.writes & ~(uint32_t)STATE_SCC) ||
                            (writes_scc && sweep->scc_is_needed) || writes_needed_unit(sweep, inst);
        struct suspect *suspect = needed ? NULL : add_suspect(sweep, block, index);
        if (needed)
            need_sources(sweep, inst);

        if (writes_scc && scc_leaves && suspect)
            add_writer(sweep, scc_unit(sweep), suspect);
        if (writes_scc)
            meet_scc_writer(sweep, suspect);
        scc_leaves &= !writes_scc;
        if ((effects.reads & STATE_SCC) && suspect)
            PUSH(sweep->arena, sweep->scc_readers, suspect);
        sweep->scc_is_needed |= (effects.reads & STATE_SCC) && needed;
    }
    meet_block_start(sweep);
}

/* Only between blocks, when each suspect's source of SCC is known. */
static void follow_cleared(struct sweep *sweep)
{
    while (sweep->worklist.count) {
        const struct suspect *suspect = sweep->worklist.items[--sweep->worklist.count];
        need_sources(sweep, suspect->block->insts.items[suspect->index]);
        clear(sweep, suspect->scc_writer);
        if (suspect->reads_incoming_scc)
            need_unit(sweep, scc_unit(sweep));
    }
}

static void close_gaps(mir_inst_list *insts)
{
    uint32_t kept = 0;
    FOR_EACH (inst, *insts) {
        if (*inst)
            insts->items[kept++] = *inst;
    }
    insts->count = kept;
}

void mir_remove_dead_code(struct mir_program *program)
{
    struct arena *arena = program->scratch;
    struct sweep sweep = {.arena = arena, .units = number_units(program, arena)};
    sweep.is_needed = NEW_ARRAY(arena, bool, scc_unit(&sweep) + 1);
    sweep.writers = NEW_ARRAY(arena, const struct writer *, scc_unit(&sweep) + 1);
    for (uint32_t index = program->blocks.count; index--;) {
        walk_block(&sweep, program->blocks.items[index]);
        follow_cleared(&sweep);
    }

    /* The suspects of a block stand together. */
    struct mir_block *block = NULL;
    FOR_EACH (suspect, sweep.suspects) {
        if ((*suspect)->cleared)
            continue;
        if (block && block != (*suspect)->block)
            close_gaps(&block->insts);
        block = (*suspect)->block;
        block->insts.items[(*suspect)->index] = NULL;
    }
    if (block)
        close_gaps(&block->insts);
}
