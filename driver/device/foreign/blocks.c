#include "driver/device/foreign/blocks.h"

#include "base/bits.h"
#include "isa/files/tables.h"

enum { STARTS_INSTRUCTION = 1, STARTS_BLOCK = 2 };

/* The end of the code for a branch that leaves it, and for any other instruction. */
static uint32_t branch_word(const struct gcn_shader *shader, const struct gcn_inst *inst,
                            uint32_t after)
{
    return gcn_op_is(inst->op, GCN_BRANCH)
               ? MIN(gcn_branch_target(inst, 4 * (after - inst->size)) / 4, shader->code_words)
               : shader->code_words;
}

static bool jumps_through_registers(enum gcn_op op)
{
    return op == OP_s_setpc_b64 || op == OP_s_swappc_b64;
}

static uint8_t *mark_starts(struct arena *arena, const struct gcn_shader *shader)
{
    uint8_t *marks = NEW_ARRAY(arena, uint8_t, shader->code_words + 1);
    struct gcn_inst inst;
    marks[0] = STARTS_BLOCK;
    for (uint32_t at = 0; shader_next_instruction(shader, &at, &inst);) {
        marks[at - inst.size] |= STARTS_INSTRUCTION;
        marks[branch_word(shader, &inst, at)] |= STARTS_BLOCK;
        if (gcn_op_is(inst.op, GCN_BRANCH | GCN_NO_FALLTHROUGH) || jumps_through_registers(inst.op))
            marks[at] |= STARTS_BLOCK;
    }
    return marks;
}

/* In the order of the text. */
static code_block_list find_blocks(struct arena *arena, const struct gcn_shader *shader)
{
    const uint8_t *marks = mark_starts(arena, shader);
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, shader->code_words + 1);
    code_block_list blocks = {0};
    struct gcn_inst inst;
    for (uint32_t at = 0, start = 0; shader_next_instruction(shader, &at, &inst); start = at) {
        if (!blocks.count || (marks[start] & STARTS_BLOCK)) {
            numbers[start] = blocks.count;
            PUSH(arena, blocks, (struct code_block){.first = start});
        }
        struct code_block *block = &LAST(blocks);
        block->end = at;
        block->jumps_anywhere = jumps_through_registers(inst.op);
        const uint32_t target = branch_word(shader, &inst, at);
        if (marks[target] & STARTS_INSTRUCTION)
            block->successors[block->successor_count++] = target;
        if (marks[at] == (STARTS_INSTRUCTION | STARTS_BLOCK) &&
            !gcn_op_is(inst.op, GCN_NO_FALLTHROUGH))
            block->successors[block->successor_count++] = at;
    }
    FOR_EACH (block, blocks)
        for (uint32_t i = 0; i < block->successor_count; i++)
            block->successors[i] = numbers[block->successors[i]];
    return blocks;
}

/* Gives each block its place in the list. */
static uint32_t *place_blocks(struct arena *arena, code_block_list blocks)
{
    uint32_t *places = NEW_ARRAY(arena, uint32_t, blocks.count),
             *stack = NEW_ARRAY(arena, uint32_t, blocks.count),
             *followed = NEW_ARRAY(arena, uint32_t, blocks.count);
    uint32_t depth = 1, finished = 0;
    blocks.items->is_reached = true;
    while (depth) {
        const uint32_t number = stack[depth - 1];
        const struct code_block *block = &blocks.items[number];
        if (followed[number] == block->successor_count) {
            places[number] = finished++;
            depth--;
            continue;
        }
        const uint32_t next = block->successors[followed[number]++];
        if (!blocks.items[next].is_reached)
            stack[depth++] = next;
        blocks.items[next].is_reached = true;
    }
    for (uint32_t i = 0, rest = finished; i < blocks.count; i++)
        places[i] = blocks.items[i].is_reached ? finished - 1 - places[i] : rest++;
    return places;
}

code_block_list blocks_in_flow_order(struct arena *arena, const struct gcn_shader *shader)
{
    const code_block_list blocks = find_blocks(arena, shader);
    if (!blocks.count)
        return blocks;
    const uint32_t *places = place_blocks(arena, blocks);
    code_block_list ordered = {NEW_ARRAY(arena, struct code_block, blocks.count), blocks.count,
                               blocks.count};
    for (uint32_t i = 0; i < blocks.count; i++) {
        struct code_block *block = &ordered.items[places[i]];
        *block = blocks.items[i];
        for (uint32_t j = 0; j < block->successor_count; j++)
            block->successors[j] = places[block->successors[j]];
    }
    return ordered;
}
