/* What a recorder knows of a program's memory. Beside each memory it keeps a shadow, which holds
 * what a replay would hold at this point. Where the two differ, the program has written. */
#ifndef GCNSIM_DRIVER_CAPTURE_SHADOWS_H
#define GCNSIM_DRIVER_CAPTURE_SHADOWS_H

#include "base/map.h"
#include "driver/device/objects.h"

struct byte_span {
    uint64_t start, end;
};

struct shadow {
    const uint8_t *live;
    uint8_t *initial, *current; /* both hold only what is in `known` */
    ARRAY(struct byte_span) known;
};

/* For a memory that is mapped at `live`. */
struct shadow *shadow_create(struct arena *arena, const struct memory *memory, const uint8_t *live);

/* The bytes of the span that were not yet known are taken as first contents. */
void shadow_learn(struct arena *arena, struct shadow *shadow, struct byte_span span);

/* Takes the next run of bytes that the program has written into the shadow, and moves the start of
 * `*rest` past it. Empty if there is none. */
struct byte_span shadow_next_change(struct shadow *shadow, struct byte_span *rest);

/* For bytes that the GPU has written, as a replay will. */
void shadow_follow(struct shadow *shadow, struct byte_span span);

#endif
