/* The ways into the pipeline: one executor, which may replace the fast engine, and any number of
 * observers. None costs anything when it is off.
 *
 * The waves of a command depend only on that command and on memory, so a wave_id names the same
 * wave in every run: to replay one, run the command again with an observer that waits for it. */
#ifndef GCNSIM_SIM_PIPELINE_HOOKS_H
#define GCNSIM_SIM_PIPELINE_HOOKS_H

#include "sim/pipeline/launch.h"

/* Executes started waves in place of wave_run(). It returns once the wave has
 * stopped, and leaves wave->exports and wave->state.status as wave_run() would. A wave that
 * stopped at a barrier comes back when its workgroup has caught up; until then other waves come in
 * other structs. `limit` is the one to pass on. It may throw through launch_diag(). */
struct wave_runner {
    void (*run)(void *context, const struct launch *launch, struct wave *wave, uint64_t limit);
    void *context;
    bool is_thread_safe;
};

/* Owns the waves in flight, as the cycle engine does. It must start every launch, and retire them
 * in the order of submission (the waves of dispatches in any order); the results are then those of
 * the fast engine. The pipeline waits before an early depth test of pixels that are in flight. It
 * drains the GPU between the vertex and pixel waves of a batch, and at the end of every command. If
 * commands overlap it only settles there, and gpu_finish() drains. */
struct wave_scheduler {
    void (*submit)(void *context, const struct launch *launch, uint64_t limit); /* copies it */
    void (*wait)(void *context, uint64_t most_unretired);
    void (*settle)(void *context); /* retires the vertex and pixel waves, which may yet run on */
    void (*drain)(void *context);
    void (*abandon)(void *context); /* a command has failed: forget every launch */
    uint32_t slots;                 /* every `slot` given to launch_start() is below this */
    void *context;
};

/* When the depth and stencil tests happen. */
enum depth_order {
    DEPTH_UNUSED,
    DEPTH_EARLY,            /* tested and written before the shader */
    DEPTH_REJECT_THEN_LATE, /* tested before the shader, tested again and written after it */
    DEPTH_LATE,
};

enum fragment_fate {
    FRAGMENT_UNCOVERED, /* a helper from the start, outside its primitive */
    FRAGMENT_FAILED_EARLY,
    FRAGMENT_KILLED, /* by the valid mask, an exported sample mask or alpha to coverage */
    FRAGMENT_FAILED_LATE,
    FRAGMENT_WRITTEN,
};

/* Colours are R, G, B, A: integers for an integer surface, otherwise the bits of floats. */
struct color_report {
    uint32_t exported[4], before[4], after[4];
};

/* One pixel of one primitive (under sample shading, one sample). Its pointers last for the call. */
struct fragment_report {
    const struct gpu_draw *draw;
    const struct primitive *primitive;
    uint32_t x, y;
    uint32_t sample; /* the one whose stored values are given: the first covered */
    enum fragment_fate fate;

    /* Null if no wave held it. A fragment with a wave is a helper if `launched` is 0. */
    const struct launch *launch;
    const struct wave *wave; /* as it ended, with its raw exports */
    uint32_t lane;

    /* Sample masks: in the primitive, past the early test, past the shader, past the late test. */
    uint8_t covered, launched, survived, written;

    enum depth_order depth_order;
    float depth; /* exported or interpolated, before any clamp */
    struct depth_stencil_change stored;

    uint32_t color_targets; /* a bit for each of `colors` that the wave exported */
    struct color_report colors[MAX_COLOR_TARGETS];
};

/* A primitive whose vertices have been shaded, before clipping and culling. */
struct primitive_report {
    const struct primitive *primitive;
    uint32_t parameters;     /* among each vertex's slots */
    enum shader_stage stage; /* the last that shaded them, or that emitted them */
    uint32_t group;          /* of its waves... */
    uint32_t ordinals[3];    /* ...and each one's place among the lanes of those waves */
    uint32_t wave_size;
    bool is_culled;    /* by an NGG shader, which need not have exported its vertices */
    struct diag *diag; /* to throw through */
    const struct draw_plan *plan;
};

/* Watches, and changes nothing. Any call may be null, and may throw through launch_diag(). */
struct gpu_observer {
    void *context;

    /* Gives what the next three are called with, or null to leave this wave alone. They need the
     * fast engine as the executor. */
    void *(*wave_started)(void *context, const struct launch *launch, struct wave *wave);
    void (*before_instruction)(void *watch);
    void (*after_instruction)(void *watch); /* may stop a wave that can be seen to hang */
    void (*wave_ended)(void *watch);

    /* Where no other observer watches the wave, this takes the place of the calls before and after
     * each instruction, and of wave_step(). It returns once the wave has stopped. */
    void (*run_alone)(void *watch, uint64_t limit);

    /* Called when a fragment's wave retires, or at once if its whole quad fails the early test. So
     * those of one draw at one pixel may come out of order: sort them by instance and primitive. */
    void (*fragment)(void *context, const struct fragment_report *fragment);

    /* It may be called from all threads, with one tile on one of them at a time. Otherwise it is
     * called on the caller's thread alone. */
    bool is_thread_safe;

    void (*primitive)(void *context, const struct primitive_report *primitive);
};

enum { MAX_GPU_OBSERVERS = 4 };

/* The tiles from `left` and `top` up to, and not including, the other two. Zeros are none. */
struct tile_span {
    uint32_t left, top, right, bottom;
};

struct gpu_hooks {
    /* The executor: a scheduler, or else a runner, or else the fast engine. */
    struct wave_scheduler scheduler;
    struct wave_runner runner;

    /* With a scheduler: a command starts while the waves of earlier ones are in flight, and sees
     * none of a dispatch's results unless gpu_finish() lies between the two. */
    bool overlaps_commands;

    struct gpu_observer observers[MAX_GPU_OBSERVERS];
    uint32_t observer_count;

    /* Draws launch pixel waves only in the tile that holds this pixel. They are the same waves as
     * ever, provided that nothing they read was itself drawn this way. */
    bool one_tile;
    bool reports_one_tile; /* no fragment of another tile is reported, which is much faster */
    uint32_t x, y;

    struct tile_span *reach; /* by a draw's id: grows to hold its primitives; may be null */
};

/* Applies to later commands; null takes all hooks away. The GPU must have finished. */
void gpu_set_hooks(struct gpu *gpu, const struct gpu_hooks *hooks);

/* gpu_counters.early_rejects at this moment. */
uint64_t launch_early_rejects(const struct launch *launch);

/* For a scheduler that keeps the launch. It leaves out what means nothing. */
void launch_copy(struct launch *to, const struct launch *from);

/* What a hook throws through. */
struct diag *launch_diag(const struct launch *launch);

/* The thread that a hook is on, below gpu_thread_count(). */
uint32_t launch_thread(const struct launch *launch);
uint32_t gpu_thread_count(const struct gpu *gpu);

#endif
