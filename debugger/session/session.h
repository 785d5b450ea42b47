/* A scene, compiled for one engine and ready to run any number of times. Every run starts from
 * the scene's initial buffers, so that a tool can attach hooks to the engine and replay it.
 * These calls throw through the session's diag. */
#ifndef GCNSIM_DEBUGGER_SESSION_SESSION_H
#define GCNSIM_DEBUGGER_SESSION_SESSION_H

#include "driver/device/engine.h"

/* Starts zeroed, and does not move. */
struct session {
    struct diag diag;
    struct arena arena;
    struct options options;
    const struct scene *scene;
    struct engine *engine;
    uint32_t runs;

    /* Of the last run. */
    struct arena run_arena;
    ARRAY(const struct scene_command *) draws; /* and dispatches, by their numbers */
    ARRAY(struct gcnsim_mismatch) mismatches;
    struct gcnsim_statistics statistics;
};

void session_open(struct session *session, const char *path, const struct options *options);

/* With the scene and the SPIR-V of another session, which must stay open while this one is used. */
void session_open_twin(struct session *session, const struct session *original,
                       const struct options *options);

/* Also after a failed open. Never throws. */
void session_close(struct session *session);

/* Runs the commands that come before draw number `end`; NO_DRAW runs them all. */
void session_run(struct session *session, uint32_t end);

/* A buffer as the last run left it. */
const uint8_t *session_contents(struct session *session, const struct scene_buffer *buffer);

/* Names the scene's buffers in its complaint if there is no such one. */
const struct scene_buffer *session_buffer(struct session *session, const char *name);

/* What a public handle holds. */
struct session *session_of(struct gcnsim_scene *scene);

#endif
