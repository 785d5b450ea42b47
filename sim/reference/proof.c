/* Proves that a shader has no undefined behaviour in a draw, which saves interpreting every wave.
 *
 * The interpreter runs one invocation with the draw's real uniforms and descriptors, but with
 * inputs that are unknown. Being unknown spreads just as being undefined does, so the operations
 * need know little of this. At a branch on an unknown value the lane is copied, so that each lane
 * stands for one path. The proof fails at any harm, and wherever an unknown value would decide
 * whether a result is defined. */
#include "sim/pipeline/assembly.h"
#include "sim/reference/machine.h"

enum { MAX_PROOF_STEPS = 20000 };

struct proof {
    struct wave wave; /* only its status is used */
    struct launch launch;
    struct machine machine;
    struct wave_harms harms;
};

uint32_t deciding_operands(const struct instruction *instruction)
{
    enum { FIRST = 1, SECOND = 2, THIRD = 4, FOURTH = 8 };
    const uint32_t all = (uint32_t)low_bits(MIN(instruction->operand_count, 32));
    if (promises_no_wrap(instruction))
        return all;
    switch (instruction->operation->traits & HAS_DOMAIN ? instruction->operation->key : SpvOpNop) {
    case SpvOpNop: return 0;
    case SpvOpSwitch: return FIRST;
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpVectorExtractDynamic: return SECOND;
    case SpvOpVectorInsertDynamic: return THIRD;
    case SpvOpBitFieldInsert: return THIRD | FOURTH;
    case SpvOpBitFieldUExtract:
    case SpvOpBitFieldSExtract:
    case GLSL + GLSLstd450FClamp:
    case GLSL + GLSLstd450NClamp:
    case GLSL + GLSLstd450UClamp:
    case GLSL + GLSLstd450SClamp: return SECOND | THIRD;
    case GLSL + GLSLstd450SmoothStep: return FIRST | SECOND;
    default: return all;
    }
}

static bool is_unknown(const struct machine *m, uint32_t operand_index)
{
    for (uint32_t i = 0; i < operand_type(m, operand_index)->columns; i++)
        FOR_EACH_BIT (lane, m->active)
            if (operand(m, operand_index)[i].undefined[lane])
                return true;
    return false;
}

/* One component that is known not to be zero gives the whole vector a length. */
static bool normalises_safely(const struct machine *m)
{
    if (m->instruction->operation->key != GLSL + GLSLstd450Normalize)
        return false;
    const struct type *type = operand_type(m, 0);
    uint64_t safe = 0;
    for (const struct column *column = operand(m, 0); column < operand(m, 0) + type->columns;
         column++)
        FOR_EACH_BIT (lane, m->active) {
            const double value = real_from_bits(type, column->bits[lane]);
            safe |= (uint64_t)(!column->undefined[lane] && value * value > 0) << lane;
        }
    return safe == m->active;
}

/* The new lane takes the other way. False if no lane is left. */
static bool fork_path(struct machine *m, uint32_t lane, struct column *condition)
{
    const uint32_t twin = count_bits(m->paths);
    if (twin == WAVE_LANES)
        return false;
    const uint64_t bit = UINT64_C(1) << twin;
    for (struct column *column = m->columns; column < m->columns + m->program->columns; column++)
        set_lane(column, twin, column->bits[lane], column->undefined[lane]);
    for (uint32_t i = 0; i < m->depth; i++) {
        m->frames[i].entered |= bit;
        m->frames[i].unreturned |= bit;
    }
    m->paths |= bit;
    m->active |= bit;
    m->present |= bit;
    m->live |= bit;
    set_lane(condition, lane, true, NULL);
    set_lane(condition, twin, false, NULL);
    return true;
}

static bool fork_paths(struct machine *m)
{
    struct column *condition = value_of(m, m->instruction->operands[0]);
    FOR_EACH_BIT (lane, m->active)
        if (condition->undefined[lane] &&
            (condition->undefined[lane] != m->unknown || !fork_path(m, lane, condition)))
            return false;
    return true;
}

/* Makes ready for the next instruction; false if the proof cannot get past it. */
static bool prepare_step(struct machine *m)
{
    const struct instruction *instruction = m->instruction;
    if (instruction->site.opcode == SpvOpBranchConditional)
        return fork_paths(m);
    if (instruction->operation->traits & UNPROVABLE)
        return false;
    FOR_EACH_BIT (index, normalises_safely(m) ? 0 : deciding_operands(instruction))
        if (is_unknown(m, index))
            return false;
    return true;
}

static bool fetches_within_buffers(const struct machine *m)
{
    const struct gpu_draw *draw = m->launch->draw;
    const struct reference *reference = m->program->reference;
    const uint64_t last_vertex = last_vertex_index(reference->scratch, reference->memory, draw);
    const uint64_t last_instance =
        (uint64_t)argument(m, ARGUMENT_BASE_INSTANCE) + draw->instances - 1;
    FOR_EACH (port, m->program->inputs) {
        if (port->built_in != NOT_BUILT_IN)
            continue;
        const struct buffer_descriptor buffer = attribute_buffer(m, port);
        const bool is_per_instance = m->program->source.instance_rate_inputs >> port->word / 4 & 1;
        const uint64_t last = is_per_instance ? last_instance : last_vertex;
        if (!element_address(m, &buffer, (uint32_t)MIN(last, UINT32_MAX)))
            return false;
    }
    return true;
}

static void load_unknown_inputs(struct machine *m)
{
    FOR_EACH (port, m->program->inputs)
        set_lane(&m->columns[port->place], 0, 0, either(possible_input_flaw(m, port), m->unknown));
}

static struct proof *proof_of(struct program *program)
{
    if (!program->proof) {
        struct proof *proof = NEW(program->arena, struct proof);
        equip_machine(&proof->machine, program, program->arena);
        proof->machine.launch = &proof->launch;
        proof->machine.wave = &proof->wave;
        proof->machine.harms = &proof->harms;
        program->proof = proof;
    }
    return program->proof;
}

static bool has_harm(const struct machine *m)
{
    return m->harms->count || m->harms->has_overflowed;
}

static bool follow_all_paths(struct machine *m)
{
    const struct program *program = m->program;
    m->paths = m->live = m->present = m->active = 1;
    m->unknown = cause_at(program->reference, UNDEFINED_UNKNOWN,
                          &program->entry->blocks.items[0]->first->site, NULL);
    m->wave->state.status = WAVE_RUNNING;
    load_unknown_inputs(m);
    enter_program(m);
    for (uint32_t step = 0; m->wave->state.status == WAVE_RUNNING; step++) {
        m->instruction = m->next++;
        if (step == MAX_PROOF_STEPS || has_harm(m) || !prepare_step(m))
            return false;
        /* A demoted invocation carries on as any other. */
        if (m->instruction->site.opcode != SpvOpDemoteToHelperInvocation)
            m->instruction->operation->run(m);
    }
    judge_outputs(m);
    pass_on_failure(m);
    return !has_harm(m);
}

bool rehearsal_proves_harmless(struct reference *reference, struct diag *diag,
                               const struct gpu_draw *draw, enum shader_stage stage)
{
    const struct stage_binding *binding = stage == STAGE_VERTEX ? &draw->vertex : &draw->fragment;
    if (!binding->shader || !draw->count || !draw->instances)
        return true;
    struct program *program = reference->programs.items[binding->user_sgprs[ARGUMENT_PROGRAM]];
    if (program->writes_memory || program->depth_promise)
        return false;
    struct proof *proof = proof_of(program);
    struct machine *m = &proof->machine;
    proof->launch = (struct launch){.id = {draw->id, stage}, .binding = binding, .draw = draw};
    m->diag = diag;
    if (stage == STAGE_VERTEX && !reference->rehearsal->has_robust_buffers &&
        !fetches_within_buffers(m))
        return false;
    return follow_all_paths(m);
}
