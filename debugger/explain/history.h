/* The fragments of one pixel, and the words for them. */
#ifndef GCNSIM_DEBUGGER_EXPLAIN_HISTORY_H
#define GCNSIM_DEBUGGER_EXPLAIN_HISTORY_H

#include "debugger/check/inspection.h"

struct fragment_record {
    struct gcnsim_fragment shown;
    const struct draw *draw;
    const struct inspected_code *code; /* null without a trace */
    enum depth_order depth_order;
    uint32_t sample;
};

typedef ARRAY(struct fragment_record *) fragment_list;

/* Runs as little as decides the pixel, and fills in the inspection. Throws through its diag. */
void explain_pixel(struct inspection *inspection, struct session *session, uint32_t x, uint32_t y,
                   uint32_t last_draw);

static inline const char *image_name(const struct image *image)
{
    return image->object.name ? image->object.name : "the framebuffer";
}

const char *fate_name(enum gcnsim_fate fate);
enum gcnsim_fate fate_of(const struct fragment_report *fragment,
                         const struct wave_verdict *verdict);

/* narrate.c: sets the fragment's events. */
void narrate_fragment(struct arena *arena, struct fragment_record *record);

/* narrate.c: sets the inspection's causes, from its findings and these fragments in order. */
void narrate_causes(struct inspection *inspection, const struct capture *capture,
                    fragment_list records);

#endif
