/* Machine code decoded once, for any number of waves on any number of threads. */
#ifndef GCNSIM_SIM_WAVE_PROGRAM_H
#define GCNSIM_SIM_WAVE_PROGRAM_H

#include "base/arena.h"
#include "base/simd_path.h"
#include "isa/encoding/instruction.h"
#include "isa/shader.h"
#include "sim/wave/grant.h"

struct wave_program;

/* Takes the shader's target, code and PGM_RSRC1, which gives the float mode and the grant.
 * `address` is where the words lie in GPU memory, for s_getpc_b64. Words that are no instruction,
 * and instructions that we leave out, stop only a wave that reaches them. Throws when out of
 * memory. */
struct wave_program *wave_program_create(struct arena *arena, const struct gcn_shader *shader,
                                         uint64_t address, enum simd_path path);

/* Gives back what the program holds outside its arena; call it before the arena is released.
 * Accepts null. */
void wave_program_release(struct wave_program *program);

/* The instruction that starts `pc` bytes into the code, or null. */
const struct gcn_inst *wave_program_inst(const struct wave_program *program, uint32_t pc);

const struct wave_grant *wave_program_grant(const struct wave_program *program);

/* Whether any instruction stores to memory or is an atomic on it. LDS and scratch do not count. */
bool wave_program_writes_memory(const struct wave_program *program);

#endif
