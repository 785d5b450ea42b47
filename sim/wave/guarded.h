/* Straight runs of arithmetic at nearly full speed, for a watcher that needs to know only that all
 * their floats were finite. */
#ifndef GCNSIM_SIM_WAVE_GUARDED_H
#define GCNSIM_SIM_WAVE_GUARDED_H

#include "sim/wave/wave.h"

/* Whether a run may hold the instruction at `pc`. */
bool wave_program_can_guard(const struct wave_program *program, uint32_t pc);

/* Whether the program has its runs ready. If not, the instructions count towards that. `breaks` has
 * a flag for each word of the code where a run starts or ends, and must be the same every time. */
bool wave_prepare_guards(const struct wave *wave, const bool *breaks, uint32_t instructions);

/* Executes the run from the pc to `end`, as steps of a burst. Returns false, with the pc and the
 * count of instructions as they were, if an active lane may have got a float that is not finite, or
 * have packed one that is too large for a half. The caller must then restore the registers. */
bool wave_run_guarded(struct wave *wave, uint32_t end);

#endif
