#include "compiler/machine/affinities.h"

#include "compiler/machine/effects.h"

static struct affinity affinity_of(struct mir_operand destination, struct mir_operand source)
{
    return (struct affinity){(uint32_t)destination.value, (uint32_t)source.value,
                             destination.first - source.first};
}

static void note_instruction(struct affinities *affinities, struct arena *arena,
                             const struct mir_inst *inst)
{
    const struct mir_operand mask = mir_mask_operand(inst);
    if (mask.kind == MIR_REGISTER)
        PUSH(arena, affinities->masks, (uint32_t)mask.value);
    if (inst->dst[0].kind != MIR_REGISTER)
        return;
    if (inst->kind == MIR_COPY && inst->src[0].kind == MIR_REGISTER)
        PUSH(arena, affinities->copies, affinity_of(inst->dst[0], inst->src[0]));
    if ((mir_is(inst, OP_v_mad_f32) || mir_is(inst, OP_v_fma_f32)) &&
        inst->src[2].kind == MIR_REGISTER)
        PUSH(arena, affinities->addends, affinity_of(inst->dst[0], inst->src[2]));
}

struct affinities find_affinities(const struct mir_program *program, struct arena *arena)
{
    struct affinities affinities = {
        .blocks = NEW_ARRAY(arena, struct block_copies, program->blocks.count)};
    FOR_EACH (block, program->blocks) {
        const uint32_t start = affinities.copies.count;
        MIR_FOR_EACH (inst, *block)
            note_instruction(&affinities, arena, inst);
        affinities.blocks[(*block)->index] =
            (struct block_copies){(*block)->loop_depth, start, affinities.copies.count};
    }
    return affinities;
}
