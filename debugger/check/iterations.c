#include "debugger/check/iterations.h"

#include "debugger/check/code.h"

/* An instruction. A depth-first search numbers them from 1, so that those below one have the
 * numbers from its `order` up to its `last_below`. */
struct node {
    uint32_t order, last_below;
    uint32_t edges_taken;
    ARRAY(uint32_t) predecessors;
};

struct graph {
    struct arena *arena;
    const struct program_facts *program;
    struct node *nodes;
    ARRAY(uint32_t) in_order;
    struct code_loop **loops;
};

enum { FALL_THROUGH, BRANCH, EDGE_KINDS };

/* GCNSIM_NONE if the instruction has no such edge. */
static uint32_t successor(const struct program_facts *program, uint32_t word, uint32_t edge)
{
    const struct gcn_inst *inst = program->at[word]->inst;
    const bool stops =
        inst->op == OP_s_branch || inst->op == OP_s_endpgm || inst->op == OP_s_setpc_b64;
    if (edge == BRANCH ? !gcn_op_is(inst->op, GCN_BRANCH) : stops)
        return GCNSIM_NONE;
    const uint32_t pc =
        edge == BRANCH ? gcn_branch_target(inst, 4 * word) : 4 * (word + inst->size);
    return facts_at(program, pc) ? pc / 4 : GCNSIM_NONE;
}

static void search(struct graph *graph)
{
    ARRAY(uint32_t) path = {0};
    PUSH(graph->arena, path, 0);
    while (path.count) {
        const uint32_t word = LAST(path);
        struct node *node = &graph->nodes[word];
        if (!node->order) {
            PUSH(graph->arena, graph->in_order, word);
            node->order = graph->in_order.count;
        }
        if (node->edges_taken == EDGE_KINDS) {
            node->last_below = graph->in_order.count;
            path.count--;
            continue;
        }
        const uint32_t next = successor(graph->program, word, node->edges_taken++);
        if (next != GCNSIM_NONE)
            PUSH(graph->arena, graph->nodes[next].predecessors, word);
        if (next != GCNSIM_NONE && !graph->nodes[next].order)
            PUSH(graph->arena, path, next);
    }
}

typedef ARRAY(uint32_t) word_list;

static void push_predecessors_below(struct graph *graph, word_list *pending, uint32_t word,
                                    const struct node *header)
{
    FOR_EACH (from, graph->nodes[word].predecessors) {
        const uint32_t order = graph->nodes[*from].order;
        if (order >= header->order && order <= header->last_below)
            PUSH(graph->arena, *pending, *from);
    }
}

/* The body is what lies below the header and leads back to it. Inner loops are already known. */
static void gather_loop(struct graph *graph, uint32_t header)
{
    word_list pending = {0};
    push_predecessors_below(graph, &pending, header, &graph->nodes[header]);
    if (!pending.count)
        return;
    struct code_loop *loop = graph->loops[header] = NEW(graph->arena, struct code_loop);
    loop->header_pc = 4 * header;
    while (pending.count) {
        uint32_t word = pending.items[--pending.count];
        struct code_loop *inner = graph->loops[word];
        while (inner && inner->outer)
            inner = inner->outer;
        if (inner == loop)
            continue;
        if (inner) {
            inner->outer = loop;
            word = inner->header_pc / 4;
        } else {
            graph->loops[word] = loop;
        }
        push_predecessors_below(graph, &pending, word, &graph->nodes[header]);
    }
}

static bool branches_backward(const struct program_facts *program)
{
    for (uint32_t word = 0; word < program->words; word++) {
        if (program->at[word] && successor(program, word, BRANCH) <= word)
            return true;
    }
    return false;
}

struct code_loop *const *iterations_find_loops(struct arena *arena,
                                               const struct program_facts *program)
{
    struct graph graph = {arena, program,
                          .loops = NEW_ARRAY(arena, struct code_loop *, program->words)};
    if (!facts_at(program, 0) || !branches_backward(program))
        return graph.loops;
    graph.nodes = NEW_ARRAY(arena, struct node, program->words);
    search(&graph);
    for (uint32_t i = graph.in_order.count; i--;)
        gather_loop(&graph, graph.in_order.items[i]);
    FOR_EACH (word, graph.in_order) {
        struct code_loop *loop = graph.loops[*word];
        if (loop)
            loop->depth = loop->outer ? loop->outer->depth + 1 : 1;
    }
    return graph.loops;
}

static const struct gcnsim_iteration *new_iteration(struct arena *arena,
                                                    struct gcnsim_iteration iteration)
{
    return arena_copy(arena, &iteration, sizeof iteration);
}

/* The iteration of `loop` that was under way, or else its first. */
static const struct gcnsim_iteration *iteration_of(struct arena *arena,
                                                   const struct code_loop *loop,
                                                   const struct gcnsim_iteration *before)
{
    ARRAY(const struct code_loop *) entered = {0};
    for (; loop; loop = loop->outer) {
        while (before && before->depth > loop->depth)
            before = before->outer;
        if (before && before->header_pc == loop->header_pc)
            break;
        PUSH(arena, entered, loop);
    }
    const struct gcnsim_iteration *iteration = loop ? before : NULL;
    while (entered.count) {
        loop = entered.items[--entered.count];
        iteration = new_iteration(
            arena, (struct gcnsim_iteration){loop->header_pc, 0, loop->depth, iteration});
    }
    return iteration;
}

const struct gcnsim_iteration *iterations_follow(struct arena *arena,
                                                 const struct inspected_code *code,
                                                 const struct gcnsim_iteration *before, uint32_t pc)
{
    const struct code_loop *loop = code->loops[pc / 4];
    for (const struct gcnsim_iteration *last = before; loop && loop->header_pc == pc && last;
         last = last->outer) {
        if (last->header_pc == pc)
            return new_iteration(
                arena, (struct gcnsim_iteration){pc, last->number + 1, last->depth, last->outer});
    }
    return iteration_of(arena, loop, before);
}
