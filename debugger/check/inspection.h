/* One run of a scene with some of its waves watched: what check, trace and explain share. */
#ifndef GCNSIM_DEBUGGER_CHECK_INSPECTION_H
#define GCNSIM_DEBUGGER_CHECK_INSPECTION_H

#include "debugger/check/watch.h"
#include "debugger/session/session.h"
#include "sim/pipeline/hooks.h"

/* The handle behind a struct gcnsim_inspection. */
struct inspection {
    struct gcnsim_inspection shown; /* first, so that its address leads here */
    struct diag diag;
    struct arena arena;
    struct tally tally;
};

/* Makes an inspection, and has `work` fill it in under a guard. Null if that throws. */
const struct gcnsim_inspection *inspect(void (*work)(struct inspection *inspection, void *context),
                                        void *context, struct gcnsim_error *error);

struct inspection_plan {
    struct gcnsim_wave_filter filter;
    uint32_t last_draw; /* or GCNSIM_NONE */

    /* Traces are made if either is set. Kept ones last as long as the inspection. */
    bool keeps_traces;
    gcnsim_trace_handler *handler;
    bool pixel_alone; /* nothing is reported of the other lanes of its waves */

    /* Told of each fragment of the filter's pixel, or of all; `watch` has just ended its wave, and
     * is null if no watched wave held it. With no pixel and no traces, this runs on every thread.
     */
    void (*on_fragment)(void *context, const struct fragment_report *fragment,
                        const struct watch *watch, const struct wave_verdict *verdict);
    void *context;
};

/* Runs the scene, and sets the inspection's findings and gpu_fault. Throws through its diag. The
 * scene's buffers are left as the run left them, which with a pixel is only partly drawn. */
void run_inspection(struct inspection *inspection, struct session *session,
                    const struct inspection_plan *plan);

/* Sets the findings from the tally. A run that failed other than by a GPU fault is thrown on. */
void conclude(struct inspection *inspection, const struct diag *outcome);

bool filter_takes(const struct gcnsim_wave_filter *filter, const struct launch *launch);

/* Both throw if the user asks for what is not there. */
void require_pixel(struct diag *diag, const struct scene *scene, uint32_t x, uint32_t y);
enum shader_stage stage_named(struct diag *diag, const char *name);

#endif
