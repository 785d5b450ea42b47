/* How the library reports failure: a status and one message, handed back to the caller.
 *
 * Work that owns only arena memory may also throw, which unwinds to the nearest diag_guard().
 * That keeps parsers and compiler passes free of error plumbing. */
#ifndef GCNSIM_BASE_DIAG_H
#define GCNSIM_BASE_DIAG_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index, first_argument) \
    __attribute__((format(printf, format_index, first_argument)))

/* The values are the program's exit statuses. */
enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* a failed expectation, a finding or a difference */
    STATUS_BAD_INPUT = 2,
    STATUS_UNSUPPORTED = 3,
    STATUS_GPU_FAULT = 4,
};

enum { DIAG_MESSAGE_SIZE = 2048 };

/* Starts zeroed. One thread uses it at a time. */
struct diag {
    enum status status;
    char message[DIAG_MESSAGE_SIZE];
    jmp_buf *guard;
};

/* Records a failure unless an earlier one stands. Returns false, for `return diag_fail(...)`. */
bool diag_fail(struct diag *diag, enum status status, const char *format, ...) PRINTF_LIKE(3, 4);
bool diag_vfail(struct diag *diag, enum status status, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

/* Puts context, such as "scene.amber:12: ", in front of the recorded message. */
void diag_prefix(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);

void diag_clear(struct diag *diag);

/* Runs `work`, and returns whether it ended with no failure recorded. Guards nest. */
bool diag_guard(struct diag *diag, void (*work)(void *context), void *context);

/* Records a failure and leaves the innermost guard, which must exist. */
_Noreturn void diag_throw(struct diag *diag, enum status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Leaves the innermost guard with the failure already recorded. */
_Noreturn void diag_rethrow(struct diag *diag);

#endif
