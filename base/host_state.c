#include "base/host_state.h"

struct host_state host_state_enter(void)
{
    /* The C library hands out its own static object for this locale, so the call cannot fail. */
    struct host_state callers = {.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
    fegetenv(&callers.floats);
    fesetenv(FE_DFL_ENV);
    return callers;
}

void host_state_leave(const struct host_state *callers)
{
    fesetenv(&callers->floats);
    freelocale(uselocale(callers->locale));
}

bool host_state_guard(struct diag *diag, void (*work)(void *context), void *context)
{
    const struct host_state callers = host_state_enter();
    const bool succeeded = diag_guard(diag, work, context);
    host_state_leave(&callers);
    return succeeded;
}
