/* Lists, saves and replaces a program's shaders, as its pipelines are made. */
#ifndef GCNSIM_DEBUGGER_LIVE_SHADERS_H
#define GCNSIM_DEBUGGER_LIVE_SHADERS_H

#include "debugger/live/host.h"

/* Throws if a replacement is source, which the driver has no compiler for. */
void live_shaders_require_compiled(struct diag *diag, const struct options *options);

/* Complains of each replacement whose name no shader had. */
void live_shaders_report_unused(struct icd_host *host);

/* The same in every process, for a shader with one name, stage and code. */
uint64_t live_shader_key(const struct pipeline_stage *stage);

#endif
