/* A pixel's history as one list: its changes and fragments in order, and then each texel that its
 * value came from, with that texel's own history one step deeper. */
#ifndef GCNSIM_VIEWER_WORK_TRAIL_H
#define GCNSIM_VIEWER_WORK_TRAIL_H

#include "viewer/util.h"

/* It has one of the three. */
struct trail_entry {
    uint32_t depth; /* how many reads lie between it and the pixel */
    const struct gcnsim_change *change;
    const struct gcnsim_fragment *fragment;
    const struct gcnsim_source *source;
};

/* Starts zeroed, and points into the history. */
struct trail {
    struct trail_entry *entries;
    uint32_t count;
    const struct gcnsim_fragment **fragments; /* those of the entries; the pixel's own come first */
    uint32_t fragment_count;
};

struct trail trail_of(const struct gcnsim_inspection *history);
void trail_release(struct trail *trail);

#endif
