#include "compiler/machine/flow.h"

#include <string.h>

#include "base/bits.h"

bool falls_through(const struct mir_block *block)
{
    if (!block->insts.count || LAST(block->insts)->kind != MIR_HARDWARE)
        return true;
    const enum gcn_op last = LAST(block->insts)->gcn.op;
    return last != OP_s_branch && last != OP_s_endpgm && last != OP_s_setpc_b64;
}

mir_block_list *find_successors(const struct mir_program *program, struct arena *arena,
                                enum flow_graph graph)
{
    mir_block_list *lists = NEW_ARRAY(arena, mir_block_list, program->blocks.count);
    for (uint32_t index = 0; index < program->blocks.count; index++) {
        const struct mir_block *block = program->blocks.items[index];
        if (graph == LANE_GRAPH) {
            lists[index] = block->lane_successors;
            continue;
        }
        /* Waits and hazard cures may stand between the branches at the end. */
        FOR_EACH (inst, block->insts) {
            if ((*inst)->target)
                PUSH(arena, lists[index], (*inst)->target);
        }
        if (falls_through(block) && index + 1 < program->blocks.count)
            PUSH(arena, lists[index], program->blocks.items[index + 1]);
    }
    return lists;
}

mir_block_list *find_predecessors(const struct mir_program *program, struct arena *arena,
                                  enum flow_graph graph)
{
    const mir_block_list *successors = find_successors(program, arena, graph);
    mir_block_list *lists = NEW_ARRAY(arena, mir_block_list, program->blocks.count);
    FOR_EACH (block, program->blocks) {
        FOR_EACH (successor, successors[(*block)->index])
            PUSH(arena, lists[(*successor)->index], *block);
    }
    return lists;
}

void analyse_forwards(struct mir_program *program, const struct forward_analysis *analysis)
{
    struct arena *arena = program->arena;
    const uint32_t count = program->blocks.count;
    const size_t size = analysis->state_size;
    const mir_block_list *successors = find_successors(program, arena, WAVE_GRAPH);
    void **at_start = NEW_ARRAY(arena, void *, count);
    bool *stale = NEW_ARRAY(arena, bool, count);
    void *state = arena_allocate(arena, 1, size, _Alignof(max_align_t));

    at_start[0] = arena_copy(arena, state, size);
    stale[0] = successors[0].count > 0;
    /* Going back to the earliest stale block settles a loop before the code after it is seen. */
    for (uint32_t index = 0, next; index < count; index = next) {
        next = index + 1;
        if (!stale[index])
            continue;
        stale[index] = false;
        memcpy(state, at_start[index], size);
        analysis->cross(program, program->blocks.items[index], state, false);
        FOR_EACH (successor, successors[index]) {
            const uint32_t to = (*successor)->index;
            if (!at_start[to])
                at_start[to] = arena_copy(arena, state, size);
            else if (!analysis->join(at_start[to], state))
                continue;
            stale[to] = successors[to].count > 0;
            next = MIN(next, to);
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        if (at_start[index])
            analysis->cross(program, program->blocks.items[index], at_start[index], true);
    }
}
