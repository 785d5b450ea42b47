/* Runs the workgroups of a dispatch on every thread, yet with the result of running them in order.
 *
 * They go in rounds. In a round, each task runs a stretch of workgroups with its stores held in a
 * journal, so all see memory as the round found it. The journals are then committed in order, up to
 * the first task that failed, used an atomic, or may have read what was stored before it. From
 * there on the dispatch is left to one thread. */
#include <stdatomic.h>

#include "sim/memory/access.h"
#include "sim/pipeline/machine.h"

enum { TASKS_PER_THREAD = 40, MOST_WAVES_PER_TASK = 24 };

struct stretch {
    _Alignas(64) struct journal journal;
    struct gpu_counters counters;
    bool completed;
};

struct round {
    gpu_task *run_workgroup;
    void *context;
    uint32_t first_group, end_group, groups_per_task;
    struct stretch *stretches;
    atomic_bool hopeless;
};

struct attempt {
    struct round *round;
    struct worker *worker;
    uint32_t task;
};

static void run_stretch(void *context)
{
    const struct attempt *attempt = context;
    const struct round *round = attempt->round;
    const uint32_t first = round->first_group + attempt->task * round->groups_per_task;
    for (uint32_t i = 0; i < MIN(round->groups_per_task, round->end_group - first); i++)
        round->run_workgroup(attempt->worker, round->context, first + i);
}

/* A failure here may come of a missed store, so it counts only if it happens again in order. */
static void try_stretch(struct worker *worker, void *context, uint32_t task)
{
    struct round *round = context;
    struct stretch *stretch = &round->stretches[task];
    stretch->completed = false;
    if (atomic_load_explicit(&round->hopeless, memory_order_relaxed))
        return;
    struct memory_unit *unit = worker_wave(worker, 0)->memory_unit;
    const struct gpu_counters before = worker->counters;
    worker->counters = (struct gpu_counters){0};
    journal_reset(&stretch->journal);
    unit->journal = &stretch->journal;
    stretch->completed =
        diag_guard(&worker->diag, run_stretch, &(struct attempt){round, worker, task});
    unit->journal = NULL;
    stretch->counters = worker->counters;
    worker->counters = before;
    if (!stretch->completed) {
        diag_clear(&worker->diag);
        worker->has_fault = false;
        atomic_store_explicit(&round->hopeless, true, memory_order_relaxed);
    }
}

static void commit_stretch(struct worker *worker, void *context, uint32_t task)
{
    const struct stretch *stretch = &((const struct round *)context)->stretches[task];
    journal_commit(&stretch->journal);
    worker->counters.wave_instructions += stretch->counters.wave_instructions;
    worker->counters.waves[STAGE_COMPUTE] += stretch->counters.waves[STAGE_COMPUTE];
}

/* Returns how many tasks, from the first, it committed. */
static uint32_t commit_round(struct gpu *gpu, struct round *round, uint32_t tasks)
{
    struct extent_set stored = {0};
    enum task_order order = IN_ANY_ORDER;
    /* The other threads wait for this, so their verdicts are fetched all at once. */
    for (const struct stretch *each = round->stretches; each < round->stretches + tasks; each++) {
        __builtin_prefetch(&each->completed);
        __builtin_prefetch(&each->journal.reads);
        __builtin_prefetch(&each->journal.writes);
    }
    uint32_t sound = 0;
    for (; sound < tasks; sound++) {
        const struct stretch *stretch = &round->stretches[sound];
        if (!stretch->completed || extent_sets_meet(&stored, &stretch->journal.reads))
            break;
        if (extent_sets_meet(&stored, &stretch->journal.writes))
            order = IN_ORDER;
        if (!extent_set_absorb(&stored, &stretch->journal.writes))
            break;
    }
    run_tasks(gpu, order, sound, commit_stretch, round);
    return sound;
}

uint32_t run_workgroups_ahead(struct gpu *gpu, uint32_t groups, uint32_t waves_per_group,
                              gpu_task *run_workgroup, void *context)
{
    const uint32_t most_tasks = gpu_thread_count(gpu) * TASKS_PER_THREAD;
    if (!gpu->stretches)
        gpu->stretches = NEW_ARRAY(&gpu->arena, struct stretch, most_tasks);
    struct round round = {
        .run_workgroup = run_workgroup,
        .context = context,
        .end_group = groups,
        .groups_per_task = CLAMP(groups / most_tasks, 1, MOST_WAVES_PER_TASK / waves_per_group),
        .stretches = gpu->stretches,
    };
    while (round.first_group < groups) {
        const uint32_t left = groups - round.first_group;
        const uint32_t tasks = MIN(divide_up(left, round.groups_per_task), most_tasks);
        run_tasks(gpu, IN_ANY_ORDER, tasks, try_stretch, &round);
        const uint32_t committed = commit_round(gpu, &round, tasks);
        round.first_group += MIN(committed * round.groups_per_task, left);
        if (committed < tasks)
            break;
    }
    return round.first_group;
}

void release_journals(struct gpu *gpu)
{
    for (uint32_t i = 0; gpu->stretches && i < gpu_thread_count(gpu) * TASKS_PER_THREAD; i++)
        journal_release(&gpu->stretches[i].journal);
}
