/* Finds what is wrong on any path through a shader's code, whether or not a wave takes it. Each
 * check only reports what some lane could meet if every comparison could go either way. */
#ifndef GCNSIM_SIM_CHECK_PATHS_PATHS_H
#define GCNSIM_SIM_CHECK_PATHS_PATHS_H

#include "sim/check/finding.h"
#include "sim/check/paths/graph.h"

typedef ARRAY(struct finding) path_findings;

/* At most one of each kind at an instruction. They have no lanes. */
path_findings check_paths(struct arena *arena, const struct program_facts *program);

/* Whether no wave can meet a hazard, wherever it goes. */
bool proves_no_hazard(struct arena *arena, const struct program_facts *program);

/* Sets is_awaited where it can. Returns whether no wave can miss any wait. */
bool find_awaited_accesses(struct arena *arena, const struct program_facts *program,
                           struct inst_facts **at);

/* What the checks share. */
struct path_check {
    struct arena *arena;
    const struct path_graph *graph;
    path_findings findings;
};

/* The finding of this kind at `pc`, which keeps the first cause that it was given. */
struct finding *path_report(struct path_check *check, enum finding_kind kind, uint32_t pc,
                            uint32_t cause);

void check_path_waits(struct path_check *check);
void check_path_hazards(struct path_check *check);
void check_path_masks(struct path_check *check);

#endif
