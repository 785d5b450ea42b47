/* Fills a wave's registers for its start, which a short shader spends much of its time on. */
#include "sim/simd_typed.h"
#include "sim/wave/step.h"

TYPED_INLINE void refresh(uint32_t *registers, size_t count)
{
#pragma GCC unroll 32
    for (size_t v = 0; v < count / HOST_LANES; v++)
        set_vector(registers, v, splat(WAVE_FRESH_BITS));
}

void SIMD_NAME(start_wave)(struct wave *wave, const struct wave_program *program,
                           uint32_t input_vgprs)
{
    struct wave_state *state = &wave->state;
    wave->used_vgprs = MAX(MIN(input_vgprs, GCN_VGPR_COUNT), program->vgprs);
    for (uint32_t vgpr = 0, count = wave->used_vgprs; vgpr < count; vgpr++)
        refresh(state->vgpr[vgpr], WAVE_LANES);
    refresh(state->sgpr, GCN_SCALAR_CODES);
    state->sgpr[GCN_NULL] = 0;
    wave->all_lanes = mask_of_all_lanes(program->target);
    wave_set_exec(wave, WAVE_ALL_LANES);
    state->scc = 0;
    state->mode = program->mode;
    state->flat_scratch[0] = state->flat_scratch[1] = 0;
    state->pc = 0;
    state->status = WAVE_RUNNING;
    state->instructions = 0;

    wave->exports.written = wave->exports.valid_lanes = 0;
    wave->exports.has_valid_mask = wave->exports.done = wave->exports.primitive_done = false;
    wave->exports.allocations = 0;

    wave->program = program;
    wave->target = program->target;
    wave->work.next_step = NULL;
}

void SIMD_NAME(repeat_preamble)(struct wave *wave, const struct preamble_results *results)
{
    const struct preamble *preamble = &wave->program->preamble;
    uint32_t *sgprs = wave->state.sgpr;
    for (size_t v = 0, count = divide_up(preamble->sgpr_end, HOST_LANES); v < count; v++)
        set_vector(sgprs, v,
                   merge_bits(vector_at(preamble->written, v), vector_at(results->sgprs, v),
                              vector_at(sgprs, v)));
    wave->state.pc = wave->program->steps[preamble->steps].pc;
    wave->state.instructions = preamble->steps;
}
