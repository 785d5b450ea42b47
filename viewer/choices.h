/* What the toolbar offers, as a table: its menus, their keys, their help and their flags all follow
 * from it. */
#ifndef GCNSIM_VIEWER_CHOICES_H
#define GCNSIM_VIEWER_CHOICES_H

#include "viewer/viewer.h"

enum choice {
    CHOICE_BUFFER,
    CHOICE_DRAW,
    CHOICE_OVERLAY,
    CHOICE_KILL,
    CHOICE_TARGET,
    CHOICE_ENGINE,
    CHOICE_COMPARE,
    CHOICE_CHANNEL, /* these three stand over the image */
    CHOICE_SAMPLE,
    CHOICE_RANGE,
    CHOICE_COUNT,
};

struct choice_info {
    const char *title;
    char key; /* for the next item; in upper case, for the previous */
    const char *help;
};

extern const struct choice_info choices[CHOICE_COUNT];

struct choice_state {
    uint32_t count, chosen; /* there may be no items */
};

struct choice_state choice_state(const struct viewer *viewer, enum choice choice);
struct label choice_item(const struct viewer *viewer, enum choice choice, uint32_t index);

/* A phrase about the item, or "". */
const char *choice_remark(const struct viewer *viewer, enum choice choice, uint32_t index);

void choose(struct viewer *viewer, enum choice choice, uint32_t index);
void choose_next(struct viewer *viewer, enum choice choice, int direction);

#endif
