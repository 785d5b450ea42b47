#include "debugger/live/host.h"

#include <stdlib.h>

#include "base/host_state.h"
#include "debugger/live/shaders.h"
#include "debugger/session/option_text.h"

static void read_options(void *context)
{
    struct icd_host *host = context;
    const char *text = getenv(GCNSIM_OPTIONS_VARIABLE);
    host->options = options_default();
    option_text_apply(&host->arena, &host->options, text ? text : "");
    options_require_for_program(&host->diag, &host->options);
    live_shaders_require_compiled(&host->diag, &host->options);
    host->device_options = device_options_of(&host->diag, &host->options);
}

struct icd_host *icd_host_open(void)
{
    struct icd_host *host = calloc(1, sizeof *host);
    if (!host)
        return NULL;
    host->arena.diag = &host->diag;
    reporter_open(&host->reporter);
    if (host_state_guard(&host->diag, read_options, host))
        return host;
    diag_prefix(&host->diag, GCNSIM_OPTIONS_VARIABLE ": ");
    reporter_fail(&host->reporter, &host->diag);
    icd_host_close(host);
    return NULL;
}

void icd_host_close(struct icd_host *host)
{
    /* A listener knows of all instances and processes, so it is the better judge of this. */
    if (host->has_seen_shader && host->reporter.listener < 0)
        live_shaders_report_unused(host);
    reporter_close(&host->reporter);
    arena_release(&host->arena);
    free(host);
}

const struct device_options *icd_host_options(const struct icd_host *host)
{
    return &host->device_options;
}

void icd_host_report(struct icd_host *host, const struct diag *failure)
{
    reporter_fail(&host->reporter, failure);
}
