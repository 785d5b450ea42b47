/* Ranks a function's blocks so that every block of a construct comes before its merge block, and a
 * loop's body before its continue target. Running the lowest-ranked block that any lane is waiting
 * for then makes lanes reconverge at exactly those blocks. */
#include "sim/reference/program.h"

struct visit {
    struct block *block;
    uint32_t edges_taken;
};

/* The merge block and the continue target come first, so that they are finished first. Gives 0 for
 * an edge that is absent, and sets `is_past_end` when there are no more. */
static uint32_t edge_of(const struct program *program, const struct block *block, uint32_t edge,
                        bool *is_past_end)
{
    if (edge < 2)
        return edge ? block->continue_target : block->merge;
    const struct instruction *branch = block->last;
    uint32_t first = 1, step = 1, count = 0;
    if (branch->site.opcode == SpvOpBranch) {
        first = 0;
        count = 1;
    } else if (branch->site.opcode == SpvOpBranchConditional) {
        count = 2;
    } else if (branch->site.opcode == SpvOpSwitch) {
        step = program->ids[branch->operands[0]].type->width > 32 ? 3 : 2;
        count = 1 + (branch->operand_count - 2) / step;
    }
    *is_past_end = edge - 2 >= count;
    return *is_past_end ? 0 : branch->operands[first + (count + 1 - edge) * step];
}

static void find_ways_out(struct program *program, struct block **ranked, uint32_t count)
{
    ARRAY(const struct block *) merges = {0};
    for (uint32_t i = 0; i < count; i++) {
        while (merges.count && LAST(merges)->rank <= ranked[i]->rank)
            merges.count--;
        ranked[i]->way_out = merges.count ? LAST(merges) : NULL;
        if (ranked[i]->merge)
            PUSH(program->arena, merges, program->ids[ranked[i]->merge].block);
    }
}

/* The ranks are the reverse of the order in which a depth-first walk finishes the blocks. */
void rank_blocks(struct program *program, struct function *function)
{
    const uint32_t count = function->blocks.count;
    struct block **ranked = NEW_ARRAY(program->arena, struct block *, count);
    struct visit *path = NEW_ARRAY(program->arena, struct visit, count);
    uint32_t depth = 1, unranked = count;
    path[0].block = function->blocks.items[0];
    while (depth) {
        struct visit *visit = &path[depth - 1];
        bool is_finished = false;
        const uint32_t label = edge_of(program, visit->block, visit->edges_taken++, &is_finished);
        struct block *next = label ? program->ids[label].block : NULL;
        if (is_finished) {
            visit->block->rank = unranked--;
            ranked[unranked] = visit->block;
            depth--;
        } else if (next && !next->rank) {
            next->rank = UINT32_MAX; /* on the path */
            path[depth++] = (struct visit){next, 0};
        }
    }
    find_ways_out(program, ranked + unranked, count - unranked);
}
