/* All that happened to one pixel of one image: its fragments, and the commands that changed it. */
#ifndef GCNSIM_DEBUGGER_EXPLAIN_HISTORY_H
#define GCNSIM_DEBUGGER_EXPLAIN_HISTORY_H

#include "debugger/check/inspection.h"
#include "debugger/explain/changes.h"

struct fragment_record {
    struct gcnsim_fragment shown;
    const struct draw *draw;
    const struct inspected_code *code; /* null without a trace */
    enum depth_order depth_order;
    uint32_t sample;
    uint32_t launched, survived; /* sample masks: before the shader, and after it */
    bool reaches_image;          /* else it is here for the depth or stencil that it left */
    texel_list texels;           /* that its lane read */
};

typedef ARRAY(struct fragment_record *) fragment_list;

struct history {
    struct inspection *inspection;
    struct pixel_place place;
    fragment_list fragments; /* in order */
    change_list changes;
};

/* Runs as little as decides the pixel, and sets the inspection's findings, fragments and changes.
 * Throws through its diag. */
struct history record_history(struct inspection *inspection, struct session *session,
                              const struct pixel_place *place);

/* Checks the same draws in all of the pixel's tile, and sets only the inspection's findings. */
void check_around(struct inspection *inspection, struct session *session,
                  const struct pixel_place *place);

const char *fate_name(enum gcnsim_fate fate);
enum gcnsim_fate fate_of(const struct fragment_report *fragment,
                         const struct wave_verdict *verdict);

#endif
