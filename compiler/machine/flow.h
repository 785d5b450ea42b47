/* The two flow graphs of the machine IR, as lists. */
#ifndef GCNSIM_COMPILER_MACHINE_FLOW_H
#define GCNSIM_COMPILER_MACHINE_FLOW_H

#include "compiler/machine/machine.h"

enum flow_graph { WAVE_GRAPH, LANE_GRAPH };

/* The index of the first of the branches that end the block, or the count. */
uint32_t first_branch(const struct mir_block *block);

/* Whether the wave can run off the end of the block into the next. */
bool falls_through(const struct mir_block *block);

/* For each block, the indices of its neighbours: ends[first[block]] up to ends[first[block + 1]].
 */
struct edges {
    uint32_t *first, *ends;
};

struct edges find_predecessors(const struct mir_program *program, struct arena *arena,
                               enum flow_graph graph);

/* A forward analysis along the wave's graph, for state that only grows where paths join. */
struct forward_analysis {
    size_t state_size; /* the wave starts with a zeroed state */
    /* Adds `from` to `into`, and returns whether that changed it. */
    bool (*join)(void *into, const void *from);
    /* Carries the state across a block. If `rewrite` is set the state is final, and the block may
     * be changed in ways that leave the state after it the same. */
    void (*cross)(struct mir_program *program, struct mir_block *block, void *state, bool rewrite);
};

/* Finds the state at the start of every block, then has each rewritten once. One that the wave
 * cannot reach is still encoded, so it is rewritten too, from a zeroed state. */
void analyse_forwards(struct mir_program *program, const struct forward_analysis *analysis);

#endif
