/* A reduced module as text for people to read. */
#ifndef GCNSIM_DEBUGGER_REDUCE_SHADER_TEXT_H
#define GCNSIM_DEBUGGER_REDUCE_SHADER_TEXT_H

#include "compiler/source/source.h"

/* SPIR-V assembly, with the lines of the original that it came from as comments. Throws. */
struct shader_source reduced_shader_text(struct arena *arena, const struct spirv_binary *spirv,
                                         const struct shader_source *original);

#endif
