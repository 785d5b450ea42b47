/* Value numbering: an instruction equal to one in scope is replaced by it.
 *
 * Nothing moves, so a derivative is only ever replaced by an earlier one, taken with at least the
 * same lanes. A load of writable memory equals another only if no store or barrier can have come
 * between them. The walk also knows which conditions hold, and folds tests of them. */
#include "base/bits.h"
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

enum knowledge { UNKNOWN, KNOWN_FALSE, KNOWN_TRUE };

/* Entries form a stack, which is cut back on leaving a block. */
struct entry {
    struct ir_inst *inst;
    uint32_t hash, epoch;
    uint32_t next_in_bucket; /* like a bucket, holds a place in the stack counted from 1 */
};

struct numbering {
    struct ir_shader *shader;
    ARRAY(struct entry) entries;
    uint32_t *buckets, bucket_mask;
    uint32_t epoch;     /* goes up wherever memory may change */
    uint8_t *knowledge; /* by id */
    bool changed;
};

static bool can_number(const struct ir_inst *inst)
{
    if (ir_has_trait(inst, IR_READS))
        return !(inst->flags & IR_COHERENT);
    return ir_has_trait(inst, IR_PURE | IR_HELPERS) || inst->op == IR_PHI;
}

static uint32_t hash_of(const struct ir_inst *inst)
{
    uint32_t hash = inst->op + inst->index * 509 + inst->offset * 65599;
    if (inst->op == IR_PHI)
        hash += inst->block->owner->id * 251;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        /* The first two operands weigh the same, in case they commute. */
        const uint32_t id = inst->args[i] ? inst->args[i]->id + 1 : 0;
        hash = (i < 2 ? hash : hash * 31) + (id * 0x9e3779b1 ^ id << 7);
    }
    return hash ^ hash >> 15;
}

static bool are_equal(const struct ir_inst *x, const struct ir_inst *y)
{
    if (x->op != y->op || x->bits != y->bits || x->components != y->components ||
        x->index != y->index || x->offset != y->offset || x->arg_count != y->arg_count ||
        ((x->flags ^ y->flags) & ~IR_EXACT) || (x->op == IR_PHI && x->block != y->block))
        return false;
    const bool swapped =
        ir_has_trait(x, IR_COMMUTES) && x->args[0] == y->args[1] && x->args[1] == y->args[0];
    for (uint32_t i = swapped ? 2 : 0; i < x->arg_count; i++)
        if (x->args[i] != y->args[i])
            return false;
    return true;
}

static void number(struct numbering *numbering, struct ir_inst *inst)
{
    const uint32_t hash = hash_of(inst);
    const uint32_t epoch = ir_has_trait(inst, IR_READS) && !ir_is_pure(inst) ? numbering->epoch : 0;
    uint32_t *bucket = &numbering->buckets[hash & numbering->bucket_mask];
    for (uint32_t place = *bucket; place;) {
        const struct entry *entry = &numbering->entries.items[place - 1];
        place = entry->next_in_bucket;
        if (entry->hash != hash || !are_equal(entry->inst, inst))
            continue;
        if (entry->epoch != epoch)
            break;
        entry->inst->flags |= inst->flags;
        ir_replace(inst, entry->inst);
        numbering->changed = true;
        return;
    }
    PUSH(numbering->shader->scratch, numbering->entries,
         (struct entry){inst, hash, epoch, *bucket});
    *bucket = numbering->entries.count;
}

static void forget_down_to(struct numbering *numbering, uint32_t kept)
{
    while (numbering->entries.count > kept) {
        const struct entry *entry = &numbering->entries.items[--numbering->entries.count];
        numbering->buckets[entry->hash & numbering->bucket_mask] = entry->next_in_bucket;
    }
}

static void use_knowledge(struct numbering *numbering, struct ir_inst *inst)
{
    if (inst->op != IR_IF && inst->op != IR_SELECT)
        return;
    const struct ir_inst *condition = inst->args[0];
    if (!ir_is_constant(condition) && numbering->knowledge[condition->id] != UNKNOWN) {
        const bool holds = numbering->knowledge[condition->id] == KNOWN_TRUE;
        inst->args[0] = ir_constant(numbering->shader, 1, holds);
        numbering->changed = true;
    }
}

static void number_block(struct numbering *numbering, struct ir_block *block);

static void number_flow(struct numbering *numbering, struct ir_inst *inst)
{
    const uint32_t outer_entries = numbering->entries.count;
    const struct ir_inst *condition =
        inst->op == IR_IF && !ir_is_constant(inst->args[0]) ? inst->args[0] : NULL;
    numbering->epoch += inst->op == IR_LOOP;
    number_block(numbering, &inst->flow->head.phis);
    for (uint32_t i = 0; i < ir_block_count(inst); i++) {
        if (condition)
            numbering->knowledge[condition->id] = i == IR_THEN ? KNOWN_TRUE : KNOWN_FALSE;
        number_block(numbering, &inst->flow->blocks[i]);
        forget_down_to(numbering, outer_entries);
    }
    if (condition)
        numbering->knowledge[condition->id] = UNKNOWN;
    IR_FOR_EACH (phi, &inst->flow->head.phis)
        ir_resolve_args(phi);
    number_block(numbering, &inst->flow->exit.phis);
}

static void number_block(struct numbering *numbering, struct ir_block *block)
{
    IR_FOR_EACH_SAFE (inst, block) {
        ir_resolve_args(inst);
        use_knowledge(numbering, inst);
        if (ir_block_count(inst))
            number_flow(numbering, inst);
        else if (can_number(inst))
            number(numbering, inst);
        else if (ir_has_trait(inst, IR_EFFECT) && !ir_has_trait(inst, IR_ENDS_BLOCK))
            numbering->epoch++;
    }
}

bool ir_number_values(struct ir_shader *shader)
{
    const uint32_t bucket_count = 1u << highest_bit(shader->id_count | 64);
    struct numbering numbering = {
        .shader = shader,
        .entries = {NEW_ARRAY(shader->scratch, struct entry, 64), .capacity = 64},
        .buckets = NEW_ARRAY(shader->scratch, uint32_t, bucket_count),
        .bucket_mask = bucket_count - 1,
        .knowledge = NEW_ARRAY(shader->scratch, uint8_t, shader->id_count),
    };
    number_block(&numbering, &shader->body);
    return numbering.changed;
}
