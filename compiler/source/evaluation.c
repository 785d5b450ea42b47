/* Two ways in which glslang evaluates arguments wrongly. It reads a variable that is passed to a
 * function only after all the arguments, so f(i, ++i) gets the new value twice. And it expands
 * HLSL's f32tof16(), Load(), sincos() and others by using an argument's node several times, so the
 * argument's calls and increments run several times. Both are mended with a temporary. */
#include "base/map.h"
#include "compiler/source/compilation.h"

struct first_use {
    struct tree_node *parent, *variable;
    uint32_t index;
    bool has_effect, is_written;
};

struct sharing {
    const struct compilation *unit;
    struct map first_uses;
};

bool source_writes_child(struct tree_node *node, uint32_t index, bool is_written)
{
    const struct tree_facts facts = tree_describe(node);
    if (facts.op == TREE_CALL)
        return tree_is_output(node, index);
    return index == 0 && (facts.op == TREE_INDEX ? is_written : facts.has_effect);
}

static struct tree_node *saved_value(const struct compilation *unit, struct tree_node *node,
                                     struct first_use *first, bool is_written)
{
    const uint32_t line = tree_describe(node).line;
    if (!first->variable) {
        first->variable = tree_temporary(unit->shader, node);
        struct tree_node *saving =
            tree_combine(unit->shader, TREE_ASSIGN, first->variable, node, line);
        is_written |= !saving;
        tree_set_child(first->parent, first->index, saving);
    }
    if (is_written || first->is_written)
        token_refuse(unit->arena, unit->source, token_at_line(&unit->tokens, line),
                     "a call or an increment in this index is not supported; compute the index in "
                     "a statement of its own");
    return first->variable;
}

static void read_arguments_early(const struct compilation *unit, struct tree_node *call,
                                 uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        struct tree_node *argument = tree_child(call, i);
        const struct tree_facts facts = tree_describe(argument);
        if (tree_is_output(call, i) || (facts.op != TREE_SYMBOL && facts.op != TREE_INDEX) ||
            facts.type.scalar == TREE_NO_SCALAR)
            continue;
        struct tree_node *saving =
            tree_combine(unit->shader, TREE_ASSIGN, tree_temporary(unit->shader, argument),
                         argument, facts.line);
        if (saving)
            tree_set_child(call, i, saving);
    }
}

/* Returns whether the child has an effect. */
static bool visit_child(struct sharing *sharing, struct tree_node *parent, uint32_t index,
                        bool is_written)
{
    struct tree_node *node = tree_child(parent, index);
    const struct tree_facts facts = node ? tree_describe(node) : (struct tree_facts){0};
    if (!facts.child_count && !facts.has_effect)
        return false;
    struct first_use *first = map_find(&sharing->first_uses, &node, sizeof node);
    if (first) {
        if (first->has_effect)
            tree_set_child(parent, index, saved_value(sharing->unit, node, first, is_written));
        return false;
    }

    first = NEW(sharing->unit->arena, struct first_use);
    *first = (struct first_use){.parent = parent, .index = index, .is_written = is_written};
    *map_slot(&sharing->first_uses, &node, sizeof node) = first;
    first->has_effect = facts.has_effect;
    uint32_t last_with_effect = 0;
    for (uint32_t i = 0; i < facts.child_count; i++) {
        if (visit_child(sharing, node, i, source_writes_child(node, i, is_written))) {
            first->has_effect = true;
            last_with_effect = i;
        }
    }
    if (facts.op == TREE_CALL)
        read_arguments_early(sharing->unit, node, last_with_effect);
    return first->has_effect;
}

void source_order_evaluation(const struct compilation *unit)
{
    struct sharing sharing = {unit, .first_uses.arena = unit->arena};
    struct tree_node *root = tree_root(unit->shader);
    for (uint32_t i = 0; i < tree_describe(root).child_count; i++)
        visit_child(&sharing, root, i, false);
}
