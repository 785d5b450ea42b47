/* Operations that apply to each component of their operands alike, described as table rows. */
#ifndef GCNSIM_COMPILER_SPIRV_COMPONENTWISE_H
#define GCNSIM_COMPILER_SPIRV_COMPONENTWISE_H

#include "compiler/spirv/math.h"
#include "compiler/spirv/translator.h"

/* A row has an IR operation or one of the functions; all zero is no operation. */
struct componentwise {
    enum ir_op op;
    bool swapped;
    bool in_32_bits; /* 16-bit operands are widened, for a formula that would lose too much */
    math_unary *unary;
    math_binary *binary;
    math_ternary *ternary;
};

/* The operands start at word `first`. A scalar among vectors applies to every component. Gives
 * false for an empty row. */
bool apply_componentwise(struct translator *t, const uint32_t *inst, uint32_t first,
                         const struct componentwise *row);

#endif
