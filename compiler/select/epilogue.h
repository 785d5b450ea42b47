/* Colour-export epilogues. A fragment shader compiled with `color_targets_unknown` exports nothing:
 * it leaves its outputs in v0 upwards, and its CB_SHADER_MASK and DB_SHADER_CONTROL say which they
 * are. An epilogue made for a pipeline's attachments then finishes it. */
#ifndef GCNSIM_COMPILER_SELECT_EPILOGUE_H
#define GCNSIM_COMPILER_SELECT_EPILOGUE_H

#include "compiler/options.h"

/* The complete shader, which shares memory with `body`. Throws through the arena's diag. */
struct gcn_shader *link_epilogue(struct arena *arena, const struct gcn_shader *body,
                                 const struct pipeline_state *state,
                                 const struct compile_options *options);

#endif
