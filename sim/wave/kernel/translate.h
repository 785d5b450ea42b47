/* Speeds up programs that run for long, by translating each run of vector instructions into one
 * piece of host code that keeps intermediate values in registers. The results are the same bits.
 * Where the host cannot run such code, the run is interpreted as one kernel. */
#ifndef GCNSIM_SIM_WAVE_KERNEL_TRANSLATE_H
#define GCNSIM_SIM_WAVE_KERNEL_TRANSLATE_H

#include "sim/wave/step.h"

/* How far a wave goes before its registers must be right. There is a translation for each. */
enum stride { BY_WAVE, BY_BLOCK, BY_INSTRUCTION, BY_GUARDED_RUN, STRIDE_COUNT };

struct translation *translations_create(struct arena *arena);

/* Whether this call has translated it. Only the first tries. `breaks` is null, or has a flag for
 * each word of the code, before which a block must end. */
bool translate_program(const struct wave_program *program, enum stride stride, const bool *breaks);

/* Whether a block can hold the step. */
bool can_translate(const struct wave_program *program, const struct step *step);

/* Counts executed instructions, and says when a translation has become worth its cost. Any thread
 * may call these while others run the program. */
bool has_become_hot(const struct wave_program *program, enum stride stride, uint64_t instructions);

static inline void translate_when_hot(const struct wave_program *program, enum stride stride,
                                      uint64_t instructions)
{
    if (has_become_hot(program, stride, instructions))
        translate_program(program, stride, NULL);
}

/* The program's steps, or a copy in which translated blocks stand for runs of them. */
const struct step *fastest_steps(const struct wave_program *program, enum stride stride);

#endif
