/* Notes the cycle in which each instruction of the traced waves issues. */
#include "debugger/check/issue_cycles.h"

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
    arena->diag = launch_diag(launch);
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
    struct recorder *recorder = context;
    const struct observer observer = {
        .cycles = &(struct cycle_observer){.step = note_issue, .context = recorder}};
    session_run_span(recorder->session, (struct command_span){0, recorder->end},
                     (struct observers){&observer, 1});
}

struct map record_issues(struct arena *arena, struct session *session,
                         const struct gcnsim_wave_filter *filter, uint32_t end)
{
    struct diag *own_diag = arena->diag;
    struct recorder recorder = {session, end, filter, .lists.arena = arena};
    diag_guard(&session->diag, run_scene, &recorder);
    diag_clear(&session->diag);
    arena->diag = own_diag;
    return recorder.lists;
}
