/* Reorders straight-line code that holds many values at once, such as a product of matrices.
 *
 * The new order computes a value only when something needs it, or as soon as that frees a
 * register. It is kept if it has the lower peak. Effects and slow loads keep their order, and
 * nothing crosses a kill or control flow. */
#include "base/bits.h"
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

/* Up to these, registers cost no occupancy. */
enum { FREE_VGPRS = 16, FREE_SGPRS = 64 };

struct node {
    uint32_t run, position;
    uint32_t uses_left, operands_left;
    ir_inst_list users;
    bool placed;
};

struct orderer {
    struct arena *arena;
    struct node *nodes; /* by id */
    uint32_t run;
    ir_inst_list given, ordered, wanted, offered;
    bool changed;
};

struct peak {
    uint32_t vgprs, sgprs;
};

/* Null for a value from outside the run. */
static struct node *node_of(const struct orderer *orderer, const struct ir_inst *inst)
{
    struct node *node = &orderer->nodes[inst->id];
    return node->run == orderer->run ? node : NULL;
}

static bool is_movable(const struct ir_inst *inst)
{
    const bool is_slow =
        inst->op == IR_LOAD_ATTRIBUTE ||
        (ir_has_trait(inst, IR_READS) && (inst->op != IR_LOAD_BUFFER || inst->divergent));
    return ir_is_pure(inst) && !is_slow;
}

static bool in_vgpr(const struct ir_inst *inst)
{
    return inst->divergent || ir_has_trait(inst, IR_FLOAT_OPERANDS);
}

/* A vector counts through its extracts. */
static bool takes_register(const struct ir_inst *inst)
{
    return inst->components == 1 && inst->bits > 1 && inst->op != IR_DESCRIPTOR;
}

/* An output stays in its register to the end. */
static bool ends_lives(const struct ir_inst *user)
{
    return user->op != IR_STORE_OUTPUT;
}

static void reset_uses(const struct orderer *orderer)
{
    FOR_EACH (inst, orderer->given)
        node_of(orderer, *inst)->uses_left = (*inst)->use_count;
}

static struct peak peak_of(const struct orderer *orderer, ir_inst_list order)
{
    struct peak now = {0}, peak = {0};
    reset_uses(orderer);
    FOR_EACH (item, order) {
        const struct ir_inst *inst = *item;
        IR_FOR_EACH_ARG (arg, inst) {
            struct node *operand = node_of(orderer, *arg);
            if (operand && ends_lives(inst) && --operand->uses_left == 0)
                *(in_vgpr(*arg) ? &now.vgprs : &now.sgprs) -= takes_register(*arg);
        }
        *(in_vgpr(inst) ? &now.vgprs : &now.sgprs) += takes_register(inst);
        peak = (struct peak){MAX(peak.vgprs, now.vgprs), MAX(peak.sgprs, now.sgprs)};
    }
    return peak;
}

static bool is_worth_doing_now(const struct orderer *orderer, const struct ir_inst *inst)
{
    const struct node *node = node_of(orderer, inst);
    if (node->placed || node->operands_left || !is_movable(inst))
        return false;
    IR_FOR_EACH_ARG (arg, inst) {
        const struct node *operand = node_of(orderer, *arg);
        if (operand && operand->uses_left == 1 && in_vgpr(*arg))
            return true;
    }
    return inst->op == IR_EXTRACT;
}

static void offer_users(struct orderer *orderer, const struct node *node)
{
    FOR_EACH (user, node->users)
        PUSH(orderer->arena, orderer->offered, *user);
}

static void append(struct orderer *orderer, struct ir_inst *inst)
{
    struct node *node = node_of(orderer, inst);
    node->placed = true;
    PUSH(orderer->arena, orderer->ordered, inst);
    FOR_EACH (user, node->users)
        node_of(orderer, *user)->operands_left--;
    offer_users(orderer, node);

    IR_FOR_EACH_ARG (arg, inst) {
        struct node *operand = node_of(orderer, *arg);
        if (operand && ends_lives(inst) && --operand->uses_left == 1)
            offer_users(orderer, operand);
    }
}

/* The earliest operand that is still to be placed, or null. */
static struct ir_inst *missing_operand(const struct orderer *orderer, const struct ir_inst *inst)
{
    struct ir_inst *earliest = NULL;
    IR_FOR_EACH_ARG (arg, inst) {
        const struct node *operand = node_of(orderer, *arg);
        if (operand && !operand->placed &&
            (!earliest || operand->position < node_of(orderer, earliest)->position))
            earliest = *arg;
    }
    return earliest;
}

static void place_on_demand(struct orderer *orderer, struct ir_inst *root)
{
    PUSH(orderer->arena, orderer->wanted, root);
    while (orderer->wanted.count) {
        struct ir_inst *missing = missing_operand(orderer, LAST(orderer->wanted));
        if (missing) {
            PUSH(orderer->arena, orderer->wanted, missing);
            continue;
        }
        struct ir_inst *inst = orderer->wanted.items[--orderer->wanted.count];
        if (!node_of(orderer, inst)->placed)
            append(orderer, inst);
        while (orderer->offered.count) {
            struct ir_inst *offered = orderer->offered.items[--orderer->offered.count];
            if (is_worth_doing_now(orderer, offered))
                append(orderer, offered);
        }
    }
}

static void find_order(struct orderer *orderer)
{
    FOR_EACH (item, orderer->given) {
        IR_FOR_EACH_ARG (arg, *item) {
            struct node *operand = node_of(orderer, *arg);
            if (operand) {
                PUSH(orderer->arena, operand->users, *item);
                node_of(orderer, *item)->operands_left++;
            }
        }
    }
    reset_uses(orderer);
    orderer->ordered.count = 0;
    FOR_EACH (item, orderer->given)
        if (!is_movable(*item) || node_of(orderer, *item)->users.count == 0)
            place_on_demand(orderer, *item);
}

static void order_run(struct orderer *orderer, struct ir_inst *end)
{
    const struct peak before = peak_of(orderer, orderer->given);
    if (before.vgprs <= FREE_VGPRS)
        return;
    find_order(orderer);
    const struct peak after = peak_of(orderer, orderer->ordered);
    if (after.vgprs >= before.vgprs || after.sgprs > MAX(before.sgprs, (uint32_t)FREE_SGPRS))
        return;

    FOR_EACH (inst, orderer->ordered)
        ir_move(*inst, end->block, end);
    orderer->changed = true;
}

static void order_block(struct orderer *orderer, const struct ir_block *block)
{
    IR_FOR_EACH (inst, block) {
        if (!ir_block_count(inst) && !ir_has_trait(inst, IR_ENDS_BLOCK) &&
            inst->op != IR_TERMINATE && inst->op != IR_DEMOTE) {
            orderer->nodes[inst->id] =
                (struct node){.run = orderer->run, .position = orderer->given.count};
            PUSH(orderer->arena, orderer->given, inst);
            continue;
        }
        order_run(orderer, inst);
        orderer->given.count = 0;
        orderer->run++;
        for (uint32_t i = 0; i < ir_block_count(inst); i++)
            order_block(orderer, &inst->flow->blocks[i]);
    }
}

bool ir_order_for_pressure(struct ir_shader *shader)
{
    struct orderer orderer = {.arena = shader->scratch,
                              .nodes = NEW_ARRAY(shader->scratch, struct node, shader->id_count),
                              .run = 1};
    ir_count_uses(shader);
    ir_analyse_divergence(shader);
    order_block(&orderer, &shader->body);
    return orderer.changed;
}
