/* Runs one wave under the checker and, if asked, records it as a trace. */
#ifndef GCNSIM_DEBUGGER_CHECK_WATCH_H
#define GCNSIM_DEBUGGER_CHECK_WATCH_H

#include "debugger/check/lane_access.h"
#include "debugger/check/tally.h"

enum { MAX_TRACE_STEPS = 1000000, MAX_TRACE_STEPS_WITH_REGISTERS = 100000 };

/* The cycle in which each instruction of a wave issued on the cycle engine. */
struct issue {
    uint32_t pc;
    uint64_t cycle;
};

typedef ARRAY(struct issue) issue_list;

struct recorded_trace {
    struct gcnsim_trace shown; /* first, so that its address leads here */
    lane_access_list accesses;
};

static inline lane_access_list trace_accesses(const struct gcnsim_trace *trace)
{
    return ((const struct recorded_trace *)trace)->accesses;
}

struct recording {
    struct arena *arena; /* of the trace; null for none */
    bool registers;
    uint32_t max_steps;
    const issue_list *issues; /* may be null */
    bool levels;              /* keep first_level() even with no trace */
    uint64_t access_lanes;    /* whose accesses a trace keeps */
};

typedef ARRAY(struct gcnsim_step *) step_list;

/* Starts zeroed, and serves one wave after another. */
struct watch {
    struct checker *checker;
    struct wave *wave;
    struct wave_place place;
    struct recording recording;

    struct gcnsim_trace *trace;
    step_list steps;
    struct access_recorder *recorder;

    /* Of the instruction under way. */
    const struct inst_facts *facts;
    struct gcnsim_step *step; /* null unless it is recorded */
    struct access_log *log;   /* null unless its levels or accesses are wanted */
    struct access_log *own_log;

    uint64_t sampled; /* the lanes that have taken a sample, and the mip level of their first */
    float first_levels[WAVE_LANES];
};

/* `arena` is for the checker, and must be the same every time. */
void watch_begin(struct watch *watch, struct arena *arena, struct wave *wave,
                 const struct wave_place *place, const struct check_launch *launch,
                 const struct recording *recording);

/* Around each wave_step(), as a gpu_observer's calls. */
void watch_before(void *context);
void watch_after(void *context);

/* The same as both around each step until the wave stops, but quicker if there is no trace. */
void watch_run(void *context, uint64_t limit);

/* The mip level of the lane's first sample; negative if it has taken none. */
static inline float first_level(const struct watch *watch, uint32_t lane)
{
    return watch->sampled >> lane & 1 ? watch->first_levels[lane] : -1;
}

/* Adds the wave's findings to the tally, and completes watch->trace if there is one. */
const struct wave_verdict *watch_end(struct watch *watch, struct tally *tally);

#endif
