/* Several plain instructions in a row can be checked as one: their inputs before, their results
 * after, and in between they run as translated code. If a float then leaves its range, the run is
 * undone, and is checked again an instruction at a time. */
#ifndef GCNSIM_SIM_CHECK_RUNS_H
#define GCNSIM_SIM_CHECK_RUNS_H

#include "sim/check/facts.h"

/* A run ends before it would need more. */
enum { MAX_RUN_INPUTS = 24 };

/* Registers that are read before the run writes them. Those that it does write come first. */
struct run_inputs {
    uint8_t count, overwritten;
    uint8_t numbers[MAX_RUN_INPUTS];
};

/* One of the instructions whose writes still count at the end. */
struct run_result {
    const struct inst_facts *facts;
    uint32_t pc, index; /* the second counts from the start of the run */
};

struct plain_run {
    uint32_t instructions, end_pc;
    uint8_t obstacles;
    bool has_vector_work;
    struct register_summary touched;
    struct run_inputs vgprs, sgprs;
    ARRAY(struct run_result) results;
};

/* Gives the first instruction of each run its `run`, and the program its `run_breaks`. */
void find_plain_runs(struct arena *arena, struct program_facts *program, struct inst_facts **at,
                     const struct wave_program *code);

#endif
