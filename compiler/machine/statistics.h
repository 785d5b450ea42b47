/* The figures of `compile --stats` that come from reading the finished code. */
#ifndef GCNSIM_COMPILER_MACHINE_STATISTICS_H
#define GCNSIM_COMPILER_MACHINE_STATISTICS_H

#include "compiler/machine/machine.h"

void count_instructions(struct mir_program *program);

#endif
