/* cmocka, and a fixture that gives each test an arena and a diag. */
#ifndef GCNSIM_TESTS_SUPPORT_TEST_H
#define GCNSIM_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/array.h"

/* Defines a test whose body has `arena`. A throw that it does not expect fails it. */
#define TEST(name)                                \
    static void name##_body(struct arena *arena); \
    static void name(void **state)                \
    {                                             \
        (void)state;                              \
        run_with_arena(name##_body);              \
    }                                             \
    static void name##_body(struct arena *arena __attribute__((unused)))

void run_with_arena(void (*body)(struct arena *arena));

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* Asserts that the diag holds this status and a message with this part, then clears it. */
#define assert_failed(diag, status, part) check_failed(diag, status, part, __FILE__, __LINE__)
void check_failed(struct diag *diag, enum status status, const char *part, const char *file,
                  int line);

/* The path of `name` in a folder that is removed when the test program ends. */
const char *scratch_path(struct arena *arena, const char *name);

/* Writes a file in that folder, and returns its path. */
const char *scratch_file(struct arena *arena, const char *name, const char *contents);

#endif
