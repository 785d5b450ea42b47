/* OpSwitch as ifs. Cases that fall into one another form a chain, and each chain gets one if:
 *
 *     if (a || b) { if (a) { A } B } else if (c) { C } else { default }
 *
 * No flag is needed for falling through, as a lane that does not has broken out by then. */
#include "compiler/spirv/blocks.h"

/* More chains than this follow one another instead of nesting. */
enum { NESTED_CHAIN_LIMIT = 16 };

struct switch_case {
    const struct block *header;
    struct block *block;
    ARRAY(uint64_t) literals;
    bool is_default;
    bool leaves; /* its block is the end of an outer construct */
    bool is_fallen_into;
    struct switch_case *falls_into;
};

struct switch_plan {
    struct block *header;
    struct ir_inst *selector;
    ARRAY(struct switch_case) cases;
    ARRAY(struct switch_case *) chains; /* that of the default comes last */
    bool covers_all;                    /* every value leads into a chain */
};

static void gather_cases(struct translator *t, struct switch_plan *plan)
{
    const struct block *header = plan->header;
    ARRAY_RESERVE(t->arena, plan->cases, header->successors.count);
    FOR_EACH (successor, header->successors) {
        struct block *block = *successor;
        block->switch_case = PUSH(
            t->arena, plan->cases,
            (struct switch_case){.header = header, .block = block, .leaves = block->exits > 0});
    }
    const uint32_t *inst = header->terminator;
    block_of(t, inst[2])->switch_case->is_default = true;
    uint32_t words = switch_literal_words(t, inst);
    for (uint32_t word = 3; word + words < spirv_length(inst); word += words + 1) {
        uint64_t literal = inst[word] | (words == 2 ? (uint64_t)inst[word + 1] << 32 : 0);
        struct switch_case *target = block_of(t, inst[word + words])->switch_case;
        PUSH(t->arena, target->literals, literal);
    }
}

static void find_fall_through(struct translator *t, struct switch_case *from)
{
    for (const struct block *block = from->block; block; block = next_on_spine(t, block, false)) {
        if (block->merge)
            continue;
        FOR_EACH (successor, block->successors) {
            struct switch_case *to = (*successor)->switch_case;
            if (to && to->header == from->header && !to->leaves && !to->is_fallen_into) {
                from->falls_into = to;
                to->is_fallen_into = true;
                return;
            }
        }
    }
}

static bool chain_has_default(const struct switch_case *chain)
{
    while (chain && !chain->is_default)
        chain = chain->falls_into;
    return chain != NULL;
}

/* Gives the edges to the merge that need no jump. */
static uint32_t plan_chains(struct translator *t, struct switch_plan *plan)
{
    const struct block *merge = plan->header->merge;
    FOR_EACH (item, plan->cases)
        if (!item->leaves)
            find_fall_through(t, item);

    uint32_t edges = 0;
    struct switch_case *default_chain = NULL;
    FOR_EACH (item, plan->cases) {
        if (item->block == merge) {
            edges++;
            continue;
        }
        if (!item->leaves && !item->falls_into)
            edges += spine_edges_to(t, item->block, false, merge);
        if (item->is_fallen_into)
            continue;
        if (chain_has_default(item))
            default_chain = item;
        else
            PUSH(t->arena, plan->chains, item);
    }
    if (default_chain)
        PUSH(t->arena, plan->chains, default_chain);
    plan->covers_all = merge->switch_case == NULL || merge->switch_case->header != plan->header;
    return edges;
}

static struct ir_inst *either(struct translator *t, struct ir_inst *so_far, struct ir_inst *more)
{
    return so_far ? ir_op2(t->b, IR_IOR, so_far, more) : more;
}

static struct ir_inst *or_matches(struct translator *t, const struct switch_plan *plan,
                                  struct ir_inst *so_far, const struct switch_case *item)
{
    spirv_charge(t, item->literals.count);
    FOR_EACH (literal, item->literals)
        so_far = either(t, so_far, ir_op_int(t->b, IR_IEQ, plan->selector, *literal));
    return so_far;
}

static struct ir_inst *or_selects(struct translator *t, const struct switch_plan *plan,
                                  struct ir_inst *so_far, const struct switch_case *item)
{
    if (!item->is_default)
        return or_matches(t, plan, so_far, item);
    struct ir_inst *others = NULL;
    FOR_EACH (other, plan->cases)
        if (other != item)
            others = or_matches(t, plan, others, other);
    return either(t, so_far, others ? ir_op1(t->b, IR_INOT, others) : ir_bool(t->b, true));
}

static void translate_chain(struct translator *t, const struct switch_plan *plan,
                            const struct switch_case *item)
{
    for (struct ir_inst *entered = NULL; item->falls_into; item = item->falls_into) {
        entered = or_selects(t, plan, entered, item);
        struct ir_inst *branch = ir_begin_if(t->b, entered);
        flow_walk(t, item->block, (struct region){.follow = item->falls_into->block});
        ir_end_if(t->b, branch);
    }
    struct region region = {.follow = plan->header->merge};
    flow_walk(t, item->leaves ? flow_arrive(t, item->block, region) : item->block, region);
}

static void translate_chains(struct translator *t, const struct switch_plan *plan)
{
    bool nests = plan->chains.count <= NESTED_CHAIN_LIMIT;
    struct ir_inst *open[NESTED_CHAIN_LIMIT];
    uint32_t open_count = 0, line = t->b->line, depth = t->depth;
    flow_enter(t);
    flow_enter(t);
    FOR_EACH (chain, plan->chains) {
        t->b->line = line;
        if (nests && plan->covers_all && chain == &LAST(plan->chains)) {
            translate_chain(t, plan, *chain);
            break;
        }
        struct ir_inst *selected = or_selects(t, plan, NULL, *chain);
        for (const struct switch_case *item = (*chain)->falls_into; item; item = item->falls_into)
            selected = or_selects(t, plan, selected, item);
        struct ir_inst *branch = ir_begin_if(t->b, selected);
        translate_chain(t, plan, *chain);
        if (nests) {
            ir_begin_else(t->b, open[open_count++] = branch);
            flow_enter(t);
        } else {
            ir_end_if(t->b, branch);
        }
    }
    while (open_count)
        ir_end_if(t->b, open[--open_count]);
    t->depth = depth;
}

void translate_switch(struct translator *t, struct block *header)
{
    struct switch_plan plan = {.header = header, .selector = scalar_of(t, header->terminator[1])};
    gather_cases(t, &plan);
    FOR_EACH (item, plan.cases) {
        flow_copy_phis(t, header, item->block);
        item->block->exits++;
    }
    bool needs_scope = header->merge->predecessors > plan_chains(t, &plan);

    struct scope scope;
    if (needs_scope)
        flow_open_scope(t, &scope, header->merge);
    translate_chains(t, &plan);
    if (needs_scope)
        flow_close_single_trip(t, &scope);
    FOR_EACH (item, plan.cases) {
        item->block->exits--;
        item->block->switch_case = NULL;
    }
}
