/* The fragments of one pixel, and the words for them. */
#ifndef GCNSIM_DEBUGGER_EXPLAIN_HISTORY_H
#define GCNSIM_DEBUGGER_EXPLAIN_HISTORY_H

#include "debugger/check/inspection.h"

struct fragment_record {
    struct gcnsim_fragment shown;
    const struct scene_pipeline *pipeline;
    const struct inspected_code *code; /* null without a trace */
    enum depth_order depth_order;
    uint32_t sample;
};

typedef ARRAY(struct fragment_record *) fragment_list;

enum gcnsim_fate fate_of(const struct fragment_report *fragment,
                         const struct wave_verdict *verdict);

/* narrate.c: sets the fragment's events. */
void narrate_fragment(struct arena *arena, struct fragment_record *record);

/* narrate.c: sets the inspection's causes, from its findings and these fragments in order. */
void narrate_causes(struct inspection *inspection, const struct scene *scene,
                    fragment_list records);

#endif
