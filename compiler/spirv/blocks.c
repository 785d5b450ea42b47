/* Splits a function into blocks when it is first called, and answers questions about its shape. */
#include "compiler/spirv/blocks.h"

void declare_function(struct translator *t, const uint32_t *inst)
{
    struct function *function = NEW(t->arena, struct function);
    function->declaration = inst;
    entry_of(t, inst[2])->function = function;
}

struct block *block_of(struct translator *t, uint32_t id)
{
    struct id_entry *entry = entry_of(t, id);
    if (!entry->block) {
        entry->block = NEW(t->arena, struct block);
        entry->block->id = id;
    }
    return entry->block;
}

uint32_t switch_literal_words(struct translator *t, const uint32_t *inst)
{
    return t->has_64_bit_integers && type_of(t, inst[1])->bits == 64 ? 2 : 1;
}

static void add_successor(struct translator *t, struct block *block, struct block *successor)
{
    if (successor->last_predecessor != block)
        PUSH(t->arena, block->successors, successor);
    successor->last_predecessor = block;
}

/* Gives false for an instruction that does not end a block. */
static bool add_successors(struct translator *t, struct function *function, struct block *block,
                           const uint32_t *inst)
{
    switch (spirv_opcode(inst)) {
    case SpvOpBranch: add_successor(t, block, block_of(t, inst[1])); return true;
    case SpvOpBranchConditional:
        add_successor(t, block, block_of(t, inst[2]));
        add_successor(t, block, block_of(t, inst[3]));
        return true;
    case SpvOpSwitch:
        for (uint32_t word = 2, step = switch_literal_words(t, inst) + 1; word < spirv_length(inst);
             word += step)
            add_successor(t, block, block_of(t, inst[word]));
        return true;
    case SpvOpReturn:
    case SpvOpReturnValue: add_successor(t, block, &function->exit); return true;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpUnreachable: return true;
    default: return false;
    }
}

static void scan_instruction(struct translator *t, struct function *function, struct block *block,
                             const uint32_t *inst)
{
    uint32_t opcode = spirv_opcode(inst);
    if (opcode == SpvOpPhi) {
        block->phis_end = inst + spirv_length(inst);
    } else if (opcode == SpvOpSelectionMerge || opcode == SpvOpLoopMerge) {
        block->end = inst;
        block->merge = block_of(t, inst[1]);
        block->continue_target = opcode == SpvOpLoopMerge ? block_of(t, inst[2]) : NULL;
        block->control = opcode == SpvOpLoopMerge ? inst[3] : inst[2];
    } else if (add_successors(t, function, block, inst)) {
        block->terminator = inst;
        block->end = block->end ? block->end : inst;
    }
}

static void count_predecessors(struct translator *t, struct block *entry)
{
    ARRAY(struct block *) pending = {0};
    PUSH(t->arena, pending, entry);
    while (pending.count) {
        const struct block *block = pending.items[--pending.count];
        FOR_EACH (successor, block->successors)
            if (!(*successor)->predecessors++)
                PUSH(t->arena, pending, *successor);
    }
}

static void find_blocks(struct translator *t, struct function *function)
{
    uint32_t callers_line = t->b->line;
    t->b->line = 0; /* a block with no line in the main file takes that of each call */
    struct block *block = NULL;
    for (const uint32_t *inst = function->declaration; spirv_opcode(inst) != SpvOpFunctionEnd;
         inst += spirv_length(inst)) {
        if (t->has_64_bit_integers && spirv_result_type(inst)) /* for switch_literal_words() */
            entry_of(t, inst[2])->type = type_of(t, inst[1]);
        if (spirv_opcode(inst) == SpvOpLine) {
            note_line(t, inst);
        } else if (spirv_opcode(inst) == SpvOpLabel) {
            block = block_of(t, inst[1]);
            block->first = inst + spirv_length(inst);
            block->line = t->b->line;
            function->entry = function->entry ? function->entry : block;
        } else if (block) {
            scan_instruction(t, function, block, inst);
        }
    }
    t->b->line = callers_line;
    if (!function->entry)
        spirv_refuse(t, "the function %s, which has no body,",
                     spirv_name_of(t, function->declaration[2]));
    count_predecessors(t, function->entry);
}

struct function *function_of(struct translator *t, uint32_t id)
{
    struct function *function = entry_of(t, id)->function;
    if (!function->entry)
        find_blocks(t, function);
    return function;
}

struct block *next_on_spine(struct translator *t, const struct block *block, bool is_own_header)
{
    spirv_charge(t, 1);
    if (block->merge && !is_own_header)
        return block->merge->predecessors && !block->merge->exits ? block->merge : NULL;
    FOR_EACH (successor, block->successors)
        if (!(*successor)->exits)
            return *successor;
    return NULL;
}

uint32_t spine_edges_to(struct translator *t, const struct block *start, bool is_own_header,
                        const struct block *target)
{
    uint32_t edges = 0;
    for (const struct block *block = start; block; is_own_header = false) {
        if (!block->merge || is_own_header)
            FOR_EACH (successor, block->successors)
                edges += *successor == target;
        block = next_on_spine(t, block, is_own_header);
    }
    return edges;
}
