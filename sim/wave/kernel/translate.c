/* Chooses the steps that a program runs. */
#include "sim/wave/kernel/translate.h"

struct translation *translation_create(struct arena *arena)
{
    (void)arena;
    return NULL;
}

void translate_when_hot(const struct wave_program *program, uint64_t instructions)
{
    (void)program, (void)instructions;
}

const struct step *fastest_steps(const struct wave_program *program)
{
    return program->steps;
}

void wave_program_release(struct wave_program *program)
{
    (void)program;
}
