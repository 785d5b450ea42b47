/* What runs a scene's commands. An engine holds the scene's buffers and its compiled pipelines;
 * debugger/session/session.c tells it what to do, and when. All of its calls throw through the
 * arena's diag.
 */
#ifndef GCNSIM_DRIVER_DEVICE_ENGINE_H
#define GCNSIM_DRIVER_DEVICE_ENGINE_H

#include "driver/amber/sources.h"
#include "gcnsim/scene.h"

enum { NO_DRAW = INT32_MAX };

/* An engine's own structure starts with this one. */
struct engine {
    const struct engine_calls *calls;
    struct arena *arena;
    const struct scene *scene;
    const struct pipeline_sources *sources;
    const struct options *options;

    uint32_t failed_draw; /* the one that a failure belongs to, if known; else NO_DRAW */
    struct text remarks;  /* what was inferred about foreign code */
};

struct engine_calls {
    size_t size;          /* of the engine's own structure */
    bool compiles_lazily; /* the time of its first run includes compiling */

    /* Compiles the pipelines and makes the buffers, which hold zeros. */
    void (*start)(struct engine *engine);

    /* Releases what is not in the arena, even after a failed start. Never throws. */
    void (*stop)(struct engine *engine);

    /* Before each run; null for an engine that keeps nothing from one run to the next. */
    void (*rewind)(struct engine *engine);

    /* These may only queue the work. Draws and dispatches are numbered together, from 0. */
    void (*clear)(struct engine *engine, const struct scene_pipeline *pipeline,
                  const struct clear_values *values);
    void (*draw)(struct engine *engine, const struct scene_command *command, uint32_t number);
    void (*dispatch)(struct engine *engine, const struct scene_command *command, uint32_t number);

    /* Waits for the queued work, and adds what it has counted since the last call. */
    void (*finish)(struct engine *engine, struct gcnsim_statistics *statistics);

    /* With nothing queued: a buffer's bytes, in the scene's layout, until more work is queued. */
    uint8_t *(*contents)(struct engine *engine, const struct scene_buffer *buffer);

    /* For an engine that keeps other copies, else null: the bytes are about to be replaced, and
     * they have been changed. */
    void (*discard)(struct engine *engine, const struct scene_buffer *buffer);
    void (*changed)(struct engine *engine, const struct scene_buffer *buffer);

    /* May be null. The host has copied one buffer to another, or made the mipmaps of one. */
    void (*derived)(struct engine *engine, const struct scene_buffer *from,
                    const struct scene_buffer *to);
};

#endif
