/* Finds the scalar loads that begin a program and depend on its user SGPRs alone, and lets one
 * wave's results stand for those of the next. */
#include "sim/wave/step.h"

static bool is_known(const struct preamble *preamble, uint32_t user_sgprs,
                     struct gcn_operand operand)
{
    if (operand.kind != GCN_OPERAND_SGPR || operand.index == GCN_NULL)
        return operand.kind != GCN_OPERAND_SPECIAL;
    for (uint32_t i = operand.index; i < operand.index + operand.dwords; i++)
        if (i >= user_sgprs && (i >= PREAMBLE_SGPRS || !preamble->written[i]))
            return false;
    return true;
}

static bool is_same_for_all_waves(const struct preamble *preamble, uint32_t user_sgprs,
                                  const struct gcn_inst *inst)
{
    return inst && gcn_op_info(inst->op)->format == GCN_FORMAT_SMEM &&
           gcn_op_is(inst->op, GCN_LOAD) &&
           inst->dst[0].index + inst->dst[0].dwords <= PREAMBLE_SGPRS &&
           is_known(preamble, user_sgprs, inst->src[GCN_SRC_RESOURCE]) &&
           is_known(preamble, user_sgprs, inst->src[GCN_SRC_SOFFSET]);
}

void find_preamble(struct wave_program *program, uint32_t user_sgprs)
{
    struct preamble *preamble = &program->preamble;
    for (uint32_t i = 0; i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        if (step->run == run_nothing)
            continue;
        if (!is_same_for_all_waves(preamble, user_sgprs, step->inst))
            return;
        const struct gcn_operand result = step->inst->dst[0];
        memset(&preamble->written[result.index], 0xff, result.dwords * sizeof(uint32_t));
        preamble->sgpr_end = MAX(preamble->sgpr_end, (uint32_t)result.index + result.dwords);
        preamble->steps = i + 1;
    }
}

/* A load that faults stops the wave, and counts as executed. */
static __attribute__((noinline)) void run_preamble(struct wave *wave,
                                                   struct preamble_results *results, uint64_t draw)
{
    const struct wave_program *program = wave->program;
    uint32_t done = 0;
    while (done < program->preamble.steps && program->steps[done].run(wave, &program->steps[done]))
        done++;
    wave->state.pc = program->steps[done].pc;
    wave->state.instructions = done + (done < program->preamble.steps);
    if (done < program->preamble.steps)
        return;
    results->draw = draw;
    memcpy(results->sgprs, wave->state.sgpr, sizeof results->sgprs);
}

void wave_pass_preamble(struct wave *wave, struct preamble_results *results, uint64_t draw)
{
    if (results->draw == draw)
        SIMD_SELECT(wave->program->path, repeat_preamble)(wave, results);
    else
        run_preamble(wave, results, draw);
}
