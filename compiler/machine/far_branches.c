/* A branch reaches 32767 words. Longer code is cut into stretches with an island of jumps between
 * each two, and a branch that would cross a whole stretch hops from island to island. */
#include "base/bits.h"
#include "base/map.h"
#include "compiler/machine/effects.h"
#include "compiler/machine/flow.h"

/* Two stretches stay in reach even if each instruction grows to six words with its waits. */
enum { STRETCH = 2500 };

struct bridger {
    struct mir_program *program;
    ARRAY(mir_block_list) stretches;
    mir_block_list *islands; /* after each stretch */
    struct map hops;
};

/* Until the blocks are placed again, their index is that of their stretch. */
static void add_to_stretch(struct bridger *bridger, struct mir_block *block)
{
    block->index = bridger->stretches.count - 1;
    PUSH(bridger->program->arena, LAST(bridger->stretches), block);
}

/* Returns a new block with all but the first `kept` instructions. */
static struct mir_block *split_block(struct mir_program *program, struct mir_block *block,
                                     uint32_t kept)
{
    struct mir_block *rest = mir_new_block(program);
    const uint32_t count = block->insts.count - kept;
    rest->insts = (mir_inst_list){block->insts.items + kept, count, count};
    block->insts.count = block->insts.capacity = kept;
    return rest;
}

static void cut_into_stretches(struct bridger *bridger)
{
    struct mir_program *program = bridger->program;
    uint32_t length = 0;
    PUSH(program->arena, bridger->stretches, (mir_block_list){0});
    FOR_EACH (original, program->blocks) {
        struct mir_block *block = *original;
        prefetch_block(program, (uint32_t)(original - program->blocks.items));
        uint32_t plain = first_branch(block);
        add_to_stretch(bridger, block);
        while (plain && length + plain > STRETCH) {
            const uint32_t kept = STRETCH - MIN(length, STRETCH);
            block = split_block(program, block, kept);
            plain -= kept;
            length = 0;
            PUSH(program->arena, bridger->stretches, (mir_block_list){0});
            add_to_stretch(bridger, block);
        }
        length += block->insts.count;
    }
}

static struct mir_block *new_jump(struct mir_program *program, struct mir_block *target)
{
    struct mir_block *block = mir_new_block(program);
    mir_append(program, block, &(struct mir_inst){.gcn.op = OP_s_branch, .target = target});
    return block;
}

/* Where a branch in stretch `from` goes first on its way to `target`. */
static struct mir_block *route(struct bridger *bridger, uint32_t from, struct mir_block *target)
{
    if (from <= target->index + 1 && target->index <= from + 1)
        return target;
    const bool forwards = from < target->index;
    const uint32_t island = forwards ? from : from - 1;
    const uintptr_t key[] = {island, (uintptr_t)target};
    struct mir_block *hop = map_find(&bridger->hops, key, sizeof key);
    if (!hop) {
        hop = new_jump(bridger->program, route(bridger, forwards ? from + 1 : from - 1, target));
        PUSH(bridger->program->arena, bridger->islands[island], hop);
        *map_slot(&bridger->hops, key, sizeof key) = hop;
    }
    return hop;
}

void mir_bridge_far_branches(struct mir_program *program)
{
    uint32_t length = 0;
    FOR_EACH (block, program->blocks)
        length += (*block)->insts.count;
    if (length <= 2 * STRETCH)
        return;

    struct bridger bridger = {.program = program, .hops.arena = program->arena};
    cut_into_stretches(&bridger);
    bridger.islands = NEW_ARRAY(program->arena, mir_block_list, bridger.stretches.count);
    FOR_EACH (stretch, bridger.stretches) {
        FOR_EACH (block, *stretch) {
            for (uint32_t i = first_branch(*block); i < (*block)->insts.count; i++) {
                struct mir_inst *branch = (*block)->insts.items[i];
                branch->target = route(&bridger, (*block)->index, branch->target);
            }
        }
    }
    program->blocks = (mir_block_list){0};
    for (uint32_t i = 0; i < bridger.stretches.count; i++) {
        FOR_EACH (block, bridger.stretches.items[i])
            mir_place_block(program, *block);
        if (bridger.islands[i].count)
            mir_place_block(program, new_jump(program, bridger.stretches.items[i + 1].items[0]));
        FOR_EACH (hop, bridger.islands[i])
            mir_place_block(program, *hop);
    }
}
