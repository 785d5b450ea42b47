/* Constant folding for glslang's parser, which calls it through the bridge. Nothing here throws. */
#ifndef GCNSIM_COMPILER_SOURCE_GLSLANG_FOLD_H
#define GCNSIM_COMPILER_SOURCE_GLSLANG_FOLD_H

#include "compiler/source/glslang/tree.h"

enum { FOLD_MAX_OPERANDS = 3, FOLD_MAX_PARTS = 16 };

/* An integer is extended to 64 bits by its sign if it has one. A bool is 0 or 1. */
union fold_part {
    uint64_t integer;
    double real;
};

struct fold_value {
    struct tree_type type;
    union fold_part parts[FOLD_MAX_PARTS];
    uint32_t line;
};

struct token_list;

/* The type of `left op right`, for operands that the parser has accepted. */
struct tree_type fold_binary_type(enum tree_op op, struct tree_type left, struct tree_type right);

/* Fills in the parts of `result`, whose type is set, or declines. */
bool fold_operation(const struct token_list *tokens, enum tree_op op,
                    const struct fold_value *operands, uint32_t count, struct fold_value *result);

/* The nearest value that a float type can hold. */
double fold_round(enum tree_scalar scalar, double value);

#endif
