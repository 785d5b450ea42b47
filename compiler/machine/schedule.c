/* Hides latency by moving each load up its block, together with the few instructions that make
 * its address, for as long as the registers that this ties up cost no occupancy. A load stops
 * behind the one before it, which forms clauses and lets one wait serve several.
 *
 * Where a DPP instruction would have to wait for its operands, later work moves in front of it. */
#include "base/bits.h"
#include "compiler/machine/budget.h"
#include "compiler/machine/effects.h"
#include "compiler/machine/liveness.h"
#include "isa/hazards/hazards.h"

enum {
    WINDOW = 160,       /* instructions that a load may pass */
    MAX_COMPANY = 12,   /* instructions that may move with it */
    FILLER_WINDOW = 12, /* instructions that may be passed to fill a wait state */
    /* Kept free, since the allocator loses some registers to alignment and to tuples. */
    SGPR_SLACK = 10,
    VGPR_SLACK = 2,
};

struct pressure {
    int32_t sgprs, vgprs;
};

struct item {
    struct mir_inst *inst;
    struct mir_effects effects;
    enum mir_load load;
    struct pressure after;
    bool moving;
};

struct scheduler {
    const struct mir_program *program;
    struct units units;
    const struct live_range *ranges;
    struct pressure budget;
    uint32_t dpp_wait_states;
    struct item *items; /* of the block at hand */
    uint32_t position;  /* where the load at hand wrote, before anything moved */

    /* What the moving group touches. A unit is in a set if it holds the current stamp. */
    uint32_t stamp, *read, *written;
    struct mir_effects effects;
    struct pressure cost;
};

static bool touches(const struct scheduler *scheduler, const uint32_t *set,
                    struct mir_operand operand)
{
    for (uint32_t i = 0; i < unit_count(operand); i++) {
        if (set[first_unit(&scheduler->units, operand) + i] == scheduler->stamp)
            return true;
    }
    return false;
}

static void add_units(const struct scheduler *scheduler, uint32_t *set, struct mir_operand operand)
{
    for (uint32_t i = 0; i < unit_count(operand); i++)
        set[first_unit(&scheduler->units, operand) + i] = scheduler->stamp;
}

static bool conflicts(const struct scheduler *scheduler, const struct item *item)
{
    const struct mir_effects group = scheduler->effects;
    if ((item->effects.writes & (group.reads | group.writes)) ||
        (item->effects.reads & group.writes))
        return true;
    for (uint32_t i = 0; i < MIR_MAX_DST; i++) {
        if (touches(scheduler, scheduler->read, item->inst->dst[i]) ||
            touches(scheduler, scheduler->written, item->inst->dst[i]))
            return true;
    }
    for (uint32_t i = 0; i < MIR_MAX_READS; i++) {
        if (touches(scheduler, scheduler->written, mir_read(item->inst, i)))
            return true;
    }
    return false;
}

/* Moving an instruction up starts its results earlier, which costs nothing only for a value that
 * the group itself uses up. That it may end its sources earlier is not counted. */
static struct pressure growth_of(const struct scheduler *scheduler, const struct item *item)
{
    struct pressure growth = {0};
    for (uint32_t i = 0; i < MIR_MAX_DST; i++) {
        const struct mir_operand dst = item->inst->dst[i];
        int32_t *count = mir_is_vgpr(scheduler->program, dst) ? &growth.vgprs : &growth.sgprs;
        for (uint32_t part = 0; part < unit_count(dst); part++) {
            const uint32_t unit = first_unit(&scheduler->units, dst) + part;
            *count += scheduler->read[unit] != scheduler->stamp ||
                      is_live_at(&scheduler->ranges[unit], scheduler->position);
        }
    }
    return growth;
}

static void join_group(struct scheduler *scheduler, struct item *item)
{
    const struct pressure growth = growth_of(scheduler, item);
    scheduler->cost.sgprs += growth.sgprs;
    scheduler->cost.vgprs += growth.vgprs;
    scheduler->effects.reads |= item->effects.reads;
    scheduler->effects.writes |= item->effects.writes;
    for (uint32_t i = 0; i < MIR_MAX_DST; i++)
        add_units(scheduler, scheduler->written, item->inst->dst[i]);
    for (uint32_t i = 0; i < MIR_MAX_READS; i++)
        add_units(scheduler, scheduler->read, mir_read(item->inst, i));
    item->moving = true;
}

static void start_group(struct scheduler *scheduler, struct item *item)
{
    scheduler->stamp++;
    scheduler->effects = (struct mir_effects){0};
    scheduler->cost = (struct pressure){0};
    join_group(scheduler, item);
}

static bool can_afford(const struct scheduler *scheduler, const struct item *passed)
{
    const struct pressure cost = scheduler->cost, budget = scheduler->budget;
    return (!cost.sgprs || passed->after.sgprs + cost.sgprs <= budget.sgprs) &&
           (!cost.vgprs || passed->after.vgprs + cost.vgprs <= budget.vgprs);
}

static bool is_arithmetic(const struct item *item)
{
    return item->load == NOT_A_LOAD && !(item->effects.writes & ~(uint32_t)STATE_SCC);
}

/* Brings the moving items of [top, last] to the front of that range, keeping their order.
 * Returns where the last of them ends up. */
static uint32_t gather_group(struct scheduler *scheduler, uint32_t top, uint32_t last)
{
    struct item *items = scheduler->items;
    const struct pressure cost = scheduler->cost;
    const struct pressure before = items[top ? top - 1 : 0].after;
    uint32_t next = top;
    for (uint32_t i = top; i <= last; i++) {
        struct item item = items[i];
        const struct pressure base = item.moving ? before : item.after;
        item.after = (struct pressure){base.sgprs + cost.sgprs, base.vgprs + cost.vgprs};
        if (item.moving) {
            item.moving = false;
            memmove(&items[next + 1], &items[next], (i - next) * sizeof *items);
            items[next++] = item;
        } else {
            items[i] = item;
        }
    }
    return next - 1;
}

/* Returns the load's new index. */
static uint32_t hoist_load(struct scheduler *scheduler, uint32_t index)
{
    struct item *items = scheduler->items;
    start_group(scheduler, &items[index]);
    uint32_t top = index;
    for (uint32_t company = 0; top > 0 && index - top < WINDOW; top--) {
        struct item *above = &items[top - 1];
        if (above->load != NOT_A_LOAD && above->load <= items[index].load)
            break;
        if (conflicts(scheduler, above)) {
            if (!is_arithmetic(above) || ++company > MAX_COMPANY)
                break;
            join_group(scheduler, above);
        } else if (!can_afford(scheduler, above)) {
            break;
        }
    }
    return gather_group(scheduler, top, index);
}

/* Lifts the arithmetic between a load and the clause before it over that clause. */
static void close_clause(struct scheduler *scheduler, uint32_t index)
{
    struct item *items = scheduler->items;
    uint32_t gap = index;
    while (gap > 0 && index - gap < MAX_COMPANY && is_arithmetic(&items[gap - 1]))
        gap--;
    uint32_t top = gap;
    while (top > 0 && items[top - 1].load == items[index].load)
        top--;
    if (gap == index || top == gap)
        return;

    start_group(scheduler, &items[index - 1]);
    for (uint32_t i = index - 1; i-- > gap;)
        join_group(scheduler, &items[i]);
    bool possible = true;
    for (uint32_t i = top; i < gap; i++)
        possible &= !conflicts(scheduler, &items[i]) && can_afford(scheduler, &items[i]);
    if (possible)
        gather_group(scheduler, top, index - 1);
    for (uint32_t i = top; i < index; i++)
        items[i].moving = false;
}

/* Copies are not counted, since most will vanish. */
static bool is_instruction(const struct item *item)
{
    return item->inst->kind == MIR_HARDWARE;
}

/* Whether the item would have to wait if it stood at `index`. */
static bool is_too_early(struct scheduler *scheduler, const struct item *item, uint32_t index)
{
    if (item->inst->gcn.encoding != GCN_ENCODING_DPP)
        return false;
    scheduler->stamp++;
    for (uint32_t i = 0; i < MIR_MAX_SRC; i++)
        add_units(scheduler, scheduler->read, item->inst->src[i]);
    for (uint32_t passed = 0; index-- && passed < scheduler->dpp_wait_states;) {
        if (touches(scheduler, scheduler->read, scheduler->items[index].inst->dst[0]))
            return true;
        passed += is_instruction(&scheduler->items[index]);
    }
    return false;
}

/* An instruction that takes a load's result would bring the wait for it forward. */
static bool can_fill(struct scheduler *scheduler, uint32_t filler, uint32_t index)
{
    struct item *items = scheduler->items;
    if (!is_instruction(&items[filler]) || !is_arithmetic(&items[filler]) ||
        is_too_early(scheduler, &items[filler], index))
        return false;
    start_group(scheduler, &items[filler]);
    items[filler].moving = false;
    for (uint32_t i = index - MIN(index, FILLER_WINDOW); i < filler; i++) {
        const bool is_passed = i >= index;
        if ((is_passed || items[i].load == LOAD_VECTOR) && conflicts(scheduler, &items[i]))
            return false;
        if (is_passed && !can_afford(scheduler, &items[i]))
            return false;
    }
    return true;
}

static void fill_wait_states(struct scheduler *scheduler, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        if (!is_too_early(scheduler, &scheduler->items[index], index))
            continue;
        for (uint32_t filler = index + 1; filler < MIN(count, index + FILLER_WINDOW); filler++) {
            if (can_fill(scheduler, filler, index)) {
                scheduler->items[filler].moving = true;
                gather_group(scheduler, index, filler);
                break;
            }
        }
    }
}

static struct pressure find_budget(const struct gcn_target *target, struct pressure peak)
{
    const uint32_t waves =
        MAX(gcn_occupancy(target, (uint32_t)peak.sgprs + GCN_VCC_SGPRS, (uint32_t)peak.vgprs), 1);
    return (struct pressure){(int32_t)gcn_sgprs_for_waves(target, waves) - SGPR_SLACK,
                             (int32_t)gcn_vgprs_for_waves(target, waves) - VGPR_SLACK};
}

static uint32_t longest_block(const struct mir_program *program)
{
    uint32_t longest = 0;
    FOR_EACH (block, program->blocks)
        longest = MAX(longest, (*block)->insts.count);
    return longest;
}

void mir_schedule(struct mir_program *program)
{
    struct arena *arena = program->scratch;
    const struct liveness liveness = compute_liveness(program, arena);
    const uint32_t *sgprs = liveness.pressure[MIR_SGPR], *vgprs = liveness.pressure[MIR_VGPR];
    const struct pressure peak = {(int32_t)liveness.peak[MIR_SGPR],
                                  (int32_t)liveness.peak[MIR_VGPR]};
    program->statistics.pre_sgprs = liveness.peak[MIR_SGPR];
    program->statistics.pre_vgprs = liveness.peak[MIR_VGPR];

    struct scheduler scheduler = {
        .program = program,
        .units = liveness.units,
        .ranges = liveness.ranges,
        .position = 1,
        .budget = find_budget(program->target, peak),
        .dpp_wait_states = gcn_dpp_wait_states(program->target),
        .items = NEW_ARRAY(arena, struct item, longest_block(program)),
        .read = NEW_ARRAY(arena, uint32_t, liveness.units.count),
        .written = NEW_ARRAY(arena, uint32_t, liveness.units.count),
    };
    FOR_EACH (block, program->blocks) {
        mir_inst_list *insts = &(*block)->insts;
        for (uint32_t i = 0; i < insts->count; i++, scheduler.position += 2) {
            struct mir_inst *inst = mir_visit(*block, i);
            scheduler.items[i] = (struct item){
                .inst = inst,
                .effects = mir_effects(inst),
                .load = mir_load_kind(inst),
                .after = {(int32_t)sgprs[scheduler.position], (int32_t)vgprs[scheduler.position]},
            };
            if (scheduler.items[i].load != NOT_A_LOAD)
                close_clause(&scheduler, hoist_load(&scheduler, i));
        }
        fill_wait_states(&scheduler, insts->count);
        for (uint32_t i = 0; i < insts->count; i++)
            insts->items[i] = scheduler.items[i].inst;
    }
}
