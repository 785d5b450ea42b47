/* The inside of struct gpu: its threads, and how work and failures pass between them. Everything
 * in the pipeline runs under a guard, and fails by throwing. */
#ifndef GCNSIM_SIM_PIPELINE_MACHINE_H
#define GCNSIM_SIM_PIPELINE_MACHINE_H

#include <pthread.h>

#include "base/pool.h"
#include "sim/pipeline/batch.h"
#include "sim/wave/unwatched.h"

struct failure {
    uint32_t task;
    struct diag diag;
    bool has_fault;
    struct wave_id fault;
};

/* One thread's share of the GPU. */
struct worker {
    _Alignas(64) struct gpu_counters counters;
    struct gpu *gpu;
    uint32_t index;

    struct diag diag;
    bool has_fault;
    struct wave_id fault;
    struct failure lowest_failure; /* among its tasks of the set under way */

    struct arena lasting, for_batch; /* both throw through `diag` */
    struct wave *waves[MAX_WORKGROUP_WAVES];
    void *watches[MAX_WORKGROUP_WAVES][MAX_GPU_OBSERVERS]; /* what the observers made of each */
    struct memory_unit *memory_unit;
    uint8_t *lds;
    struct preamble_results preamble;
    uint32_t ring_groups; /* that a scheduler has been given places in the attribute ring for */
    double stipple_count; /* runs on from chunk to chunk of a strip, which one thread sets up */
};

typedef void gpu_task(struct worker *worker, void *context, uint32_t task);

struct task_set {
    struct gpu *gpu;
    uint32_t count;
    gpu_task *task;
    void *context;
    _Atomic uint32_t first_failure;
    bool is_pooled; /* and not yet finished */
    uint64_t start_time;
};

struct gpu {
    struct gpu_config config;
    struct gpu_hooks hooks;
    uint32_t wave_observers,
        fragment_observers; /* a bit for each of the hooks' that has the call */
    bool hooks_need_one_thread;
    struct pool *pool;
    struct worker *workers;
    struct task_set tasks;
    uint64_t parallel_nanoseconds;

    struct diag diag; /* of the command under way */
    struct arena arena, for_command, for_routes;
    struct arena for_patches, for_tessellated, for_geometry; /* see generate.h */
    pthread_mutex_t shader_lock;
    struct gpu_shader *shaders; /* a list */

    struct tiling tiling;
    struct batch batches[2];
    uint32_t filling;          /* the batch that takes new draws; the other may still be running */
    struct stretch *stretches; /* of speculation.c; null until first used */
    uint64_t draws_planned;
    uint64_t launches_submitted; /* to the scheduler */

    bool has_fault;
    struct wave_id fault;
};

enum task_order { IN_ANY_ORDER, IN_ORDER };

/* Runs tasks 0 to count - 1, and every wave that they launch. A task throws through its worker's
 * diag; the failure of the lowest task is then thrown again through the GPU's. */
void run_tasks(struct gpu *gpu, enum task_order order, uint32_t count, gpu_task *task,
               void *context);

/* The same in two halves, between which the other threads are at work. */
void start_tasks(struct gpu *gpu, enum task_order order, uint32_t count, gpu_task *task,
                 void *context);
void finish_tasks(struct gpu *gpu); /* does nothing if none are under way */

/* One of the worker's waves, and its LDS; made on first use. */
struct wave *worker_wave(struct worker *worker, uint32_t index);

/* Fills in what the waves of one stage and group of a draw share, for the first of them. */
void launch_prepare(struct launch *launch, struct worker *worker, const struct draw_plan *plan,
                    const struct stage_binding *binding, uint32_t group);

/* Executes one of the worker's started waves until it stops. */
void launch_run(const struct launch *launch, struct wave *wave);

/* Starts, runs and retires a wave, or hands it to the scheduler. */
void launch_submit(const struct launch *launch);

/* Makes `launch` that of one wave of its workgroup. */
typedef void wave_selector(struct launch *launch, uint32_t index);

/* The same as launch_submit(), for all the waves of a workgroup. */
void launch_workgroup(struct launch *launch, wave_selector *select_wave);

/* How many of the first `count` threads of its workgroup are in this wave. */
static inline uint32_t launch_lanes_of(const struct launch *launch, uint32_t count)
{
    const uint32_t lanes = shader_wave_size(launch->shader);
    return MIN(count - MIN(count, launch_wave_in_workgroup(launch) * lanes), lanes);
}

/* Fails the command, in the name of a wave. */
_Noreturn void launch_fail(const struct launch *launch, enum status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

bool attribute_ring_serves_all_threads(const struct gpu *gpu);

/* Gives memory the pattern of a fresh register. `bytes` is a multiple of 16. */
void fill_fresh(uint8_t *memory, uint32_t bytes);

/* The LDS that a pixel shader asks for, which comes before its parameters. */
static inline uint32_t extra_lds_bytes(const struct shader_registers *registers)
{
    return MIN(register_get(registers, RSRC2_EXTRA_LDS_SIZE) * LDS_SIZE_UNIT, MAX_LDS_BYTES / 2);
}

/* The parts of launch_start() and launch_retire() that depend on the stage. */
void load_vertex_inputs(const struct launch *launch, struct wave *wave, uint32_t first_vgpr);
void retire_vertex_wave(const struct launch *launch, const struct wave *wave);
SIMD_DECLARE(void, start_pixel_wave, (const struct launch *launch, struct wave *wave));
SIMD_DECLARE(void, retire_pixel_wave, (const struct launch *launch, const struct wave *wave));
void start_compute_wave(const struct launch *launch, struct wave *wave);

/* Puts a vertex that has been exported on the screen again, for another viewport. */
void move_to_viewport(const struct geometry_plan *geometry, struct vertex *vertex);

/* Starts the tasks of a batch's second step. */
void start_tiles(struct gpu *gpu, struct batch *batch, enum task_order order);

struct workgroup_grid {
    uint32_t groups, row; /* in all, and along x */
    uint32_t waves_per_group;
};

/* Runs the first of a dispatch's workgroups on all threads, and returns how many that was. */
uint32_t run_workgroups_ahead(struct gpu *gpu, const struct workgroup_grid *grid,
                              gpu_task *run_workgroup, void *context);
void release_journals(struct gpu *gpu);

/* Which of `count` workgroups or tiles a task runs. */
static inline uint32_t in_wave_order(const struct gpu *gpu, uint32_t task, uint32_t count)
{
    return gpu->config.reverses_waves ? count - 1 - task : task;
}

static inline bool is_hooked(const struct gpu *gpu)
{
    return gpu->hooks.runner.run || gpu->hooks.scheduler.submit || gpu->hooks.observer_count;
}

/* Whether the fragments of a pixel wave's tile are reported. */
static inline bool is_observed(const struct launch *launch)
{
    const struct gpu *gpu = launch->plan->gpu;
    const struct gpu_hooks *hooks = &gpu->hooks;
    return gpu->fragment_observers &&
           (!hooks->reports_one_tile ||
            launch->id.group == hooks->y / TILE_SIZE * gpu->tiling.columns + hooks->x / TILE_SIZE);
}

/* The commands. */
void queue_draw(struct gpu *gpu, const struct gpu_draw *draw);
void run_dispatch(struct gpu *gpu, const struct gpu_dispatch *dispatch);
void run_clear(struct gpu *gpu, const struct gpu_clear *clear);
void run_copy(struct gpu *gpu, const struct gpu_copy *copy);
void run_blit(struct gpu *gpu, const struct gpu_blit *blit);
void run_resolve(struct gpu *gpu, const struct gpu_resolve *resolve);

#endif
