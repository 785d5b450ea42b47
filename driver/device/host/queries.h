/* Queries. Each pass inside an occlusion query has a Vulkan query of its own, and the host adds up
 * their results and writes the slot once the commands have run. */
#ifndef GCNSIM_DRIVER_DEVICE_HOST_QUERIES_H
#define GCNSIM_DRIVER_DEVICE_HOST_QUERIES_H

#include "driver/device/commands.h"
#include "driver/device/host/recording.h"

enum { MAX_QUERY_STEPS = 1024 };

enum query_step_kind { STEP_COUNT_SAMPLES, STEP_WRITE_TIME, STEP_WRITE_SAMPLES };

/* What the host must do with a result. The first two kinds have the Vulkan query with their index.
 */
struct query_step {
    enum query_step_kind kind;
    struct use slot; /* of the last two kinds */
};

struct host_queries {
    VkQueryPool pools[STEP_WRITE_SAMPLES]; /* by kind; null until needed */
    struct query_step steps[MAX_QUERY_STEPS];
    uint32_t step_count;
    bool is_counting, is_in_pass;
    uint64_t samples; /* delivered so far, of the query that has not been written */
};

/* Takes a command that begins, ends, writes or copies queries. */
void queries_record(struct host *host, const struct command *command);

/* Before anything is prepared for a pass; and then just outside each end of it. */
void queries_make_room(struct host *host);
void queries_begin_pass(struct host *host);
void queries_end_pass(struct host *host);

/* Whether a result that has not been delivered lies in these bytes. */
bool queries_will_write(const struct host *host, const struct use *use);

/* Once the recorded commands have run. */
void queries_deliver(struct host *host);
void queries_destroy(struct host *host);

#endif
