#include "compiler/machine/flow.h"

#include <string.h>

#include "base/bits.h"

uint32_t first_branch(const struct mir_block *block)
{
    uint32_t index = block->insts.count;
    while (index && block->insts.items[index - 1]->target)
        index--;
    return index;
}

bool falls_through(const struct mir_block *block)
{
    if (!block->insts.count || LAST(block->insts)->kind != MIR_HARDWARE)
        return true;
    const enum gcn_op last = LAST(block->insts)->gcn.op;
    return last != OP_s_branch && last != OP_s_endpgm && last != OP_s_setpc_b64;
}

/* Another branch, or a wait or NOP on its behalf. */
static bool may_follow_branch(const struct mir_inst *inst)
{
    return inst->target ||
           (inst->kind == MIR_HARDWARE && gcn_op_info(inst->gcn.op)->cost == GCN_COST_INTERNAL);
}

static struct edges find_successors(const struct mir_program *program, struct arena *arena,
                                    enum flow_graph graph)
{
    const uint32_t count = program->blocks.count;
    uint32_t *first = NEW_ARRAY(arena, uint32_t, count + 1);
    ARRAY(uint32_t) ends = {NEW_ARRAY(arena, uint32_t, 2 * count), .capacity = 2 * count};
    for (uint32_t index = 0; index < count; first[++index] = ends.count) {
        const struct mir_block *block = program->blocks.items[index];
        prefetch_block(program, index);
        if (graph == LANE_GRAPH) {
            FOR_EACH (successor, block->lane_successors)
                PUSH(arena, ends, (*successor)->index);
            continue;
        }
        for (uint32_t i = block->insts.count; i-- && may_follow_branch(block->insts.items[i]);) {
            if (block->insts.items[i]->target)
                PUSH(arena, ends, block->insts.items[i]->target->index);
        }
        if (falls_through(block) && index + 1 < count)
            PUSH(arena, ends, index + 1);
    }
    return (struct edges){first, ends.items};
}

struct edges find_predecessors(const struct mir_program *program, struct arena *arena,
                               enum flow_graph graph)
{
    const uint32_t count = program->blocks.count;
    const struct edges out = find_successors(program, arena, graph);
    const struct edges in = {NEW_ARRAY(arena, uint32_t, count + 1),
                             NEW_ARRAY(arena, uint32_t, out.first[count])};
    /* Each block's `first` starts at the end of its edges, and comes down as they are filled in. */
    for (uint32_t edge = 0; edge < out.first[count]; edge++)
        in.first[out.ends[edge]]++;
    for (uint32_t index = 0; index < count; index++)
        in.first[index + 1] += in.first[index];
    for (uint32_t index = 0; index < count; index++) {
        for (uint32_t edge = out.first[index]; edge < out.first[index + 1]; edge++)
            in.ends[--in.first[out.ends[edge]]] = index;
    }
    return in;
}

struct forward_run {
    struct mir_program *program;
    const struct forward_analysis *analysis;
    struct edges successors;
    void **at_start; /* of each block that has been reached and not yet rewritten */
    bool *stale;
    ARRAY(void *) spare_states;
};

static void *initial_state(const struct forward_run *run)
{
    return arena_allocate(run->program->scratch, 1, run->analysis->state_size,
                          _Alignof(max_align_t));
}

static void *copy_state(struct forward_run *run, const void *state)
{
    const size_t size = run->analysis->state_size;
    if (!run->spare_states.count)
        return arena_copy(run->program->scratch, state, size);
    return memcpy(run->spare_states.items[--run->spare_states.count], state, size);
}

/* Crosses a block with `state`, which is then spare. Returns the earliest block made stale. */
static uint32_t cross_block(struct forward_run *run, uint32_t index, void *state, bool rewrite)
{
    run->analysis->cross(run->program, run->program->blocks.items[index], state, rewrite);
    uint32_t earliest = UINT32_MAX;
    for (uint32_t edge = run->successors.first[index]; edge < run->successors.first[index + 1];
         edge++) {
        const uint32_t to = run->successors.ends[edge];
        if (rewrite && to <= index)
            continue;
        if (!run->at_start[to])
            run->at_start[to] = copy_state(run, state);
        else if (!run->analysis->join(run->at_start[to], state))
            continue;
        run->stale[to] = true;
        earliest = MIN(earliest, to);
    }
    PUSH(run->program->scratch, run->spare_states, state);
    return earliest;
}

/* Going back to the earliest stale block settles an inner loop before the code after it is seen. */
static void settle(struct forward_run *run, uint32_t start, uint32_t end)
{
    for (uint32_t index = start, next; index < end; index = next) {
        next = index + 1;
        if (run->stale[index]) {
            run->stale[index] = false;
            const uint32_t earliest =
                cross_block(run, index, copy_state(run, run->at_start[index]), false);
            next = MIN(next, earliest);
        }
    }
}

/* For each block, one past the last that branches back to it; or 0. */
static const uint32_t *find_loop_ends(const struct forward_run *run)
{
    const struct edges out = run->successors;
    uint32_t *ends = NEW_ARRAY(run->program->scratch, uint32_t, run->program->blocks.count);
    for (uint32_t index = 0; index < run->program->blocks.count; index++) {
        for (uint32_t edge = out.first[index]; edge < out.first[index + 1]; edge++) {
            if (out.ends[edge] <= index)
                ends[out.ends[edge]] = index + 1;
        }
    }
    return ends;
}

/* Code outside loops is crossed only once, and a block's state lasts only until it is rewritten. */
void analyse_forwards(struct mir_program *program, const struct forward_analysis *analysis)
{
    struct arena *arena = program->scratch;
    const uint32_t count = program->blocks.count;
    struct forward_run run = {
        .program = program,
        .analysis = analysis,
        .successors = find_successors(program, arena, WAVE_GRAPH),
        .at_start = NEW_ARRAY(arena, void *, count),
        .stale = NEW_ARRAY(arena, bool, count),
    };
    const uint32_t *loop_ends = find_loop_ends(&run);
    run.at_start[0] = initial_state(&run);
    for (uint32_t index = 0, settled = 0; index < count; index++) {
        if (index >= settled && loop_ends[index]) {
            settled = loop_ends[index];
            for (uint32_t inner = index; inner < settled; inner++)
                settled = MAX(settled, loop_ends[inner]);
            settle(&run, index, settled);
        }
        prefetch_block(program, index);
        if (run.at_start[index])
            cross_block(&run, index, run.at_start[index], true);
        else
            analysis->cross(program, program->blocks.items[index], initial_state(&run), true);
    }
}
