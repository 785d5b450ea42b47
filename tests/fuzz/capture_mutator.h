/* Changes one value in the JSON of an unpacked capture. Changes to its bytes would seldom get past
 * the JSON parser. */
#ifndef GCNSIM_TESTS_FUZZ_CAPTURE_MUTATOR_H
#define GCNSIM_TESTS_FUZZ_CAPTURE_MUTATOR_H

#include <stddef.h>
#include <stdint.h>

/* Returns the new size, or 0 if the input has no JSON or the result would not fit. */
size_t capture_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed);

#endif
