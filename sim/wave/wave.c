/* Starts waves, runs them, and says why they stopped. */
#include "sim/wave/wave.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/prefetch.h"
#include "base/text.h"
#include "sim/wave/burst.h"
#include "sim/wave/kernel/translate.h"
#include "sim/wave/step.h"

void wave_init(struct wave *wave)
{
    wave->memory = NULL;
    wave->memory_unit = NULL;
    wave->lds = NULL;
    wave->lds_size = 0;
    wave->reason[0] = 0;
    wave->work = (struct wave_workspace){.parameters = parameter_layout_of(0),
                                         .host_mode = HOST_DEFAULT_MODE};
    for (uint32_t lane = 0; lane < WAVE_LANES; lane++)
        wave->rows.lane_numbers[lane] = lane;
}

void wave_start(struct wave *wave, const struct wave_program *program, uint32_t input_vgprs)
{
    SIMD_SELECT(program->path, start_wave)(wave, program, input_vgprs);
}

void wave_stop(struct wave *wave, enum wave_status status, const char *format, ...)
{
    if (wave->state.status != WAVE_RUNNING)
        return;
    wave->state.status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(wave->reason, sizeof wave->reason, format, arguments);
    va_end(arguments);
}

/* Sets the pc after `step` has given `next`. A wave that has stopped for good stays at `step`. */
static void advance(struct wave *wave, const struct step *step, const struct step *next,
                    uint64_t limit)
{
    struct wave_state *state = &wave->state;
    if (next && next <= step && state->instructions >= limit)
        wave_stop(wave, WAVE_HUNG, "the shader has not ended after %" PRIu64 " instructions",
                  limit);
    const bool goes_on = state->status == WAVE_RUNNING || state->status == WAVE_AT_BARRIER;
    state->pc = !goes_on ? step->pc : next ? next->pc : step[1].pc;
}

/* Whether there is an instruction to execute. */
static bool resume(struct wave *wave)
{
    struct wave_state *state = &wave->state;
    if (state->status == WAVE_AT_BARRIER)
        state->status = WAVE_RUNNING;
    if (step_index_at(wave->program, state->pc) == NO_STEP)
        wave_stop(wave, WAVE_FAULTED, "no instruction starts here");
    return state->status == WAVE_RUNNING;
}

static void execute_one(struct wave *wave, uint64_t limit)
{
    const struct wave_program *program = wave->program;
    const bool has_first_mode = wave->state.mode == program->mode;
    const struct step *steps =
        has_first_mode ? fastest_steps(program, BY_INSTRUCTION) : program->steps;
    const struct step *step = &steps[step_index_at(program, wave->state.pc)];
    const struct step *next = NULL;
    if (has_first_mode || step->run != run_vector)
        next = step->run(wave, step);
    else if (wave->state.mode & MODE_GPR_INDEXING)
        execute_indexed(wave, step->inst);
    else
        execute_vector(wave, step->inst);
    wave->state.instructions++;
    advance(wave, step, next, limit);
}

/* The fast path, for as long as MODE is what the program was decoded for. */
static void execute_many(struct wave *wave, enum stride stride, uint64_t limit)
{
    const struct wave_program *program = wave->program;
    const struct step *next =
        fastest_steps(program, stride) + step_index_at(program, wave->state.pc);
    const struct step *step;
    uint64_t instructions = wave->state.instructions;
    do {
        step = next;
        wave->state.instructions = instructions;
        instructions += step->instructions;
        next = step->run(wave, step);
    } while (next > step || (next && instructions < limit));
    wave->state.instructions = instructions;
    advance(wave, step, next, limit);
}

static enum wave_status run_by(struct wave *wave, enum stride stride, uint64_t limit)
{
    if (!resume(wave))
        return wave->state.status;
    const uint64_t before = wave->state.instructions;
    while (wave->state.status == WAVE_RUNNING) {
        if (wave->state.mode == wave->program->mode)
            execute_many(wave, stride, limit);
        else
            execute_one(wave, limit);
    }
    use_host_mode(wave, HOST_DEFAULT_MODE);
    translate_when_hot(wave->program, stride, wave->state.instructions - before);
    return wave->state.status;
}

enum wave_status wave_run(struct wave *wave, uint64_t limit)
{
    return run_by(wave, BY_BLOCK, limit);
}

enum wave_status wave_run_unwatched(struct wave *wave, uint64_t limit)
{
    return run_by(wave, BY_WAVE, limit);
}

/* Also finds the next step, once there is nothing left to decide about how it runs. */
static __attribute__((noinline)) void step_from_pc(struct wave *wave, uint64_t limit)
{
    const struct wave_program *program = wave->program;
    wave->work.next_step = NULL;
    if (!resume(wave))
        return;
    execute_one(wave, limit);
    use_host_mode(wave, HOST_DEFAULT_MODE);
    translate_when_hot(program, BY_INSTRUCTION, 1);
    const struct step *steps = fastest_steps(program, BY_INSTRUCTION);
    if (steps != program->steps)
        wave->work.next_step = steps + step_index_at(program, wave->state.pc);
}

enum wave_status wave_step_in_burst(struct wave *wave, uint64_t limit)
{
    struct wave_state *state = &wave->state;
    const struct step *step = wave->work.next_step;
    if (!step || step->pc != state->pc || state->status != WAVE_RUNNING ||
        state->mode != wave->program->mode) {
        step_from_pc(wave, limit);
        return state->status;
    }
    const struct step *next = wave->work.next_step = step->run(wave, step);
    state->instructions++;
    if (next > step)
        state->pc = next->pc;
    else
        advance(wave, step, next, limit);
    return state->status;
}

void wave_end_burst(struct wave *wave)
{
    use_host_mode(wave, HOST_DEFAULT_MODE);
}

enum wave_status wave_step(struct wave *wave, uint64_t limit)
{
    wave_step_in_burst(wave, limit);
    wave_end_burst(wave);
    return wave->state.status;
}

uint32_t wave_step_block(struct wave *wave, uint64_t limit)
{
    const struct wave_program *program = wave->program;
    const uint32_t index = step_index_at(program, wave->state.pc);
    const struct step *step = index == NO_STEP ? NULL : fastest_steps(program, BY_BLOCK) + index;
    if (!step || step->instructions == 1 || wave->state.mode != program->mode || !resume(wave)) {
        wave_step(wave, limit);
        translate_when_hot(program, BY_BLOCK, 1);
        return 1;
    }
    const struct step *next = step->run(wave, step);
    wave->state.instructions += step->instructions;
    advance(wave, step, next, limit);
    use_host_mode(wave, HOST_DEFAULT_MODE);
    return step->instructions;
}

void wave_prefetch(const struct wave *wave)
{
    enum { FIRST_VGPRS = 8 };
    const uintptr_t first = (uintptr_t)&wave->program;
    prefetch_bytes(first, (uintptr_t)wave->state.vgpr[FIRST_VGPRS] - first);
}

const struct gcn_inst *wave_next_inst(const struct wave *wave)
{
    return wave_program_inst(wave->program, wave->state.pc);
}

struct report {
    const struct wave *wave;
    struct arena arena;
};

static void write_report(void *context)
{
    struct report *report = context;
    const struct wave *wave = report->wave;
    struct text place = {.arena = &report->arena};
    text_printf(&place, "at 0x%02x", wave->state.pc);
    const struct gcn_inst *inst = wave_next_inst(wave);
    if (inst) {
        text_append(&place, ", ");
        gcn_print(&place, wave->target, inst);
    }
    diag_fail(report->arena.diag,
              wave->state.status == WAVE_UNSUPPORTED ? STATUS_UNSUPPORTED : STATUS_GPU_FAULT,
              "%s (%s)", wave->reason, text_string(&place));
}

bool wave_report(const struct wave *wave, struct diag *diag)
{
    struct report report = {.wave = wave, .arena = {.diag = diag}};
    diag_guard(diag, write_report, &report);
    arena_release(&report.arena);
    return false;
}
