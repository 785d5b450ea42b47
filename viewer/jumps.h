/* Going from a pixel to a texel that it read, in that texel's own image; and coming back. */
#ifndef GCNSIM_VIEWER_JUMPS_H
#define GCNSIM_VIEWER_JUMPS_H

#include "viewer/util.h"

struct viewer;

enum { MAX_JUMPS = 32 };

/* As in an order. */
struct place {
    uint32_t plane, last_draw, x, y;
};

/* Where the latest jumps started. Starts zeroed. */
struct jumps {
    struct place origins[MAX_JUMPS];
    uint32_t count;
};

/* Does nothing unless that entry of the pixel's trail is a source. */
void jump_to_source(struct viewer *viewer, uint32_t entry);
void jump_to_first_source(struct viewer *viewer);
void jump_back(struct viewer *viewer);

#endif
