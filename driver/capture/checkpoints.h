/* Copies of what a frame has changed so far, at a few of its draws, so that a question about a late
 * draw need not replay all before it. They serve a device whose whole state is its memory. */
#ifndef GCNSIM_DRIVER_CAPTURE_CHECKPOINTS_H
#define GCNSIM_DRIVER_CAPTURE_CHECKPOINTS_H

#include "driver/capture/capture.h"
#include "driver/device/device.h"

struct checkpoint {
    uint32_t position; /* how many commands have run */
    uint8_t *bytes;    /* null until it has been saved */
    uint64_t wave_instructions;
};

/* Starts zeroed, which is none. */
struct checkpoints {
    struct arena *arena;
    ARRAY(const struct capture_resource *) changed;
    size_t bytes; /* of each */
    ARRAY(struct checkpoint) list;
};

/* Chooses places before the position `end`: as many as take about the room of the resources. */
struct checkpoints checkpoints_plan(struct arena *arena, const struct capture *capture,
                                    uint32_t end);

/* The last that has been saved up to a position, and the first unsaved one after it; or null. */
const struct checkpoint *checkpoint_before(const struct checkpoints *checkpoints,
                                           uint32_t position);
struct checkpoint *checkpoint_due_after(const struct checkpoints *checkpoints, uint32_t position);

/* Both throw through the arena's diag. The device has run the capture before. */
void checkpoint_save(const struct checkpoints *checkpoints, struct checkpoint *checkpoint,
                     struct device *device);
void checkpoint_restore(const struct checkpoints *checkpoints, const struct checkpoint *checkpoint,
                        struct device *device);

#endif
