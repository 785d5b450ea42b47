/* Where each dword of each virtual register, a "unit", is live.
 *
 * Instruction i of the layout reads at position 2i and writes at 2i + 1, so a destination can
 * take the register of a source that dies there. */
#ifndef GCNSIM_COMPILER_MACHINE_LIVENESS_H
#define GCNSIM_COMPILER_MACHINE_LIVENESS_H

#include "compiler/machine/machine.h"

#define NO_UNIT UINT32_MAX

struct segment {
    uint32_t start, end; /* the end is not part of it */
};

struct definition {
    uint32_t position;
    uint32_t copied_unit; /* or NO_UNIT */
};

/* Room within a list, before the item with the index `at`. */
struct gap {
    uint32_t at, size;
};

static inline uint32_t skip_gap(struct gap gap, uint32_t index)
{
    return index < gap.at ? index : index + gap.size;
}

/* Both lists are sorted, and the segments do not touch. */
struct live_range {
    const struct segment *segments;
    const struct definition *definitions;
    uint32_t segment_count, definition_count;
    struct gap segment_gap, definition_gap; /* only while copies are being coalesced */
};

struct units {
    uint32_t count;
    uint32_t *first;       /* of each register */
    uint32_t *register_of; /* each unit */
};

struct liveness {
    struct units units;
    struct live_range *ranges; /* of each unit */
    uint32_t positions;
    uint32_t *pressure[MIR_CLASS_COUNT]; /* live units at each position */
    uint32_t peak[MIR_CLASS_COUNT];
};

struct units number_units(const struct mir_program *program, struct arena *arena);

static inline uint32_t first_unit(const struct units *units, struct mir_operand operand)
{
    return units->first[operand.value] + operand.first;
}

/* How many units an operand names: none unless it is a virtual register. */
static inline uint32_t unit_count(struct mir_operand operand)
{
    return operand.kind == MIR_REGISTER ? operand.dwords : 0;
}

struct liveness compute_liveness(const struct mir_program *program, struct arena *arena);

/* The index of the first that ends after `position`, or the count. */
uint32_t segment_after(const struct live_range *range, uint32_t position);

bool is_live_at(const struct live_range *range, uint32_t position);

#endif
