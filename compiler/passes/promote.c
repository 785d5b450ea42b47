/* Turns locals into SSA values, in one walk down the tree.
 *
 * Each element of a promoted local is a cell with a current value. A first walk lists, for each if
 * and loop, the cells stored within it; those get phis at its joins. Two cheap tests keep the
 * lists short: a cell whose whole life lies in one block is nobody's business outside that block,
 * and a cell that is never read again needs no phi. Later passes remove the phis left over. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

enum { KEPT = UINT32_MAX, MAX_SPLIT_LENGTH = 4096 };

struct cell {
    struct ir_inst *value;
    uint32_t bits;
    uint32_t last_load, last_store; /* positions, counted from 1 */
    bool seen;
    /* The block of its first access if that is a store. Null if there may be an older value. */
    const struct ir_block *home;
};

struct carried {
    struct cell *cell;
    struct ir_inst *on_entry, *head, *exit;
};

struct region {
    uint32_t start, ends[2]; /* positions of the if or loop, and of each of its blocks' jumps */
    ARRAY(struct carried) carried;
};

struct promotion {
    struct ir_shader *shader;
    uint32_t *first_cell; /* by local; KEPT if it stays in memory */
    bool *is_read;        /* by local */
    struct cell *cells;
    struct region **regions; /* by id */
    uint32_t position;
    bool changed;
};

static bool is_access(const struct ir_inst *inst)
{
    return inst->op == IR_LOAD_LOCAL || inst->op == IR_STORE_LOCAL;
}

static bool is_promoted(const struct promotion *promotion, const struct ir_inst *inst)
{
    return is_access(inst) && promotion->first_cell[inst->index] != KEPT;
}

/* Null for an index out of range. A local of one element is the same at any index. */
static struct cell *cell_of(const struct promotion *promotion, const struct ir_inst *access)
{
    const uint32_t length = promotion->shader->locals.items[access->index].length;
    const uint64_t element = length == 1 ? 0 : access->args[0]->value;
    return element < length ? &promotion->cells[promotion->first_cell[access->index] + element]
                            : NULL;
}

static void survey_access(struct ir_inst *inst, void *context)
{
    struct promotion *promotion = context;
    if (!is_access(inst))
        return;
    promotion->is_read[inst->index] |= inst->op == IR_LOAD_LOCAL;
    if (!ir_is_constant(inst->args[0]) && promotion->shader->locals.items[inst->index].length > 1)
        promotion->first_cell[inst->index] = KEPT;
}

/* Returns whether any local is to be promoted. */
static bool make_cells(struct promotion *promotion, uint32_t max_length)
{
    struct ir_shader *shader = promotion->shader;
    ir_visit(&shader->body, survey_access, promotion);
    uint32_t count = 0;
    bool any = false;
    for (uint32_t i = 0; i < shader->locals.count; i++) {
        const struct ir_local *local = &shader->locals.items[i];
        if (!promotion->is_read[i] || local->table || local->length > max_length)
            promotion->first_cell[i] = KEPT;
        if (promotion->first_cell[i] != KEPT) {
            promotion->first_cell[i] = count;
            count += local->length;
        }
        any |= promotion->first_cell[i] != KEPT || !promotion->is_read[i];
    }
    promotion->cells = NEW_ARRAY(shader->scratch, struct cell, count);
    return any;
}

static void note_lifetimes(struct promotion *promotion, const struct ir_block *block)
{
    IR_FOR_EACH (inst, block) {
        const uint32_t position = ++promotion->position;
        struct cell *cell = is_promoted(promotion, inst) ? cell_of(promotion, inst) : NULL;
        if (cell && !cell->seen) {
            cell->seen = true;
            cell->bits = promotion->shader->locals.items[inst->index].bits;
            cell->value = ir_undefined(promotion->shader, cell->bits);
            cell->home = inst->op == IR_STORE_LOCAL ? block : NULL;
        }
        if (cell && inst->op == IR_LOAD_LOCAL)
            cell->last_load = position;
        if (!ir_block_count(inst))
            continue;
        struct region *region = promotion->regions[inst->id] =
            NEW(promotion->shader->scratch, struct region);
        region->start = position;
        for (uint32_t i = 0; i < ir_block_count(inst); i++) {
            note_lifetimes(promotion, &inst->flow->blocks[i]);
            region->ends[i] = promotion->position;
        }
    }
}

static bool is_confined_to(const struct promotion *promotion, const struct cell *cell,
                           const struct ir_block *block)
{
    const struct ir_inst *owner = block->owner;
    return cell->home == block &&
           cell->last_load < promotion->regions[owner->id]->ends[block - owner->flow->blocks];
}

static void note_store(struct ir_inst *inst, void *context)
{
    struct promotion *promotion = context;
    promotion->position += inst->op != IR_PHI;
    struct cell *cell = inst->op == IR_STORE_LOCAL && is_promoted(promotion, inst)
                            ? cell_of(promotion, inst)
                            : NULL;
    if (!cell || !cell->last_load)
        return;
    for (const struct ir_block *block = inst->block; block->owner; block = block->owner->block) {
        struct region *region = promotion->regions[block->owner->id];
        if (is_confined_to(promotion, cell, block) || cell->last_store > region->start)
            break;
        PUSH(promotion->shader->scratch, region->carried, (struct carried){.cell = cell});
    }
    cell->last_store = promotion->position;
}

static void rename_block(struct promotion *promotion, struct ir_block *block, uint32_t reach);

/* `reach` is the earliest position that can run again: the start of the outermost true loop. */
static void rename_flow(struct promotion *promotion, struct ir_inst *inst, uint32_t reach)
{
    struct ir_shader *shader = promotion->shader;
    const struct region *region = promotion->regions[inst->id];
    const uint32_t end = region->ends[ir_block_count(inst) - 1];
    const bool repeats = inst->op == IR_LOOP && ir_loop_repeats(inst);
    FOR_EACH (carried, region->carried) {
        struct cell *cell = carried->cell;
        carried->on_entry = cell->value;
        if (cell->last_load > end || cell->last_load > reach)
            carried->exit = ir_add_phi(shader, &inst->flow->exit, cell->bits);
        if (repeats) {
            carried->head = ir_add_phi(shader, &inst->flow->head, cell->bits);
            carried->head->args[0] = cell->value;
            carried->on_entry = carried->head;
        }
    }
    for (uint32_t i = 0; i < ir_block_count(inst); i++) {
        FOR_EACH (carried, region->carried)
            carried->cell->value = carried->on_entry;
        rename_block(promotion, &inst->flow->blocks[i],
                     repeats && region->start < reach ? region->start : reach);
    }
    FOR_EACH (carried, region->carried)
        carried->cell->value =
            carried->exit ? carried->exit : ir_undefined(shader, carried->cell->bits);
}

static void rename_jump(const struct promotion *promotion, const struct ir_inst *jump)
{
    const struct region *region = promotion->regions[jump->target->phis.owner->id];
    FOR_EACH (carried, region->carried) {
        struct ir_inst *phi = jump->op == IR_CONTINUE ? carried->head : carried->exit;
        if (phi)
            phi->args[jump->index] = carried->cell->value;
    }
}

static void rename_access(struct promotion *promotion, struct ir_inst *inst)
{
    struct cell *cell = is_promoted(promotion, inst) ? cell_of(promotion, inst) : NULL;
    if (inst->op == IR_LOAD_LOCAL) {
        ir_replace(inst, cell ? cell->value : ir_undefined(promotion->shader, inst->bits));
    } else {
        if (cell)
            cell->value = ir_resolve(inst->args[1]);
        ir_remove(inst);
    }
    promotion->changed = true;
}

static void rename_block(struct promotion *promotion, struct ir_block *block, uint32_t reach)
{
    IR_FOR_EACH_SAFE (inst, block) {
        if (is_access(inst) && (is_promoted(promotion, inst) || !promotion->is_read[inst->index]))
            rename_access(promotion, inst);
        else if (ir_block_count(inst))
            rename_flow(promotion, inst, reach);
        else if (ir_has_trait(inst, IR_ENDS_BLOCK) && inst->target)
            rename_jump(promotion, inst);
    }
}

static void renumber_access(struct ir_inst *inst, void *context)
{
    const uint32_t *new_index = context;
    ir_resolve_args(inst);
    if (is_access(inst))
        inst->index = new_index[inst->index];
}

static void drop_promoted_locals(const struct promotion *promotion)
{
    struct ir_shader *shader = promotion->shader;
    uint32_t *new_index = NEW_ARRAY(shader->scratch, uint32_t, shader->locals.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < shader->locals.count; i++) {
        if (promotion->first_cell[i] == KEPT && promotion->is_read[i]) {
            new_index[i] = count;
            shader->locals.items[count++] = shader->locals.items[i];
        }
    }
    shader->locals.count = count;
    ir_visit(&shader->body, renumber_access, new_index);
}

static bool promote(struct ir_shader *shader, uint32_t max_length)
{
    if (!shader->locals.count)
        return false;
    struct promotion promotion = {
        .shader = shader,
        .first_cell = NEW_ARRAY(shader->scratch, uint32_t, shader->locals.count),
        .is_read = NEW_ARRAY(shader->scratch, bool, shader->locals.count),
    };
    if (!make_cells(&promotion, max_length))
        return false;
    promotion.regions = NEW_ARRAY(shader->scratch, struct region *, shader->id_count);
    note_lifetimes(&promotion, &shader->body);
    promotion.position = 0;
    ir_visit(&shader->body, note_store, &promotion);
    rename_block(&promotion, &shader->body, UINT32_MAX);
    drop_promoted_locals(&promotion);
    return promotion.changed;
}

bool ir_promote_scalars(struct ir_shader *shader)
{
    return promote(shader, 1);
}

bool ir_split_arrays(struct ir_shader *shader)
{
    return promote(shader, MAX_SPLIT_LENGTH);
}
