/* NonUniformResourceIndex() marks an index, but Vulkan wants the mark on the resource that an
 * instruction uses. Like DXC, this passes it on once the functions are inlined. */
#include "compiler/source/hlsl/hlsl.h"

/* How many leading operands pass their mark on to the result. */
static uint32_t marking_operands(const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpAccessChain:
    case SpvOpSampledImage:
    case SpvOpCopyObject:
    case SpvOpBitcast:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpPhi: return spirv_length(inst) - 3;
    case SpvOpLoad:
    case SpvOpImage:
    case SpvOpImageTexelPointer: return 1;
    default: return 0;
    }
}

spirv_words hlsl_spread_non_uniform(struct arena *arena, spirv_words module)
{
    bool *is_marked = NEW_ARRAY(arena, bool, module.items[SPIRV_BOUND_WORD]);
    spirv_words decorations = {0};
    FOR_EACH_SPIRV (inst, module.items, module.count) {
        if (spirv_opcode(inst) == SpvOpDecorate && inst[2] == SpvDecorationNonUniform)
            is_marked[inst[1]] = true;
        for (uint32_t i = 0; i < marking_operands(inst) && !is_marked[inst[2]]; i++) {
            is_marked[inst[2]] = is_marked[inst[3 + i]];
            if (is_marked[inst[2]])
                SPIRV_WRITE(arena, &decorations, SpvOpDecorate, inst[2], SpvDecorationNonUniform);
        }
    }
    return source_add_decorations(arena, module, decorations);
}
