/* The passes over the IR. Each that can tell returns whether it changed the shader. */
#ifndef GCNSIM_COMPILER_PASSES_PASSES_H
#define GCNSIM_COMPILER_PASSES_PASSES_H

#include "compiler/ir/builder.h"
#include "compiler/options.h"

/* Cleans up after a lowering: promotes locals, simplifies, numbers values, removes dead code. */
void ir_optimise(struct ir_shader *shader, const struct compile_options *options);

/* Sets every `divergent`; see struct ir_inst. */
void ir_analyse_divergence(struct ir_shader *shader);

#endif
