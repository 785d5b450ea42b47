/* What a v_cmp or v_cmpx opcode asks. Its gfx900 number spells that out, bit by bit. */
#ifndef GCNSIM_SIM_WAVE_VECTOR_COMPARE_H
#define GCNSIM_SIM_WAVE_VECTOR_COMPARE_H

#include "base/bits.h"
#include "isa/opcodes/opcodes.h"

enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

struct comparison {
    bool is_class, is_float, is_signed;
    uint32_t relations; /* those for which it is true */
};

static inline struct comparison comparison_of(enum gcn_op op)
{
    const uint32_t number = gcn_op_info(op)->opcodes[GCN_GFX9] & 0xff;
    const bool is_float = number < 0xa0;
    return (struct comparison){.is_class = number < 0x20,
                               .is_float = is_float,
                               .is_signed = !bit_field(number, 3, 1),
                               .relations = bit_field(number, 0, is_float ? 4 : 3)};
}

#endif
