/* The notation of the algebraic rules: a rule is a pattern to find and one to build instead. */
#ifndef GCNSIM_COMPILER_IR_RULES_H
#define GCNSIM_COMPILER_IR_RULES_H

#include "compiler/ir/ir.h"

enum pattern_kind { PATTERN_VARIABLE, PATTERN_NUMBER, PATTERN_INTEGER, PATTERN_OPERATION };

enum { PATTERN_VARIABLE_COUNT = 4 };

#define IR_ANY_OP IR_OP_COUNT

struct pattern {
    enum pattern_kind kind;
    enum ir_op op; /* of what it matches, or IR_ANY_OP */
    uint32_t variable;
    double number;
    bool (*test)(const struct ir_shader *shader, const struct ir_inst *value); /* may be null */
    const struct pattern *operands[3];
};

/* What a rule may change. With none of these it keeps every bit, but for a NaN's payload. */
enum rule_licence {
    KEEPS_BITS = 0,
    SKIPS_FLUSH = 1 << 0,  /* whether a denormal is flushed */
    CHANGES_ZERO = 1 << 1, /* the sign of a zero */
    ROUNDS = 1 << 2,       /* the last places */
    CHANGES_NAN = 1 << 3,
};

struct rule {
    const struct pattern *operands[3]; /* of the operation under which the rule is listed */
    const struct pattern *result;
    uint32_t licence;
};

/* Each list ends with a rule that has no result. */
extern const struct rule *const ir_rules[IR_OP_COUNT];

#endif
