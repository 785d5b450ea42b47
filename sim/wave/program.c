/* Decodes machine code into steps, handing each instruction to the unit that executes it. */
#include "sim/wave/program.h"

#include "isa/state/stages.h"
#include "sim/memory/access.h"
#include "sim/wave/kernel/translate.h"
#include "sim/wave/liveness.h"
#include "sim/wave/private_stores.h"

static const struct step *run_off_the_end(struct wave *wave, const struct step *step)
{
    (void)step;
    wave_stop(wave, WAVE_FAULTED, "the code ends without s_endpgm");
    return NULL;
}

static const struct step *run_undecodable(struct wave *wave, const struct step *step)
{
    (void)step;
    wave_stop(wave, WAVE_FAULTED, "invalid %s instruction encoding", wave->target->name);
    return NULL;
}

static const struct step *run_unsupported(struct wave *wave, const struct step *step)
{
    wave_stop(wave, WAVE_UNSUPPORTED, "%s%s is not simulated",
              gcn_op_name(wave->target, step->inst->op), step->inst->ds.gds ? " on GDS" : "");
    return NULL;
}

static const struct step *run_handler(struct wave *wave, const struct step *step)
{
    step->handler(wave, step->inst);
    return wave->state.status == WAVE_RUNNING ? step + 1 : NULL;
}

/* Formats and filters need the default float mode, which scalar memory can do without. */
static const struct step *run_vector_memory(struct wave *wave, const struct step *step)
{
    use_host_mode(wave, HOST_DEFAULT_MODE);
    return run_handler(wave, step);
}

/* No other wave can see it, so it need not wait in a journal. */
static const struct step *run_private_store(struct wave *wave, const struct step *step)
{
    struct journal *journal = wave->memory_unit->journal;
    wave->memory_unit->journal = NULL;
    const struct step *next = run_vector_memory(wave, step);
    wave->memory_unit->journal = journal;
    return next;
}

static step_function *decode_step(struct arena *arena, const struct wave_program *program,
                                  struct step *step)
{
    const enum gcn_op op = step->inst->op;
    if (gcn_op_is_salu(op)) {
        step_function *arithmetic = decode_scalar(step);
        return arithmetic ? arithmetic : decode_control(program, step);
    }
    if (gcn_op_is_valu(op)) {
        step_function *move = decode_lane_move(step);
        return move ? move : decode_vector(arena, program, step);
    }
    if (gcn_op_info(op)->format == GCN_FORMAT_DS)
        return decode_lds(step);
    if (op == OP_exp)
        return step->inst->exp.row ? NULL : SIMD_SELECT(program->path, run_export);
    if (op == OP_lds_param_load)
        return run_parameter_load;
    step->handler = memory_handler(step->inst, program->path);
    if (!step->handler)
        return NULL;
    return gcn_op_is_vmem(op) && !is_bare_sample(step->inst) ? run_vector_memory : run_handler;
}

static bool writes_memory(enum gcn_op op)
{
    return gcn_op_is(op, GCN_STORE | GCN_ATOMIC) && gcn_op_info(op)->format != GCN_FORMAT_DS;
}

static uint32_t initial_mode(const struct shader_registers *registers)
{
    return register_get(registers, RSRC1_FLOAT_MODE) |
           (register_get(registers, RSRC1_DX10_CLAMP) ? MODE_DX10_CLAMP : 0) |
           (register_get(registers, RSRC1_IEEE_MODE) ? MODE_IEEE : 0);
}

static void find_instructions(struct arena *arena, struct wave_program *program,
                              const uint32_t *words)
{
    const uint32_t word_count = program->word_count;
    program->steps = NEW_ARRAY(arena, struct step, word_count + 1);
    program->as_written = NEW_ARRAY(arena, const struct gcn_inst *, word_count + 1);
    program->step_at_word = NEW_ARRAY(arena, uint32_t, word_count + 1);
    for (uint32_t word = 0; word < word_count;) {
        struct gcn_inst *inst = NEW(arena, struct gcn_inst);
        const bool valid = gcn_decode(program->target, words + word, word_count - word, inst);
        program->as_written[program->step_count] = valid ? inst : NULL;
        program->steps[program->step_count] = (struct step){
            .run = run_undecodable,
            .instructions = 1,
            .pc = 4 * word,
            .inst =
                valid ? wave_grant_confine(arena, &program->grant, program->target, inst) : NULL};
        program->step_at_word[word++] = program->step_count++;
        for (uint32_t i = 1; valid && i < inst->size; i++)
            program->step_at_word[word++] = NO_STEP;
    }
    program->step_at_word[word_count] = program->step_count;
    program->steps[program->step_count] =
        (struct step){.run = run_off_the_end, .instructions = 1, .pc = 4 * word_count};
}

struct wave_program *wave_program_create(struct arena *arena, const struct gcn_shader *shader,
                                         uint64_t address, enum simd_path path)
{
    struct wave_program *program = NEW(arena, struct wave_program);
    program->target = shader->target;
    program->path = path;
    program->address = address;
    program->mode = initial_mode(&shader->registers);
    program->host_mode = host_mode_for(float_mode_of(program->mode, true));
    program->grant = wave_grant_of(shader);
    program->is_ngg = registers_are_ngg(&shader->registers);
    program->is_first_part = is_first_part(shader->stage, &shader->registers);
    program->sends_gs_messages = shader->stage == STAGE_GEOMETRY && !program->is_ngg;
    program->word_count = shader->code_words;
    program->translations = translations_create(arena);
    find_instructions(arena, program, shader->words);
    const bool *is_private = find_private_stores(arena, program, shader);

    for (struct step *step = program->steps; step < program->steps + program->step_count; step++) {
        if (!step->inst)
            continue;
        step_function *run = decode_step(arena, program, step);
        step->run = run ? run : run_unsupported;
        program->vgprs = MAX(program->vgprs, vgprs_touched(step->inst));
        if (run == run_vector_memory && is_private[step - program->steps])
            step->run = run_private_store;
        else
            program->writes_memory |= writes_memory(step->inst->op);
    }
    if (shader->stage == STAGE_FRAGMENT)
        find_preamble(program, user_sgpr_count(shader->target, &shader->registers));
    return program;
}

const struct gcn_inst *wave_program_inst(const struct wave_program *program, uint32_t pc)
{
    const uint32_t index = step_index_at(program, pc);
    return index == NO_STEP ? NULL : program->as_written[index];
}

const struct wave_grant *wave_program_grant(const struct wave_program *program)
{
    return &program->grant;
}

bool wave_program_writes_memory(const struct wave_program *program)
{
    return program->writes_memory;
}
