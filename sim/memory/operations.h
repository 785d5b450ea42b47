/* What a memory opcode moves, whichever way it finds its address. */
#ifndef GCNSIM_SIM_MEMORY_OPERATIONS_H
#define GCNSIM_SIM_MEMORY_OPERATIONS_H

#include "isa/opcodes/opcodes.h"
#include "sim/memory/atomic.h"

enum register_part { PART_WHOLE, PART_LOW_HALF, PART_HIGH_HALF };

/* All zero for an opcode that moves nothing, and for image loads, stores and samples. */
struct memory_operation {
    uint8_t bytes;    /* of an untyped access or an atomic */
    uint8_t channels; /* of a typed access */
    bool is_signed;
    enum register_part part; /* where a narrow value lies in its register */
    enum atomic_operation atomic;
};

extern const struct memory_operation memory_operations[OP_COUNT];

static inline bool atomic_compares(enum atomic_operation operation)
{
    return operation == ATOMIC_COMPARE_SWAP || operation == ATOMIC_FLOAT_COMPARE_SWAP;
}

#endif
