#include "base/diag.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool diag_vfail(struct diag *diag, enum status status, const char *format, va_list arguments)
{
    if (diag->status == STATUS_OK) {
        diag->status = status;
        vsnprintf(diag->message, sizeof diag->message, format, arguments);
    }
    return false;
}

bool diag_fail(struct diag *diag, enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(diag, status, format, arguments);
    va_end(arguments);
    return false;
}

void diag_prefix(struct diag *diag, const char *format, ...)
{
    char joined[DIAG_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(joined, sizeof joined, format, arguments);
    va_end(arguments);

    const size_t used = strlen(joined);
    const size_t kept = strnlen(diag->message, sizeof joined - 1 - used);
    memmove(diag->message + used, diag->message, kept);
    memcpy(diag->message, joined, used);
    diag->message[used + kept] = '\0';
}

void diag_clear(struct diag *diag)
{
    diag->status = STATUS_OK;
    diag->message[0] = '\0';
}

bool diag_guard(struct diag *diag, void (*work)(void *context), void *context)
{
    jmp_buf here;
    jmp_buf *const outer = diag->guard;
    diag->guard = &here;
    if (setjmp(here) == 0)
        work(context);
    diag->guard = outer;
    return diag->status == STATUS_OK;
}

void diag_throw(struct diag *diag, enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(diag, status, format, arguments);
    va_end(arguments);
    diag_rethrow(diag);
}

void diag_rethrow(struct diag *diag)
{
    if (!diag->guard)
        abort(); /* a missing guard is a bug of ours, never a property of the input */
    longjmp(*diag->guard, 1);
}
