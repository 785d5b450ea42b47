/* Notes the cycle in which each instruction of the traced waves issues. */
#include "debugger/trace/issues.h"

#include "driver/device/simulator/simulator.h"

/* Waves that start after this many have been noted get no cycles. */
enum { MAX_NOTED_ISSUES = 16 << 20 };

struct recorder {
    struct session *session;
    uint32_t end;
    const struct gcnsim_wave_filter *filter;
    struct map lists;
    uint64_t noted;
};

static void note_issue(void *context, const struct launch *launch, struct wave *wave,
                       uint64_t limit, uint64_t cycle)
{
    struct recorder *recorder = context;
    struct arena *arena = recorder->lists.arena;
    arena->diag = wave_runner_diag(launch);
    if (wave->state.instructions == 0 && recorder->noted < MAX_NOTED_ISSUES &&
        filter_takes(recorder->filter, launch))
        *map_slot(&recorder->lists, &launch->id, sizeof launch->id) = NEW(arena, issue_list);
    issue_list *list = map_find(&recorder->lists, &launch->id, sizeof launch->id);
    if (list && list->count < MAX_TRACE_STEPS) {
        PUSH(arena, *list, (struct issue){wave->state.pc, cycle});
        recorder->noted++;
    }
    wave_step(wave, limit);
}

static void run_scene(void *context)
{
    const struct recorder *recorder = context;
    session_run(recorder->session, recorder->end);
}

struct map record_issues(struct arena *arena, struct session *session,
                         const struct gcnsim_wave_filter *filter, uint32_t end)
{
    struct cycle_engine *clock = simulator_of(session->engine)->clock;
    struct diag *own_diag = arena->diag;
    struct recorder recorder = {session, end, filter, .lists.arena = arena};
    cycle_engine_observe(clock, &(struct cycle_observer){.step = note_issue, .context = &recorder});
    diag_guard(&session->diag, run_scene, &recorder);
    diag_clear(&session->diag);
    cycle_engine_observe(clock, NULL);
    arena->diag = own_diag;
    return recorder.lists;
}
