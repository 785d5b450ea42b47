/* The members of a uniform block by name, as the pipeline's SPIR-V declares them. A block that no
 * module declares adds nothing. These throw through the arena's diag. */
#ifndef GCNSIM_DEBUGGER_INFO_UNIFORMS_H
#define GCNSIM_DEBUGGER_INFO_UNIFORMS_H

#include "debugger/info/sheet.h"

void uniforms_of_buffer(struct property_sheet *sheet, const struct pipeline *pipeline, uint32_t set,
                        uint32_t binding, struct buffer_range range);
void uniforms_of_push_constants(struct property_sheet *sheet, const struct pipeline *pipeline,
                                const struct bindings *bindings);

#endif
