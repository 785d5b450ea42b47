/* SPIR-V to the IR: one entry point, with its functions inlined and its values split into
 * scalars. */
#ifndef GCNSIM_COMPILER_SPIRV_SPIRV_H
#define GCNSIM_COMPILER_SPIRV_SPIRV_H

#include "compiler/ir/ir.h"
#include "compiler/options.h"

/* The module must have come from source_to_spirv(), which validates it. Throws through the arena's
 * diag, naming whatever is unsupported. */
struct ir_shader *spirv_to_ir(struct arena *arena, const struct stage_source *source,
                              const struct compile_options *options);

#endif
