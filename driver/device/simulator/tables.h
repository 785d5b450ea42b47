/* Memory for what a command's shaders find through their user SGPRs: descriptor sets, push
 * constants and vertex buffers. It is used again whenever the GPU has finished, which starts a new
 * epoch. */
#ifndef GCNSIM_DRIVER_DEVICE_SIMULATOR_TABLES_H
#define GCNSIM_DRIVER_DEVICE_SIMULATOR_TABLES_H

#include "base/array.h"
#include "sim/memory/memory.h"

struct simulator;

struct table_space {
    uint64_t epoch;
    struct arena arena; /* for what the host must keep as long as a table */
    struct gpu_span first_block;
    ARRAY(struct gpu_span) later_blocks;
    struct gpu_span free; /* what is left of the last block */

    /* These last. PAL's scratch table has the graphics descriptor first, then the compute one. */
    struct gpu_span scratch_table;
    uint32_t zeros; /* the address of as many as there are push constants */
};

void tables_start(struct simulator *simulator, struct diag *diag);

/* Zeros. Throws through the submission's diag. */
struct gpu_span tables_allocate(struct simulator *simulator, uint32_t size);

/* Whether so much is in use that the GPU had better finish, and the space be recycled. */
bool tables_are_full(const struct table_space *space);
void tables_recycle(struct simulator *simulator);

#endif
