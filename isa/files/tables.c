#include "isa/files/tables.h"

bool shader_next_instruction(const struct gcn_shader *shader, uint32_t *at, struct gcn_inst *inst)
{
    if (*at >= shader->code_words)
        return false;
    if (!gcn_decode(shader->target, shader->words + *at, shader->code_words - *at, inst))
        *inst = (struct gcn_inst){.size = 1};
    *at += inst->size;
    return true;
}

table_reference_list find_table_references(struct arena *arena, const struct gcn_shader *shader)
{
    table_reference_list references = {0};
    struct gcn_inst inst, previous = {0};
    for (uint32_t at = 0; shader_next_instruction(shader, &at, &inst); previous = inst) {
        if (previous.op != OP_s_getpc_b64 || inst.op != OP_s_add_u32)
            continue;
        for (uint32_t slot = 0; slot < 2; slot++)
            if (inst.src[slot].kind == GCN_OPERAND_LITERAL &&
                inst.src[!slot].kind == GCN_OPERAND_SGPR &&
                inst.src[!slot].index == previous.dst[0].index)
                PUSH(arena, references,
                     (struct table_reference){at - 1, 4 * (int64_t)(at - inst.size) +
                                                          (int32_t)inst.literal});
    }
    return references;
}

uint32_t relocated_word(struct arena *arena, struct gcn_shader *shader, uint32_t word,
                        int64_t place, bool is_absolute, bool is_high)
{
    const uint64_t value = (uint64_t)place - (is_absolute ? 0 : 4 * (uint64_t)word);
    if (is_absolute)
        PUSH(arena, shader->relocations, (struct relocation){word, is_high});
    return is_high ? (is_absolute ? 0 : (uint32_t)(value >> 32)) : (uint32_t)value;
}
