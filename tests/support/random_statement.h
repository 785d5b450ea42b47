/* The statements of a random shader that have no control flow of their own. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_STATEMENT_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_STATEMENT_H

#include "tests/support/random_expression.h"

/* Who must reach a statement together. */
enum statement_kind { LANE_STATEMENT, QUAD_STATEMENT, WORKGROUP_STATEMENT };

/* The arguments of write_pattern(). */
struct statement {
    enum spread spread;
    const char *pattern;
};

/* One of that kind if the plan's stage and features have any, and otherwise a lane statement. */
struct statement pick_statement(struct writer *writer, enum statement_kind kind);

#endif
