/* Reduces one shader of the best candidate. */
#ifndef GCNSIM_DEBUGGER_REDUCE_SHADER_H
#define GCNSIM_DEBUGGER_REDUCE_SHADER_H

#include "debugger/reduce/trial.h"

/* The stage has SPIR-V. */
void reduce_shader(struct reduction *reduction, enum shader_stage stage);

uint32_t reduce_count_operations(struct arena *arena, const struct spirv_binary *spirv);

#endif
