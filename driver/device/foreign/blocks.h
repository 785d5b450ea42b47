/* A shader's basic blocks, in the order in which a wave can first come to them. */
#ifndef GCNSIM_DRIVER_DEVICE_FOREIGN_BLOCKS_H
#define GCNSIM_DRIVER_DEVICE_FOREIGN_BLOCKS_H

#include "isa/shader.h"

struct code_block {
    uint32_t first, end; /* in words */
    uint32_t successor_count;
    uint32_t successors[2]; /* places in the list; one that is not later closes a loop */
    bool is_reached;        /* by branches whose targets are known */
    bool jumps_anywhere;    /* it ends with a jump through registers */
};

typedef ARRAY(struct code_block) code_block_list;

/* Those that are reached come first, in reverse postorder, and the rest follow as they lie. */
code_block_list blocks_in_flow_order(struct arena *arena, const struct gcn_shader *shader);

#endif
