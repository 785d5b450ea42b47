/* Runs the kernels of single vector instructions. */
#include "sim/wave/lanes.h"
#include "sim/wave/step.h"

struct parameter_layout parameter_layout_of(uint32_t m0)
{
    const uint32_t starts_primitive = bit_field(m0, 16, 15) << 1;
    struct parameter_layout layout = {.m0 = m0};
    uint32_t offset = 0;
#pragma GCC unroll 16
    for (uint32_t quad = 0; quad < WAVE_QUADS; quad++) {
        offset += WAVE_PARAMETER_BYTES * bit_field(starts_primitive, quad, 1);
        layout.quad_offsets[quad] = bit_field(m0, 0, 16) + offset;
    }
    layout.attribute_stride = offset + WAVE_PARAMETER_BYTES;
    return layout;
}

static void fetch_specials(struct wave *wave, const struct gcn_inst *inst)
{
    for (uint32_t slot = 0; slot < COUNT_OF(wave->work.special_sources); slot++) {
        const uint64_t value = wave_scalar_source64(wave, inst, slot);
        memcpy(wave->work.special_sources[slot], &value, sizeof value);
    }
}

static void run_kernel(struct wave *wave, const struct kernel *kernel, const struct gcn_inst *inst)
{
    if (kernel->needs_dpp)
        wave->work.dpp_lanes = fetch_dpp(wave, inst, wave->rows.dpp_values);
    if (kernel->needs_specials)
        fetch_specials(wave, inst);
    use_host_mode(wave, kernel->host_mode);
    SIMD_SELECT(wave->program->path, interpret_kernel)(wave, kernel, inst);
}

const struct step *run_vector(struct wave *wave, const struct step *step)
{
    run_kernel(wave, &step->kernel, step->inst);
    return step + 1;
}

step_function *decode_vector(struct arena *arena, const struct wave_program *program,
                             struct step *step)
{
    struct node nodes[INSTRUCTION_NODES];
    struct kernel kernel = {.nodes = nodes, .capacity = INSTRUCTION_NODES};
    if (!lower_instruction(&kernel, program->target, step->inst, program->mode))
        return NULL;
    prune_kernel(&kernel);
    plan_rows(&kernel);
    step->kernel = kernel;
    step->kernel.nodes = arena_copy(arena, nodes, kernel.count * sizeof *nodes);
    return run_vector;
}

void execute_vector(struct wave *wave, const struct gcn_inst *inst)
{
    struct node nodes[INSTRUCTION_NODES];
    struct kernel kernel = {.nodes = nodes, .capacity = INSTRUCTION_NODES};
    use_host_mode(wave, HOST_DEFAULT_MODE);
    lower_instruction(&kernel, wave->target, inst, wave->state.mode);
    prune_kernel(&kernel);
    plan_rows(&kernel);
    run_kernel(wave, &kernel, inst);
}
