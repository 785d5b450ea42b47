#include "sim/wave/guarded.h"

#include "sim/wave/kernel/translate.h"

bool wave_program_can_guard(const struct wave_program *program, uint32_t pc)
{
    return can_translate(program, &program->steps[step_index_at(program, pc)]);
}

bool wave_prepare_guards(const struct wave *wave, const bool *breaks, uint32_t instructions)
{
    const struct wave_program *program = wave->program;
    if (fastest_steps(program, BY_GUARDED_RUN) != program->steps)
        return wave->state.mode == program->mode;
    if (has_become_hot(program, BY_GUARDED_RUN, instructions))
        translate_program(program, BY_GUARDED_RUN, breaks);
    return false;
}

bool wave_run_guarded(struct wave *wave, uint32_t end)
{
    const struct wave_program *program = wave->program;
    const struct step *first =
        fastest_steps(program, BY_GUARDED_RUN) + step_index_at(program, wave->state.pc);
    const struct step *step = first;
    wave->work.non_finite_lanes = 0;
    do {
        if (step->run == run_vector) /* it could not be translated, so nothing guards it */
            return false;
        step = step->run(wave, step);
        if (wave->work.non_finite_lanes)
            return false;
    } while (step->pc < end);
    wave->state.pc = end;
    wave->state.instructions += (uint64_t)(step - first);
    return true;
}
