/* The cycle engine: a clocked model of the GPU that executes waves side by side, with the same
 * wave_step() as every other engine. docs/timing.md describes the model. It runs on one thread,
 * and gives the same cycles on every run. */
#ifndef GCNSIM_SIM_CYCLE_ENGINE_H
#define GCNSIM_SIM_CYCLE_ENGINE_H

#include "sim/cycle/model.h"
#include "sim/pipeline/hooks.h"

struct cycle_engine;

/* Null, with the failure recorded, when out of memory. */
struct cycle_engine *cycle_engine_create(const struct timing_model *model, struct diag *diag);
void cycle_engine_destroy(struct cycle_engine *engine);

/* Back to cycle 0, with cold caches and an empty profile. Observers stay. Throws through `diag`. */
void cycle_engine_restart(struct cycle_engine *engine, struct diag *diag);

const struct timing_model *cycle_engine_model(const struct cycle_engine *engine);

/* For gpu_hooks.scheduler. The engine remembers programs, so it serves one GPU only. */
struct wave_scheduler cycle_engine_scheduler(struct cycle_engine *engine);

/* In place of wave_run(), for a started wave that is alone on an idle GPU: it passes its barriers,
 * and finds its code in the cache. Throws through `diag` when out of memory. */
enum wave_status cycle_engine_run_wave(struct cycle_engine *engine, struct diag *diag,
                                       struct wave *wave, uint64_t limit);

/* A wave that has left the GPU. */
struct wave_timing {
    const struct launch *launch;
    uint32_t compute_unit, simd, slot; /* `slot` tells apart the waves of one SIMD */
    uint64_t start, end;
    uint64_t work; /* the cycles that it issued for, or kept the texture unit busy */
};

/* Either may be null. `step` is called in place of wave_step(), and must call it, in the cycle in
 * which the instruction issues. It sees a load's result in its register, although the wave will not
 * until it arrives. `launch` is null under cycle_engine_run_wave(). */
struct cycle_observer {
    void (*step)(void *context, const struct launch *launch, struct wave *wave, uint64_t limit,
                 uint64_t cycle);
    void (*retired)(void *context, const struct wave_timing *timing);
    void *context;
};

void cycle_engine_observe(struct cycle_engine *engine, const struct cycle_observer *observer);

/* Called after every million or so instructions, and then with zeros when the GPU falls idle. */
typedef void cycle_progress(void *context, uint64_t cycles, uint64_t instructions);
void cycle_engine_report_progress(struct cycle_engine *engine, cycle_progress *report,
                                  void *context);

/* Why an instruction did not issue when the one before it had finished. */
enum stall {
    STALL_VMCNT, /* these four are in the order of enum gcn_counter */
    STALL_EXPCNT,
    STALL_LGKMCNT,
    STALL_VSCNT,
    STALL_DEPENDENCY, /* an interlock, or a result that is not ready */
    STALL_BRANCH,     /* counted at the branch that was taken */
    STALL_FETCH,
    STALL_BARRIER,
    STALL_VALU_BUSY, /* from here on, the unit was serving others, or its queue was full */
    STALL_SCALAR_BUSY,
    STALL_MEMORY_BUSY,
    STALL_LDS_BUSY,
    STALL_EXPORT_BUSY,
    STALL_COUNT,
};

/* Sums over all waves. A helper is a lane of EXEC that was not covered, or has been demoted. */
struct instruction_profile {
    uint64_t issues;
    uint64_t cycles; /* for which it held its wave */
    uint64_t stalls[STALL_COUNT];
    uint64_t live_lanes, helper_lanes;
    uint64_t helper_lane_cycles;
};

/* Null for an instruction that never ran. */
const struct instruction_profile *cycle_engine_profile(const struct cycle_engine *engine,
                                                       const struct wave_program *program,
                                                       uint32_t pc);

enum gpu_unit {
    UNIT_VALU,
    UNIT_SCALAR,
    UNIT_LDS,
    UNIT_TEXTURE,
    UNIT_EXPORT,
    UNIT_SCALAR_CACHE,
    UNIT_L2,
    UNIT_MEMORY,
    UNIT_FRONT_END,
    UNIT_BACK_END,
    UNIT_COUNT,
};

enum cache_kind {
    CACHE_INSTRUCTION,
    CACHE_SCALAR,
    CACHE_VECTOR,
    CACHE_ARRAY,
    CACHE_L2,
    CACHE_LAST,
    CACHE_KIND_COUNT,
};

/* Since the engine was made, up to the last wave that has retired. */
struct cycle_totals {
    uint64_t cycles;
    double utilization[UNIT_COUNT]; /* of all units of the kind, from 0 to 1 */
    uint64_t cache_accesses[CACHE_KIND_COUNT], cache_hits[CACHE_KIND_COUNT]; /* in lines */
    uint64_t lds_conflict_cycles;
    double waves_per_simd; /* resident, on average */
};

struct cycle_totals cycle_engine_totals(const struct cycle_engine *engine);

#endif
