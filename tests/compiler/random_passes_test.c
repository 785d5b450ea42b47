/* Random programs of nested flow, arrays and memory go through the passes in random order. After
 * each pass the IR must be valid, and one lane running it must still do the same. */
#include "base/bits.h"
#include "base/random.h"
#include "compiler/ir/simplify.h"
#include "compiler/passes/passes.h"
#include "tests/support/test.h"

enum { SCALARS = 5, ARRAYS = 2, ARRAY_LENGTH = 8, MEMORY_DWORDS = 32, INPUTS = 4, PROGRAMS = 250 };

struct generator {
    struct ir_builder b;
    struct random random;
    uint32_t statements_left;
};

static uint32_t pick(struct generator *g, uint32_t bound)
{
    return random_below(&g->random, bound);
}

static struct ir_inst *expression(struct generator *g, uint32_t depth);

static struct ir_inst *condition(struct generator *g)
{
    static const enum ir_op tests[] = {IR_IEQ, IR_INE, IR_ILT, IR_ULE};
    struct ir_inst *x = ir_op_int(&g->b, IR_IAND, expression(g, 1), 3);
    struct ir_inst *test = ir_op_int(&g->b, tests[pick(g, COUNT_OF(tests))], x, pick(g, 4));
    return pick(g, 4) ? test : ir_op1(&g->b, IR_INOT, test);
}

static struct ir_inst *element(struct generator *g)
{
    if (pick(g, 2))
        return ir_u32(&g->b, pick(g, ARRAY_LENGTH));
    struct ir_inst *pair = ir_op_int(&g->b, IR_IAND, expression(g, 0), ARRAY_LENGTH / 2 - 1);
    return ir_op_int(&g->b, IR_IADD, ir_op_int(&g->b, IR_IMUL, pair, 2), pick(g, 2));
}

static struct ir_inst *address(struct generator *g)
{
    return ir_op_int(&g->b, IR_IADD, ir_op_int(&g->b, IR_IMUL, element(g), 4), 4 * pick(g, 3));
}

static struct ir_inst *expression(struct generator *g, uint32_t depth)
{
    static const enum ir_op ops[] = {IR_IADD, IR_ISUB, IR_IMUL, IR_IXOR, IR_IOR, IR_UMIN, IR_ISHL};
    struct ir_builder *b = &g->b;
    const uint32_t kind = pick(g, depth ? 10 : 4);
    if (kind == 0)
        return ir_u32(b, pick(g, 8));
    if (kind < 4)
        return ir_load_local(b, pick(g, SCALARS), NULL);
    if (kind == 4) {
        struct ir_inst *at = element(g);
        return ir_load_local(b, SCALARS + pick(g, ARRAYS), at);
    }
    if (kind == 5) {
        const uint32_t count = 1 + pick(g, 4), component = pick(g, count);
        struct ir_inst *at = address(g);
        return ir_extract(b,
                          IR_BUILD(b, .op = pick(g, 2) ? IR_LOAD_SHARED : IR_LOAD_PUSH, .bits = 32,
                                   .components = (uint8_t)count, IR_ARGS(at)),
                          component);
    }
    struct ir_inst *x = expression(g, depth - 1), *y = expression(g, depth - 1);
    return kind == 6 ? ir_op3(b, IR_SELECT, condition(g), x, y)
                     : ir_op2(b, ops[pick(g, COUNT_OF(ops))], x, y);
}

static void statements(struct generator *g, bool in_loop);

static void loop_statement(struct generator *g)
{
    struct ir_builder *b = &g->b;
    const uint32_t counter = ir_add_local(b->shader, 32, 1);
    struct ir_inst *limit =
        pick(g, 2) ? ir_u32(b, pick(g, 4)) : ir_op_int(b, IR_IAND, expression(g, 1), 3);
    ir_store_local(b, counter, NULL, ir_u32(b, 0));
    struct ir_inst *loop = ir_begin_loop(b);
    struct ir_inst *count = ir_load_local(b, counter, NULL);
    if (pick(g, 4)) {
        struct ir_inst *test = ir_begin_if(b, ir_op2(b, IR_ULE, limit, count));
        ir_jump(b, IR_BREAK);
        ir_end_if(b, test);
        ir_store_local(b, pick(g, SCALARS), NULL, count);
    } else {
        struct ir_inst *test = ir_begin_if(b, ir_op2(b, IR_ULT, count, limit));
        ir_begin_else(b, test);
        ir_jump(b, IR_BREAK);
        ir_end_if(b, test);
    }
    ir_store_local(b, counter, NULL, ir_op_int(b, IR_IADD, count, 1));
    statements(g, true);
    if (!ir_has_jumped(b) && pick(g, 3) == 0)
        ir_jump(b, IR_BREAK);
    ir_end_loop(b, loop);
    ir_store_local(b, pick(g, SCALARS), NULL, count); /* out of its scope */
}

static void statement(struct generator *g, bool in_loop)
{
    struct ir_builder *b = &g->b;
    const uint32_t kind = pick(g, 24);
    if (kind < 6) {
        struct ir_inst *branch = ir_begin_if(b, condition(g));
        statements(g, in_loop);
        ir_begin_else(b, branch);
        statements(g, in_loop);
        ir_end_if(b, branch);
    } else if (kind < 9) {
        loop_statement(g);
    } else if (kind < 12 && in_loop) {
        ir_jump(b, pick(g, 2) ? IR_BREAK : IR_CONTINUE);
    } else if (kind == 12 && b->block->owner) {
        ir_op1(b, pick(g, 2) ? IR_DEMOTE : IR_TERMINATE,
               pick(g, 2) ? ir_bool(b, true) : condition(g));
    } else if (kind < 16) {
        struct ir_inst *at = address(g);
        ir_op2(b, IR_STORE_SHARED, at, expression(g, 1));
    } else {
        struct ir_inst *at = kind == 16 ? element(g) : NULL, *value = expression(g, 2);
        ir_store_local(b, at ? SCALARS : pick(g, SCALARS), at, value);
    }
}

static void statements(struct generator *g, bool in_loop)
{
    for (uint32_t count = pick(g, 4); count && g->statements_left && !ir_has_jumped(&g->b);
         count--) {
        g->statements_left--;
        statement(g, in_loop);
    }
}

static struct ir_shader *generate(struct arena *arena, uint64_t seed)
{
    struct ir_shader *shader = ir_create(arena, STAGE_FRAGMENT);
    struct generator g = {ir_builder_at_end(shader, &shader->body), {seed}, 30};
    for (uint32_t i = 0; i < SCALARS; i++)
        ir_store_local(&g.b, ir_add_local(shader, 32, 1), NULL,
                       IR_BUILD(&g.b, .op = IR_LOAD_FLAT, .index = i));
    for (uint32_t i = 0; i < ARRAYS; i++) {
        const uint32_t array = ir_add_local(shader, 32, ARRAY_LENGTH);
        for (uint32_t k = 0; k < ARRAY_LENGTH; k++)
            ir_store_local(&g.b, array, ir_u32(&g.b, k), ir_u32(&g.b, pick(&g, 100)));
    }
    while (g.statements_left)
        statements(&g, false);
    for (uint32_t i = 0; i < SCALARS; i++)
        IR_BUILD(&g.b, .op = IR_STORE_OUTPUT, .index = i, IR_ARGS(ir_load_local(&g.b, i, NULL)));
    ir_finish(&g.b);
    return shader;
}

/* All that can be seen of a lane's run. */
struct outcome {
    uint32_t memory[MEMORY_DWORDS], outputs[SCALARS];
    uint32_t demoted, terminated;
};

struct lane {
    struct ir_shader *shader;
    uint32_t seed;
    uint32_t (*values)[IR_MAX_COMPONENTS]; /* by id */
    uint32_t (*locals)[ARRAY_LENGTH];
    struct outcome outcome;
};

static uint32_t value_of(const struct lane *lane, const struct ir_inst *value, uint32_t component)
{
    if (value->op == IR_UNDEFINED)
        return (uint32_t)(0xdeadbeef & low_bits(value->bits));
    return ir_is_constant(value) ? (uint32_t)value->value : lane->values[value->id][component];
}

static uint32_t input_word(const struct lane *lane, uint32_t index)
{
    return (uint32_t)random_next(&(struct random){lane->seed * 1000 + index});
}

static uint32_t compute(const struct lane *lane, const struct ir_inst *inst)
{
    struct ir_inst *args[3];
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = ir_constant(lane->shader, inst->args[i]->bits, value_of(lane, inst->args[i], 0));
    return (uint32_t)ir_fold(lane->shader, inst, args)->value;
}

static uint32_t result_of(const struct lane *lane, const struct ir_inst *inst, uint32_t component)
{
    const uint32_t x = inst->arg_count ? value_of(lane, inst->args[0], 0) : 0;
    const uint32_t dword = (x + inst->offset) / 4 + component;
    const uint32_t *table =
        inst->op == IR_LOAD_LOCAL ? lane->shader->locals.items[inst->index].table : NULL;
    switch (inst->op) {
    case IR_LOAD_FLAT: return input_word(lane, inst->index);
    case IR_LOAD_PUSH: return input_word(lane, SCALARS + dword);
    case IR_LOAD_SHARED: return lane->outcome.memory[dword % MEMORY_DWORDS];
    case IR_LOAD_LOCAL: return (table ? table : lane->locals[inst->index])[x % ARRAY_LENGTH];
    case IR_VECTOR: return value_of(lane, inst->args[component], 0);
    case IR_EXTRACT: return value_of(lane, inst->args[0], inst->index);
    default: return compute(lane, inst);
    }
}

static void perform(struct lane *lane, const struct ir_inst *inst)
{
    const uint32_t x = value_of(lane, inst->args[0], 0);
    struct outcome *outcome = &lane->outcome;
    if (inst->op == IR_STORE_LOCAL)
        lane->locals[inst->index][x] = value_of(lane, inst->args[1], 0);
    for (uint32_t i = 0; inst->op == IR_STORE_SHARED && i < inst->args[1]->components; i++)
        outcome->memory[(x + inst->offset) / 4 + i] = value_of(lane, inst->args[1], i);
    if (inst->op == IR_STORE_OUTPUT)
        outcome->outputs[inst->index] = x;
    outcome->demoted |= inst->op == IR_DEMOTE && x;
    outcome->terminated |= inst->op == IR_TERMINATE && x;
}

/* The second component holds each new value until all have been read. */
static void arrive(const struct lane *lane, const struct ir_join *join, uint32_t edge)
{
    IR_FOR_EACH (phi, &join->phis)
        lane->values[phi->id][1] = value_of(lane, phi->args[edge], 0);
    IR_FOR_EACH (phi, &join->phis)
        lane->values[phi->id][0] = lane->values[phi->id][1];
}

static struct outcome run(struct arena *arena, struct ir_shader *shader, uint32_t seed)
{
    struct lane lane = {
        shader, seed, .values = arena_allocate(arena, shader->id_count, sizeof *lane.values, 4),
        .locals = arena_allocate(arena, shader->locals.count, sizeof *lane.locals, 4)};
    const struct ir_inst *inst = shader->body.first;
    while (inst != shader->body.last && !lane.outcome.terminated) {
        if (inst->op == IR_IF) {
            inst = inst->flow->blocks[value_of(&lane, inst->args[0], 0) ? IR_THEN : IR_ELSE].first;
        } else if (inst->op == IR_LOOP) {
            arrive(&lane, &inst->flow->head, 0);
            inst = inst->flow->blocks[IR_BODY].first;
        } else if (ir_has_trait(inst, IR_ENDS_BLOCK)) {
            const struct ir_inst *owner = inst->target->phis.owner;
            arrive(&lane, inst->target, inst->index);
            inst = inst->op == IR_CONTINUE ? owner->flow->blocks[IR_BODY].first : owner->next;
        } else {
            for (uint32_t i = 0; inst->bits && i < inst->components; i++)
                lane.values[inst->id][i] = result_of(&lane, inst, i);
            if (!inst->bits)
                perform(&lane, inst);
            inst = inst->next;
        }
    }
    return lane.outcome;
}

#define PASS(function)      \
    {                       \
#function, function \
    }

static const struct {
    const char *name;
    bool (*run)(struct ir_shader *shader);
} passes[] = {
    PASS(ir_promote_scalars),  PASS(ir_simplify_values),
    PASS(ir_simplify_flow),    PASS(ir_number_values),
    PASS(ir_remove_dead_code), PASS(ir_split_arrays),
    PASS(ir_find_tables),      PASS(ir_select_from_arrays),
    PASS(ir_flatten_ifs),      PASS(ir_unroll_loops),
    PASS(ir_hoist_invariants), PASS(ir_fold_offsets),
    PASS(ir_merge_accesses),   PASS(ir_sink),
};

enum { CLEANING_PASSES = 5 };

static const char *text_of(struct arena *arena, const struct ir_shader *shader)
{
    struct text text = {.arena = arena};
    ir_print(&text, shader);
    return text_string(&text);
}

static void check_program(struct arena *arena, uint32_t seed)
{
    struct ir_shader *shader = generate(arena, seed);
    struct random random = {seed};
    struct outcome expected[INPUTS];
    for (uint32_t input = 0; input < INPUTS; input++)
        expected[input] = run(arena, shader, input);
    shader->simplifies = seed % 4;
    for (uint32_t step = 0; step < 40; step++) {
        const uint32_t pass = random_below(&random, step % 2 ? COUNT_OF(passes) : CLEANING_PASSES);
        if (!passes[pass].run(shader))
            continue;
        ir_validate(shader);
        struct arena scratch = {.diag = arena->diag};
        for (uint32_t input = 0; input < INPUTS; input++) {
            const struct outcome outcome = run(&scratch, shader, input);
            if (memcmp(&outcome, &expected[input], sizeof outcome) != 0)
                fail_msg("seed %u went wrong at step %u, %s", seed, step, passes[pass].name);
        }
        arena_release(&scratch);
    }
    const char *text = text_of(arena, shader);
    assert_string_equal(text_of(arena, ir_parse(arena, text)), text);
}

TEST(passes_keep_what_a_lane_does)
{
    for (uint32_t seed = 0; seed < PROGRAMS; seed++) {
        check_program(arena, seed);
        arena_release(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_keep_what_a_lane_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
