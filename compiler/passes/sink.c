/* Moves an instruction down to its first use where that frees registers: into the branch that
 * needs it, but never into a loop. What feeds a derivative stays in its block and before any kill,
 * since the neighbouring lanes must compute it too.
 *
 * The walk goes backwards, so all uses of a value have found their places before it does. What
 * sinks to one instruction gathers in front of it, in the old order. */
#include "compiler/ir/edit.h"
#include "compiler/passes/passes.h"

struct place {
    uint32_t position, kills_before;
    struct ir_inst *first_use; /* an instruction that has not moved, before which all uses lie */
    struct ir_inst *front;     /* the first of those gathered before this instruction */
};

struct sinker {
    const bool *feeds_quads;
    struct place *places; /* by id */
    uint32_t position, kills;
    bool changed;
};

static void number(struct ir_inst *inst, void *context)
{
    struct sinker *sinker = context;
    sinker->places[inst->id] = (struct place){sinker->position++, sinker->kills, NULL, inst};
    sinker->kills += inst->op == IR_TERMINATE || inst->op == IR_DEMOTE;
}

/* The latest place that comes before both, in a block around both. */
static struct ir_inst *before_both(const struct sinker *sinker, struct ir_inst *x,
                                   struct ir_inst *y)
{
    while (x->block != y->block) {
        const struct ir_inst *x_owner = x->block->owner, *y_owner = y->block->owner;
        if (!y_owner || (x_owner && sinker->places[x_owner->id].position >
                                        sinker->places[y_owner->id].position))
            x = x->block->owner;
        else
            y = y->block->owner;
    }
    return sinker->places[x->id].position < sinker->places[y->id].position ? x : y;
}

static void note_use(const struct sinker *sinker, const struct ir_inst *value, struct ir_inst *user)
{
    struct place *place = &sinker->places[value->id];
    if (ir_is_pure(value))
        place->first_use = place->first_use ? before_both(sinker, place->first_use, user) : user;
}

/* An operand that costs no register of its own to keep, or one that is not worth counting. */
static bool is_free_to_keep(const struct ir_inst *value)
{
    return !value->block || value->op == IR_BARYCENTRIC || value->op == IR_DESCRIPTOR;
}

static bool gains_by_sinking(const struct ir_inst *inst)
{
    if (inst->op == IR_LOAD_ATTRIBUTE || (ir_has_trait(inst, IR_READS) && inst->divergent))
        return false; /* it has a latency to hide */
    if (!ir_cost(inst))
        return inst->op != IR_FSAT;
    IR_FOR_EACH_ARG (arg, inst)
        if (!is_free_to_keep(*arg) && ((*arg)->divergent || !inst->divergent))
            return false;
    return true;
}

/* The instruction before which `inst` is to gather. */
static struct ir_inst *destination_of(const struct sinker *sinker, struct ir_inst *inst)
{
    const struct place *place = &sinker->places[inst->id];
    if (!place->first_use || !gains_by_sinking(inst))
        return inst;
    const bool feeds_quads = sinker->feeds_quads[inst->id];
    struct ir_inst *destination = place->first_use;
    for (struct ir_inst *outer = destination; outer->block != inst->block;) {
        outer = outer->block->owner;
        if (feeds_quads || (outer->op == IR_LOOP && ir_loop_repeats(outer)))
            destination = outer;
    }
    const bool passes_kill = sinker->places[destination->id].kills_before != place->kills_before;
    return feeds_quads && passes_kill ? inst : destination;
}

static void sink_block(struct sinker *sinker, const struct ir_block *block)
{
    IR_FOR_EACH_BACKWARDS (inst, block) {
        for (uint32_t i = ir_block_count(inst); i-- > 0;)
            sink_block(sinker, &inst->flow->blocks[i]);
        struct ir_inst *destination = destination_of(sinker, inst);
        if (destination != inst) {
            struct place *place = &sinker->places[destination->id];
            sinker->changed |= inst->next != place->front;
            ir_move(inst, destination->block, place->front);
            place->front = inst;
        }
        IR_FOR_EACH_ARG (arg, inst)
            note_use(sinker, *arg, destination);
        const struct ir_join *join = inst->op == IR_LOOP                 ? &inst->flow->head
                                     : ir_has_trait(inst, IR_ENDS_BLOCK) ? inst->target
                                                                         : NULL;
        for (const struct ir_inst *phi = join ? join->phis.first : NULL; phi; phi = phi->next)
            note_use(sinker, phi->args[inst->index], inst);
    }
}

bool ir_sink(struct ir_shader *shader)
{
    struct sinker sinker = {
        .feeds_quads = ir_find_quad_inputs(shader),
        .places = NEW_ARRAY(shader->scratch, struct place, shader->id_count),
    };
    ir_analyse_divergence(shader);
    ir_visit(&shader->body, number, &sinker);
    sink_block(&sinker, &shader->body);
    return sinker.changed;
}
