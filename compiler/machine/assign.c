/* First fit, against a bit per position for each hardware register. In order of birth that is
 * optimal for single registers in straight code; tuples can fragment the file, so a second order
 * is tried when the first takes more than the pressure calls for. */
#include "compiler/machine/assign.h"

#include <stdlib.h>

#include "base/bits.h"
#include "compiler/machine/effects.h"

enum { FILE_SIZE = 256, UNPLACED = UINT16_MAX };

struct candidate {
    const struct bundle *bundle;
    uint32_t start, end;
    uint64_t rank;
    uint32_t base;
    bool wants_vcc;
    /* Sharing a register with the addend lets a multiply-add take its short form. */
    const struct candidate *partner;
    int32_t partner_shift;
};

struct assigner {
    struct arena *arena;
    uint32_t limit, pressure, words;
    uint64_t *busy[FILE_SIZE];
    ARRAY(struct candidate *) queue;
};

static uint64_t bits_of_word(struct segment segment, uint32_t word)
{
    const uint32_t low = word * 64;
    return low_bits(segment.end - low) & ~low_bits(MAX(segment.start, low) - low);
}

static bool is_free(const uint64_t *busy, const struct live_range *range)
{
    for (uint32_t i = 0; busy && i < range->segment_count; i++) {
        const struct segment segment = range->segments[i];
        for (uint32_t word = segment.start / 64; word * 64 < segment.end; word++) {
            if (busy[word] & bits_of_word(segment, word))
                return false;
        }
    }
    return true;
}

static bool fits(const struct assigner *assigner, const struct bundle *bundle, uint32_t base)
{
    if (base % bundle->alignment != bundle->phase)
        return false;
    for (uint32_t slot = 0; slot < bundle->width; slot++) {
        if (!is_free(assigner->busy[base + slot], &bundle->slots[slot]))
            return false;
    }
    return true;
}

static void place(struct assigner *assigner, struct candidate *candidate, uint32_t base)
{
    candidate->base = base;
    for (uint32_t slot = 0; slot < candidate->bundle->width; slot++) {
        const struct live_range *range = &candidate->bundle->slots[slot];
        uint64_t **busy = &assigner->busy[base + slot];
        if (!*busy)
            *busy = NEW_ARRAY(assigner->arena, uint64_t, assigner->words);
        for (uint32_t i = 0; i < range->segment_count; i++) {
            const struct segment segment = range->segments[i];
            for (uint32_t word = segment.start / 64; word * 64 < segment.end; word++)
                (*busy)[word] |= bits_of_word(segment, word);
        }
    }
}

static uint32_t choose_base(const struct assigner *assigner, const struct candidate *candidate)
{
    const struct bundle *bundle = candidate->bundle;
    if (candidate->partner && candidate->partner->base != UNPLACED) {
        const int32_t base = (int32_t)candidate->partner->base + candidate->partner_shift;
        if (base >= 0 && (uint32_t)base + bundle->width <= assigner->pressure &&
            fits(assigner, bundle, (uint32_t)base))
            return (uint32_t)base;
    }
    for (uint32_t base = bundle->phase; base + bundle->width <= assigner->limit;
         base += bundle->alignment) {
        if (fits(assigner, bundle, base))
            return base;
    }
    return UNPLACED;
}

enum order { BY_BIRTH, WIDEST_FIRST };

/* Fixed bundles lead, then the masks that compete for VCC, shortest first. */
static uint64_t rank_of(const struct candidate *candidate, enum order order)
{
    if (candidate->bundle->fixed)
        return 0;
    if (candidate->wants_vcc)
        return candidate->end - candidate->start;
    const uint64_t tier = order == WIDEST_FIRST ? FILE_SIZE - candidate->bundle->width : 1;
    return tier << 32 | candidate->start;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct candidate *a = *(struct candidate *const *)left;
    const struct candidate *b = *(struct candidate *const *)right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a > b) - (a < b);
}

static uint32_t assign_in_order(struct assigner *assigner, const struct bundle *vcc,
                                enum order order)
{
    memset(assigner->busy, 0, sizeof assigner->busy);
    FOR_EACH (candidate, assigner->queue) {
        (*candidate)->base = UNPLACED;
        (*candidate)->rank = rank_of(*candidate, order);
    }
    qsort(assigner->queue.items, assigner->queue.count, sizeof *assigner->queue.items,
          compare_ranks);

    uint32_t used = 0;
    FOR_EACH (item, assigner->queue) {
        struct candidate *candidate = *item;
        const struct bundle *bundle = candidate->bundle;
        if (bundle == vcc || (candidate->wants_vcc && fits(assigner, bundle, GCN_VCC))) {
            place(assigner, candidate, GCN_VCC);
            continue;
        }
        const uint32_t base = bundle->fixed ? 0 : choose_base(assigner, candidate);
        if (base == UNPLACED)
            return UNPLACED;
        place(assigner, candidate, base);
        for (uint32_t slot = 0; slot < bundle->width; slot++) {
            if (bundle->slots[slot].segment_count)
                used = MAX(used, base + slot + 1);
        }
    }
    return used;
}

static struct candidate describe(const struct bundle *bundle)
{
    struct candidate candidate = {.bundle = bundle, .start = UINT32_MAX};
    for (const struct live_range *slot = bundle->slots; slot < bundle->slots + bundle->width;
         slot++) {
        if (slot->segment_count) {
            candidate.start = MIN(candidate.start, slot->segments[0].start);
            candidate.end = MAX(candidate.end, slot->segments[slot->segment_count - 1].end);
        }
    }
    return candidate;
}

static struct candidate *candidate_of(struct candidate *candidates, const struct bundles *bundles,
                                      struct mir_operand operand)
{
    return &candidates[bundles->of[operand.value].bundle - bundles->all];
}

static void note_preferences(struct candidate *candidates, const struct bundles *bundles,
                             const struct mir_inst *inst)
{
    const struct mir_operand mask = mir_mask_operand(inst);
    if (unit_count(mask)) {
        struct candidate *candidate = candidate_of(candidates, bundles, mask);
        const struct bundle *bundle = candidate->bundle;
        candidate->wants_vcc = bundle && bundle->width == 2 && !bundle->fixed;
    }
    const struct mir_operand sum = inst->dst[0], addend = inst->src[2];
    if ((mir_is(inst, OP_v_mad_f32) || mir_is(inst, OP_v_fma_f32)) && unit_count(addend) &&
        bundles->of[addend.value].bundle->file == bundles->of[sum.value].bundle->file) {
        struct candidate *candidate = candidate_of(candidates, bundles, sum);
        candidate->partner = candidate_of(candidates, bundles, addend);
        candidate->partner_shift = (int32_t)(bundles->of[addend.value].slot + addend.first) -
                                   (int32_t)(bundles->of[sum.value].slot + sum.first);
    }
}

uint32_t assign_registers(struct mir_program *program, const struct liveness *liveness,
                          const struct bundles *bundles, struct arena *arena, enum mir_class file,
                          uint32_t limit)
{
    if (liveness->peak[file] > limit)
        return UNPLACED;
    struct assigner assigner = {.arena = arena,
                                .limit = limit,
                                .pressure = liveness->peak[file],
                                .words = liveness->positions / 64 + 1};
    struct candidate *candidates = NEW_ARRAY(arena, struct candidate, program->registers.count);
    for (uint32_t i = 0; i < program->registers.count; i++) {
        if (bundles->all[i].members && bundles->all[i].file == file)
            candidates[i] = describe(&bundles->all[i]);
        if (candidates[i].end)
            PUSH(arena, assigner.queue, &candidates[i]);
    }
    if (!assigner.queue.count)
        return 0;
    FOR_EACH (block, program->blocks) {
        FOR_EACH (inst, (*block)->insts)
            note_preferences(candidates, bundles, *inst);
    }

    const struct bundle *vcc = bundles->of[MIR_VCC].bundle;
    const uint32_t step =
        file == MIR_SGPR ? program->target->sgpr_step : program->target->vgpr_step;
    uint32_t fewest = UNPLACED;
    for (enum order order = BY_BIRTH;
         order <= WIDEST_FIRST && fewest > MIN(limit, round_up(assigner.pressure, step)); order++) {
        const uint32_t used = assign_in_order(&assigner, vcc, order);
        if (used >= fewest)
            continue;
        fewest = used;
        for (uint32_t r = 0; r < program->registers.count; r++) {
            const struct membership *member = &bundles->of[r];
            if (member->bundle->file == file)
                program->registers.items[r].assigned =
                    (uint16_t)(candidates[member->bundle - bundles->all].base + member->slot);
        }
    }
    return fewest;
}
