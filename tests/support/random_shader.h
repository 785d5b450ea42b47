/* The variables, functions and control flow of a random shader, in any stage. */
#ifndef GCNSIM_TESTS_SUPPORT_RANDOM_SHADER_H
#define GCNSIM_TESTS_SUPPORT_RANDOM_SHADER_H

#include "tests/support/random_expression.h"

/* `opening` starts main(). It gives `id` the invocation's number, below 128, and `quad` a value
 * that is the same in each quad. The result goes to `color`, which the caller has declared. */
void write_shader_body(struct writer *writer, const char *opening);

#endif
